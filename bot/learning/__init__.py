"""Learning from channels: what a platform must offer, following new messages, and reading old ones."""
