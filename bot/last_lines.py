"""Bray's last line in each channel or thread, which is kept for `!card`."""

from bot.memory import Memory
from bot.messages import Message
from core.store.async_store import AsyncStore
from core.store.play_records import Said
from core.store.state import CONVERSATIONS, LAST_LINES


async def last_line(store: AsyncStore, message: Message) -> Said | None:
    return await store.state.get(LAST_LINES, message.space, Memory(store, message).place)


async def keep_line(store: AsyncStore, message: Message, said: Said) -> None:
    """Keep a line. One that may carry a member's words follows the rules of a conversation's memory."""
    if said.user and not (await store.privacy.consents(message.space, [said.user]))[said.user].learned:
        said = Said(path=said.path)
    seconds = CONVERSATIONS.seconds if said.user else None
    await store.state.set(LAST_LINES, message.space, Memory(store, message).place, said, seconds)


async def forget_answer(store: AsyncStore, message: Message) -> None:
    """Drop the last line if it may carry a member's words."""
    if (said := await last_line(store, message)) and said.user:
        await store.state.delete(LAST_LINES, message.space, Memory(store, message).place)
