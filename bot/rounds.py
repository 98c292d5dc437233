"""The rounds of `!game` in one channel, and the scores that they leave."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from msgspec.structs import replace

from bot.messages import Message, Reply
from core.errors import Refusal
from core.jobs.game import Dealt
from core.store.async_store import AsyncStore
from core.store.play_records import Deck, Guess, Round, Rounds, Said, Score, Scores
from core.store.reveals import Reveal
from core.store.state import DECKS, ROUNDS, SCORES

ROUND_SECONDS = 30
OVER = "That round is over. For a new one: !game"
_REMEMBERED_LINES = 5000


@dataclass(frozen=True)
class Game:
    store: AsyncStore
    space: str
    channel: str
    direct: bool = False  # all direct messages share a space, so there each channel keeps to itself, and has no scores

    @classmethod
    def at(cls, store: AsyncStore, message: Message) -> Self:
        return cls(store, message.space, message.channel, message.direct)

    async def all_rounds(self) -> dict[str, Round]:
        return _open(await self.store.state.get(ROUNDS, self.space, self._token))

    async def round(self) -> Round | None:
        return (await self.all_rounds()).get(self.channel)

    async def used_lines(self, seed: int | None) -> tuple[int, ...]:
        """Return the checksums of the lines to avoid. A seed may have its own line again."""
        deck = await self.store.state.get(DECKS, self.space, self._token) or Deck()
        return tuple(checksum for checksum, given in deck.used.items() if seed is None or given != seed)

    async def open(self, dealt: Dealt, seed: int | None, message: Message, *, timed: bool) -> Round:
        """Open a round and return it, or the one that somebody else has opened meanwhile."""
        new = Round(secrets.token_hex(6), dealt.question, message.user, time.time(), message.thread)
        if timed:  # first, so that no crash leaves a round that never ends
            await self.store.reveals.schedule(Reveal(self.space, self.channel, new.id), new.opened + ROUND_SECONDS)
        if earlier := await self._change(lambda old: old or new):
            return earlier

        def use(deck: Deck | None) -> Deck:
            gone = {*dealt.freed, dealt.checksum}
            used = [item for item in (deck or Deck()).used.items() if item[0] not in gone][-_REMEMBERED_LINES:]
            return Deck(dict(used if dealt.checksum is None else [*used, (dealt.checksum, seed)]))

        await self.store.state.update(DECKS, self.space, self._token, use)
        return new

    async def guess(self, id: str, message: Message, choice: int) -> None:
        def add(old: Round | None) -> Round:
            if not old or old.id != id:
                raise Refusal(OVER)
            if message.user in old.guesses:
                raise Refusal("You have had your guess in this round.")
            return replace(old, guesses=old.guesses | {message.user: Guess(message.user_name, choice)})

        await self._change(add)

    async def close(self, id: str) -> Round | None:
        """End a round and score it. Of all who try at once, one gets the round and the others None."""
        ended = await self._change(lambda old: None if old and old.id == id else old)
        await self.store.reveals.cancel(Reveal(self.space, self.channel, id))
        if not ended or ended.id != id:
            return None

        def score(old: Scores | None) -> Scores:
            scores = dict(old.by_member if old else {})
            for member, guess in ended.guesses.items():
                before, is_right = scores.get(member, Score("")), guess.choice == ended.question.answer
                scores[member] = Score(guess.name, before.right + is_right, before.guesses + 1)
            return Scores(scores)

        if ended.guesses and not self.direct:
            await self.store.state.update(SCORES, self.space, _month(), score)
        return ended

    async def scores(self) -> dict[str, Score]:
        """Return this month's scores by member, the best first."""
        scores = (await self.store.state.get(SCORES, self.space, _month()) or Scores()).by_member
        return dict(sorted(scores.items(), key=lambda item: (-item[1].right, item[1].guesses, item[1].name)))

    @property
    def _token(self) -> str:
        return self.channel if self.direct else "all"

    async def _change(self, change: Callable[[Round | None], Round | None]) -> Round | None:
        """Change this channel's round, and return it as it was."""

        def change_all(old: Rounds | None) -> Rounds:
            rounds = _open(old)
            new = change(rounds.pop(self.channel, None))
            return Rounds(rounds | {self.channel: new} if new else rounds)

        return _open(await self.store.state.update(ROUNDS, self.space, self._token, change_all)).get(self.channel)


def verdict(ended: Round) -> Reply:
    question = ended.question
    right = [" ".join(guess.name.split()) for guess in ended.guesses.values() if guess.choice == question.answer]
    return Reply(
        f"Answer: {question.choices[question.answer]}\nRight: {', '.join(right) or 'nobody'}",
        note=question.source,
        voice=question.speaker,
        said=Said(question.line, question.path),
    )


def _open(rounds: Rounds | None) -> dict[str, Round]:
    """Return the rounds by channel, without any that was abandoned where there is no clock."""
    oldest = time.time() - ROUNDS.seconds
    return {channel: one for channel, one in rounds.by_channel.items() if one.opened > oldest} if rounds else {}


def _month() -> str:
    return time.strftime("%Y-%m", time.gmtime())
