"""Permission checks: who may use a command, and in which channels Bray answers."""

from bot.commands.definition import Command, Rank
from bot.messages import Chat, Message
from core.config import Config

MUTED = "I am muted here. An admin can send !unmute"
DISABLED = "That command is turned off here."


async def denial(command: Command, message: Message, chat: Chat, config: Config) -> str | None:
    """Return why the sender may not use this command, or None if they may."""
    if command.rank == Rank.MEMBER:
        return None
    if message.direct:
        return f"!{command.name} works only in a server. Here I have just the starter voices: see !voices"
    trainer = config.is_trainer(message.user, message.roles)
    if (trainer and command.rank == Rank.TRAINER) or await chat.is_admin():
        return None
    who = "admins and trainers" if command.rank == Rank.TRAINER else "admins"
    return f"!{command.name} is for {who}. Ask one of them, or see what you can do with !help"


async def is_disabled(command: Command, chat: Chat, config: Config) -> bool:
    """Whether the `disabled` setting keeps the sender from this command."""
    return not {command.name, command.part_of}.isdisjoint(config.disabled) and not await chat.is_admin()


def silence(command: Command, message: Message, config: Config) -> str | None:
    """Return why a command gets no answer in this channel (muted, or not an allowed channel), or None."""
    if command.always_available:
        return None
    if config.muted_in(message.channels):
        return MUTED
    if command.rank == Rank.MEMBER and config.channels and not config.channels.keys() & message.channels:
        return f"I only talk in {', '.join(config.channels.values())}. Ask me there."
    return None
