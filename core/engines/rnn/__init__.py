"""The RNN engine: a speaker-conditioned LSTM, mixed with the n-gram. Only the RNN workers import it."""
