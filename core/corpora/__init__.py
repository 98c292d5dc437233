"""Records of a space's corpora, and the rules for where each may be used. No Redis and no models here."""
