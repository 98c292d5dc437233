"""`!predict`."""

from bot.commands.definition import Command

COMMANDS: tuple[Command, ...] = ()
