"""Takes a message to its reply: finds the command, checks rights and cooldowns, and reports errors."""
