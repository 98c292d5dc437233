"""Learning from channels: following new messages, and reading old ones."""
