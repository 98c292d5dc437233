"""The language tools: predicting, spinning, nearest words, figures and pictures. No Redis and no torch here."""
