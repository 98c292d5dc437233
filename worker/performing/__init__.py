"""The jobs that only read: speaking, the language tools and look-ups."""
