"""What members have agreed to with `!privacy`."""

from collections.abc import Callable, Iterable
from typing import Any

from core.corpora.events import AnyEvent
from core.corpora.members import Consent
from core.store import keys
from core.store.client import Client
from core.store.events import push_event
from core.store.store import load_consent


class PrivacyClient(Client):
    async def consents(self, space: str, members: Iterable[str]) -> dict[str, Consent]:
        ids = list(set(members))
        stored = await self.redis.hmget(keys.members(space), ids) if ids else []
        return {id: load_consent(self.codec, one) if one else Consent() for id, one in zip(ids, stored, strict=True)}

    async def update_consent(
        self, space: str, member: str, change: Callable[[Consent], Consent], event: AnyEvent | None = None
    ) -> None:
        """Update a member's consent, and queue `event`, if any, in the same transaction."""

        async def attempt(pipe: Any) -> None:
            consent = change((await self.consents(space, [member]))[member])
            pipe.multi()
            pipe.hset(keys.members(space), member, self.codec.dump(consent))
            if event:
                push_event(pipe, self.codec, space, event)

        await self.redis.transaction(attempt, keys.members(space))
