"""`bray rekey`."""

from argparse import ArgumentParser

from bot.cli import stack
from bot.cli.operating import redis_errors
from bot.processes.local_redis import redis_folder
from bot.processes.redis_files import damaged_copies
from bot.processes.supervisor import Supervisor
from core.errors import Refusal
from core.settings import load_settings
from core.store.rekeying import change_key
from core.store.store import Store

_HOW = (
    "In .env, rename BRAY_ENCRYPTION_KEY to BRAY_OLD_ENCRYPTION_KEY, and set BRAY_ENCRYPTION_KEY to the output of "
    "`openssl rand -hex 32`. Stop Bray, then run: bray rekey"
)


def rekey(parser: ArgumentParser, arguments: list[str], supervisor: Supervisor) -> None:
    parser.epilog = _HOW
    if parser.parse_known_args(arguments)[1]:  # argparse's own message would repeat what may be a key
        parser.error(f"it takes no arguments, since other users can read a command line. {_HOW}")
    settings = load_settings()
    if not settings.key or settings.key == settings.old_key:
        raise Refusal(f"There is no new key to change to. {_HOW}")
    with stack.redis_url(settings) as url, redis_errors(), Store(url).redis as redis:
        changed = change_key(redis, settings.key, settings.old_key)
    if changed:
        print("I have encrypted everything with the new key. Give it to the bot and every worker, and start them.")
    else:
        print("Everything is encrypted with BRAY_ENCRYPTION_KEY, and no other key opens it.")
    if changed or settings.old_key:
        print(
            "Earlier backups and Redis snapshots still open with the old key. Make a new backup, then delete those. "
            "BRAY_OLD_ENCRYPTION_KEY is now needed only to restore one."
        )
    for copy in damaged_copies(redis_folder(settings.data_dir)):
        print(f"The damaged files in {copy} are not re-encrypted. Delete them once you can do without them.")
