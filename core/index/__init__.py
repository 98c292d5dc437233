"""The suffix index of a corpus, and what is read from it: n-grams, the copy guard and the costs of a line."""
