"""The Markov engine: one sorted suffix index that gives every order, every speaker and the copy guard."""
