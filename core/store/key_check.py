"""Stops a process from using a store that is encrypted with a different key.

Every connection that has a key sets a client name, then checks the key before it is used. A change of key closes all
connections with that name. So a process that was running, frozen or offline cannot write with the old key afterwards.
"""

import contextlib
import inspect
from typing import Any

from redis import ResponseError

from core.errors import Refusal
from core.store import keys
from core.store.codec import Codec

CLIENT_NAME = "bray-encrypted"
BEGUN, DONE = b"begun", b"done"  # what `keys.KEY_CHECK` holds while a plain store is being encrypted, and after
CHANGING = b"changing from "  # what it holds during a change of key, followed by the old key


class KeyChangeUnfinished(Refusal):
    def __init__(self) -> None:
        super().__init__("The encryption key is being changed. If that was stopped, finish it with: bray rekey")


def check_key(key_check: bytes | None, codec: Codec) -> None:
    """Raise if the codec's key is wrong, or a change of key is unfinished. `key_check` is `keys.KEY_CHECK`'s value."""
    if key_check and bytes(codec.decode(key_check)).startswith(CHANGING):
        raise KeyChangeUnfinished


def check_new_connections(pool: Any, codec: Codec) -> None:
    """Have each connection of a redis-py pool check the codec's key, if there is one.

    It subclasses the connection, since redis-py's asynchronous `redis_connect_func` gives a deprecation warning.
    """
    base: Any = pool.connection_class

    class Checked(base):  # type: ignore[misc]
        def on_connect_check_health(self, check_health: bool = True) -> None:
            super().on_connect_check_health(check_health)
            self.send_command("CLIENT", "SETNAME", CLIENT_NAME)
            with contextlib.suppress(ResponseError):  # a Redis that forbids CLIENT works, but cannot change its key
                self.read_response()
            self.send_command("GET", keys.KEY_CHECK)
            check_key(self.read_response(), codec)

    class AsyncChecked(base):  # type: ignore[misc]
        async def on_connect_check_health(self, check_health: bool = True) -> None:
            await super().on_connect_check_health(check_health)
            await self.send_command("CLIENT", "SETNAME", CLIENT_NAME)
            with contextlib.suppress(ResponseError):
                await self.read_response()
            await self.send_command("GET", keys.KEY_CHECK)
            check_key(await self.read_response(), codec)

    if codec.key:
        pool.connection_class = AsyncChecked if inspect.iscoroutinefunction(base.connect) else Checked


def close_connections(redis: Any) -> None:
    """Make every process that has a key connect again, and so check it again."""
    database = str(redis.get_connection_kwargs().get("db", 0))
    for client in redis.client_list():
        if (client["name"], client["db"]) == (CLIENT_NAME, database):
            redis.client_kill_filter(_id=client["id"])
