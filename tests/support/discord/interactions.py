"""Discord's REST routes for answering an interaction, with its two deadlines."""

import time
from dataclasses import dataclass, field

from tests.support.discord import rules
from tests.support.discord.rules import Rejection
from tests.support.discord.world import Channel, Posted, User, snowflake

COMMAND, BUTTON, AUTOCOMPLETE = 2, 3, 4
MESSAGE, DEFERRED_MESSAGE, DEFERRED_UPDATE, UPDATE, CHOICES = 4, 5, 6, 7, 8
_RESPONSES = {
    COMMAND: (MESSAGE, DEFERRED_MESSAGE),
    BUTTON: (MESSAGE, DEFERRED_MESSAGE, DEFERRED_UPDATE, UPDATE),
    AUTOCOMPLETE: (CHOICES,),
}


@dataclass
class Interaction:
    type: int
    channel: Channel
    user: User
    original: Posted | None = None
    response: int | None = None
    choices: list[str] | None = None
    began: float = field(default_factory=time.monotonic)  # move it back to let time pass
    id: str = field(default_factory=snowflake)
    token: str = field(default_factory=lambda: f"secret-{snowflake()}")

    @property
    def age(self):
        return time.monotonic() - self.began


class Interactions:
    def __init__(self, discord):
        self._discord, self._world = discord, discord.world
        self.by_token = {}
        self.routes = {
            ("POST", "/interactions/{interaction}/{token}/callback"): self._callback,
            ("PATCH", "/webhooks/{application}/{token}/messages/@original"): self._edit_original,
            ("DELETE", "/webhooks/{application}/{token}/messages/@original"): self._delete_original,
        }

    def follow_up(self, body, token):
        found = self._live(token)
        if found.response == DEFERRED_MESSAGE and not found.original.content:
            return self._discord.publish(self._original(token), body)
        return self._discord.publish(self._answer(found), body)

    async def _callback(self, body, interaction, token):
        found = self.by_token[token]
        if found.response:
            raise Rejection(400, 40060, "Interaction has already been acknowledged")
        if found.age > 3:
            raise Rejection(404, 10062, "Unknown interaction")
        kind, data = body["type"], body.inner("data")
        rules.require(kind in _RESPONSES[found.type], "type")
        if kind in (MESSAGE, DEFERRED_MESSAGE):
            found.original = self._answer(found, data.get("flags", 0))
        if kind in (MESSAGE, UPDATE):
            self._discord.publish(found.original, data)
        elif kind == DEFERRED_MESSAGE:
            self._world.posts.append(found.original)
        elif kind == CHOICES:
            rules.check_choices(data["choices"])
            found.choices = [choice["value"] for choice in data["choices"]]
        found.response = kind
        return {"interaction": {"id": found.id, "type": found.type}}

    async def _edit_original(self, body, application, token):
        return self._discord.publish(self._original(token), body)

    async def _delete_original(self, body, application, token):
        self._world.posts.remove(self._original(token))

    def _answer(self, found, flags=0):
        return Posted(found.channel, flags=flags, webhook_id=self._world.bray.id, asker=found.user)

    def _live(self, token):
        found = self.by_token[token]
        if not found.response:
            raise Rejection(404, 10015, "Unknown Webhook")
        if found.age > 15 * 60:
            raise Rejection(401, 50027, "Invalid Webhook Token")
        return found

    def _original(self, token):
        post = self._live(token).original
        if post not in self._world.posts:
            raise Rejection(404, 10008, "Unknown Message")
        return post
