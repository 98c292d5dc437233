"""What Bray remembers of its conversation in one channel or thread, and who is in a `!talk` there."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bot.messages import Message
from core.lines import Line
from core.store.async_store import AsyncStore
from core.store.records import Conversation, Scene, Talk
from core.store.state import CONVERSATIONS

TURNS = 12
_LONGEST_TURN = 500  # characters that are kept of one


@dataclass(frozen=True)
class Memory:
    store: AsyncStore
    message: Message

    @property
    def place(self) -> str:
        message = self.message
        return f"{message.channel}/{message.thread}" if message.thread else message.channel

    async def read(self) -> Conversation:
        return await self.store.state.get(CONVERSATIONS, self.message.space, self.place) or Conversation()

    def talk_in(self, conversation: Conversation) -> str | None:
        """Return the path of the voice that the sender is in a `!talk` with, if any."""
        talk = conversation.talks.get(self.message.user)
        return talk.voice if talk and talk.until > time.time() else None

    async def add(self, lines: Sequence[Line], *, voice: str | None = None, scene: Scene | None = None) -> None:
        """Remember an exchange of the sender's, with `voice` or in `scene`. One who opted out leaves no words."""
        user = self.message.user
        if not (await self.store.privacy.consents(self.message.space, [user]))[user].learned:
            lines, scene = (), scene and replace(scene, subject="")
        added = [Line(" ".join(line.text.split())[:_LONGEST_TURN], line.speaker) for line in lines if line.text]

        def change(old: Conversation) -> Conversation:
            members = old.members | {user: voice or old.members.get(user, "")}
            talks = self._talks(old, self.talk_in(old))
            return Conversation((*old.lines, *added)[-TURNS:], members, talks, scene or old.scene)

        await self._update(change)

    async def start_talk(self, voice: str) -> None:
        await self._update(lambda old: replace(old, talks=self._talks(old, voice)))

    async def end_talk(self, *, everybody: bool) -> None:
        await self._update(lambda old: Conversation(talks={} if everybody else self._talks(old, None)))

    def _talks(self, conversation: Conversation, voice: str | None) -> dict[str, Talk]:
        """Return the others' talks that are still going, and a fresh one of the sender's if `voice` is given."""
        user, now = self.message.user, time.time()
        others = {id: talk for id, talk in conversation.talks.items() if id != user and talk.until > now}
        return others | {user: Talk(voice, now + CONVERSATIONS.seconds)} if voice else others

    async def _update(self, change: Callable[[Conversation], Conversation]) -> None:
        space = self.message.space
        await self.store.state.update(CONVERSATIONS, space, self.place, lambda old: change(old or Conversation()))
