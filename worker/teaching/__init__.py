"""The training of RNNs."""
