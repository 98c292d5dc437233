"""Backups of single spaces in the tests' Redis, made and restored as the subcommands do."""

import io

from bot.cli.restore import Restorer
from core.store import keys
from core.store.backups.backing_up import back_up
from core.store.backups.backup_file import Reader, Writer
from core.store.codec import Codec


def backed_up(store, *spaces):
    writer = Writer(file := io.BytesIO(), store.codec)
    for space in spaces:
        back_up(store, space, writer, io.BytesIO())
    writer.finish()
    return file.getvalue()


def restoring(router, backup, force=True):
    reader = Reader(io.BytesIO(backup), Codec())
    places = {space_data.space: place for space_data, place in reader.verified()}
    return Restorer(router.services, reader, places).run(force=force, whole=False)


async def restored(router, backup, force=True):
    """Gives the report."""
    return "\n".join([row async for row in restoring(router, backup, force)])


def lose(store, space):
    """As if this were a new host."""
    store.redis.unlink(*keys.of_space(space), *map(keys.blob, store.catalog(space).blobs))
    store.redis.pipeline().srem(keys.MET, space).zrem(keys.EVENT_QUEUE, space).zrem(
        keys.TRAINING_QUEUE, space
    ).execute()
