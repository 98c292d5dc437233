"""The language tools: prediction, rewording, similar words, statistics and pictures. No Redis and no torch here."""
