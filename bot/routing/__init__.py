"""From a message to its reply: what it asks for, whether its sender may have that, and how it went."""
