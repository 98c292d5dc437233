"""Text utilities: tokens, sentences, names and cleaning."""
