"""One installation, laid out as Compose does it: a Redis, a bot and two `bray worker`s, each a process of its own."""

import contextlib
import json
import os
import secrets
import select
import shutil
import signal
import subprocess
import sys
import tempfile
from functools import cached_property
from pathlib import Path

import psutil
from redis import RedisError

from bot.processes.install import find_server
from core.settings import Settings
from core.store.store import Store
from tests.support.processes import BRAY, ROOT, running, wait_for
from tests.support.traces import append_only_files

SPACE, MEMBER = "local", "7"
PATIENCE = 150  # seconds
# What `bray bot` runs when it has no token, but with replies in JSON.
_BOT = (
    "import argparse, sys; from bot.cli.chat import chat; "
    f"chat(argparse.ArgumentParser(), ['--json', '--user', '{MEMBER}'], None)"
)


class Rig:
    """It starts again only what Docker would: Redis, the bot and `bray worker`. It ends only its own processes."""

    def __init__(self, server=None, redis_dir=None, encrypted=True):
        self.folder, self.server = Path(tempfile.mkdtemp(prefix="faults-")), server or find_server()
        self.redis_dir, self.url = redis_dir or self.folder, f"unix://{self.folder}/redis.sock"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("BRAY_")} | {
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent / "child"), str(ROOT)]),
            "OMP_NUM_THREADS": "1",
            "BRAY_DATA_DIR": str(self.folder),
            "BRAY_REDIS_URL": self.url,
            "BRAY_DEVICE": "cpu",
        }
        self.processes = {}
        if encrypted:
            self.add_key()

    def __enter__(self):
        try:
            self.start("redis", "bray worker")
            wait_for(lambda: {"speak", "build"} <= {one.queue for one in self.store.worker_stats()}, PATIENCE)
            self.start("bot")
            self.until("!speak Donkey")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop(*reversed(self.processes))
        shutil.rmtree(self.folder)

    def add_key(self):
        self.env |= {"BRAY_ENCRYPTION_KEY": secrets.token_hex(16), "BRAY_LEARN_FROM_CHAT": "1"}
        self.__dict__.pop("store", None)

    @cached_property
    def store(self):
        return Store(self.url, Settings(_env_file=None, encryption_key=self.env.get("BRAY_ENCRYPTION_KEY")).key)

    @property
    def catalog(self):
        return self.store.catalog(SPACE)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    @property
    def disk(self):
        """All that is in Redis's append-only files."""
        return b"".join(append_only_files(self.redis_dir).values())

    def start(self, *roles):
        """Those that are not running."""
        for role in roles:
            if role in self.processes and self.processes[role].poll() is None:
                continue
            with (self.folder / "log").open("a") as log:
                pipes = {"stdin": subprocess.PIPE, "stdout": log if role == "redis" else subprocess.PIPE, "stderr": log}
                self._close(role)
                self.processes[role] = psutil.Popen(self._command(role), cwd=self.folder, env=self.env, **pipes)
            if role == "redis":
                wait_for(self._answers, PATIENCE)

    def stop(self, *roles):
        for role in roles:
            if self.processes[role].poll() is None:
                family = [self.processes[role], *self.processes[role].children(recursive=True)]
                send(signal.SIGKILL, family)
                self.processes[role].wait()
            self._close(role)

    def find(self, victim):
        """A role, a queue's worker, or the build worker's children."""
        if victim in self.processes:
            return [self.processes[victim]]
        queue = victim.removesuffix(" children")
        with contextlib.suppress(psutil.NoSuchProcess):
            for parent in running(self.processes.values()):
                for child in running(parent.children()):
                    if child.cmdline()[-2:] == ["worker", queue]:
                        return [child] if victim == queue else running(child.children())
        return []

    def file(self, name, data):
        (self.folder / name).write_bytes(data)
        return name

    def type(self, line, role="bot"):
        self.processes[role].stdin.write(f"{line}\n".encode())
        self.processes[role].stdin.flush()

    def reply(self, role="bot"):
        """None if the bot has died without one."""
        assert self.has_reply(PATIENCE, role), "a request was never answered"
        return json.loads(row) if (row := self.processes[role].stdout.readline()) else None

    def has_reply(self, within, role="bot"):
        return bool(select.select([self.processes[role].stdout], [], [], within)[0])

    def say(self, line):
        self.type(line)
        return self.reply()

    def must(self, line):
        reply = self.say(line)
        assert reply and reply["ok"], f"{line}: {reply and reply['text']}"
        return reply

    def until(self, line):
        return wait_for(lambda: (reply := self.say(line))["ok"] and reply, PATIENCE)

    def _command(self, role):
        redis = ["--port", "0", "--unixsocket", f"{self.folder}/redis.sock", "--dir", str(self.redis_dir)]
        redis += ["--appendonly", "yes", "--save", "", "--loglevel", "warning", "--notify-keyspace-events", "KA"]
        return {
            "redis": [self.server, *redis],
            "bot": [sys.executable, "-c", _BOT],
            "bray": [BRAY, "chat", "--json"],
            "bray worker": [BRAY, "worker", "--queues", "speak,build"],
            "bray worker rnn": [BRAY, "worker", "--queues", "rnn-speak,rnn-train"],
        }[role]

    def _answers(self):
        with contextlib.suppress(RedisError):
            return self.store.redis.ping()

    def _close(self, role):
        process = self.processes.get(role)
        for pipe in filter(None, (process.stdin, process.stdout) if process else ()):
            with contextlib.suppress(BrokenPipeError):
                pipe.close()


def send(number, processes):
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            process.send_signal(number)
