"""How the bot gets jobs done by the workers."""
