"""`bray backup`, `bray restore` and `bray spaces`. Never regenerate tests/data: every later release must restore it."""

import io
import subprocess
import sys
from argparse import ArgumentParser

import pytest

from bot.cli.backup import backup
from bot.cli.restore import restore
from bot.cli.spaces import spaces
from bot.processes.local_redis import local_redis
from core.corpora.catalog import Corpus, Source
from core.corpora.channels import Channel, ChannelInfo
from core.corpora.members import Consent
from core.errors import Refusal
from core.settings import Settings
from core.store import keys
from core.store.snapshot import Snapshot
from core.store.store import Store
from tests.support.backups import lose
from tests.support.processes import BRAY, ROOT
from tests.support.traces import in_memory, on_disk

SAVED = ROOT / "tests/data/backup-format-2.bray"
SECRET = "the key of the tests' backup"
KEY = Settings(_env_file=None, encryption_key=SECRET).key


@pytest.fixture
def url(host, monkeypatch):
    """Of the host's Redis, which subcommands that are called in this process use too."""
    monkeypatch.chdir(host.folder)
    monkeypatch.setenv("BRAY_DATA_DIR", host.env["BRAY_DATA_DIR"])
    with local_redis(host.folder / "data") as url:
        yield url


@pytest.fixture
def store(url):
    store = Store(url)
    source = Source("a.txt", "prose", "", "", store.stage(b"zqxjkv"), 1, 6)
    channel = Channel(ChannelInfo("1", "lobby\x1b[2J\nshared: 9 corpora", False), 0)
    corpus = Corpus("farm", (source,), channels=(channel,), words=1234)
    store.update("discord:1", lambda catalog: catalog.put("farm", corpus))
    return store


def run(subcommand, *arguments):
    subcommand(ArgumentParser(), list(map(str, arguments)), None)


def test_a_backup_in_format_2_restores_whole(host, url):
    env = {"BRAY_ENCRYPTION_KEY": SECRET}
    done = subprocess.run([BRAY, "restore", "-"], input=SAVED.read_bytes(), env=host.env | env, capture_output=True)
    assert (done.returncode, b"Restored 1 space" in done.stdout) == (0, True), done.stderr

    held = Snapshot(Store(url, KEY), "village:1").space_data()
    assert (held.config.blocked, held.config.voice, held.met, held.greeted) == (("parsnip",), "farm/Mole", True, True)
    assert (held.consents["ann"].voice, held.consents["bob"]) == (True, Consent(learned=False, handle="bob"))
    assert held.consents["cal"].erased
    assert [type(erasure).__name__ for erasure in held.ledger] == ["Erased", "Purged", "Deleted", "Deleted"]
    assert in_memory(url, "the last fiddle waited", KEY)

    asked = [
        "!speak Otter --engine rnn",
        "!speak friends/Bob",
        "!speak @ann",
        "!learn",
        "!train farm",
        "!rollback farm",
    ]
    options = ("--space", "village:1", "--channel", "general")
    by_rnn, friend, member, learned, rebuilt, earlier = host.chat(*asked, options=options, **env)
    assert [(post["ok"], post["voice"]) for post in (by_rnn, friend)] == [(True, "Beaver"), (True, "Bob")]
    assert member["ok"]
    assert "34 lines, the history is read, and I follow" in learned["text"]
    assert "60 lines, 1,140 words" in rebuilt["text"]
    assert "1 source and 40 lines" in earlier["text"]


def test_a_plain_backup_restores_into_an_encrypted_store_as_encrypted(host, store, capsysbinary):
    run(backup, "-")
    (host.folder / "saved").write_bytes(capsysbinary.readouterr().out)
    other = host.folder / "other"
    with local_redis(other) as url:
        done = host.run("restore", "saved", BRAY_DATA_DIR=str(other), BRAY_ENCRYPTION_KEY=SECRET)
        assert (done.returncode, "A new host cannot know" in done.stdout) == (0, True), done.stderr
        assert (bool(in_memory(url, "zqxjkv", KEY)), on_disk(other, "zqxjkv"), on_disk(other, "lobby")) == (
            True,
            [],
            [],
        )


def test_a_backup_is_private_holds_no_secret_and_replaces_only_a_backup(host, store, monkeypatch):
    monkeypatch.setenv("BRAY_DISCORD_TOKEN", "a-secret-token")
    saved, notes = host.folder / "saved", host.folder / "notes.txt"
    notes.write_text("mine")
    (host.folder / ".bray-unfinished-backup-killed").touch()
    for _ in range(2):
        run(backup, saved)
    assert (saved.stat().st_mode & 0o777, b"a-secret-token" in (good := saved.read_bytes())) == (0o600, False)
    for target, says in ((notes, "not a Bray backup"), (host.folder, "not a plain file"), ("no/where", "cannot write")):
        with pytest.raises(Refusal, match=says):
            run(backup, target)

    store.redis.unlink(*map(keys.blob, store.catalog("discord:1").blobs))
    with pytest.raises(Refusal, match="damaged"):
        run(backup, saved)
    lose(store, "discord:1")
    with pytest.raises(Refusal, match="learned nothing yet"):
        run(backup, saved)
    assert (saved.read_bytes(), notes.read_text(), list(host.folder.glob(".bray-*"))) == (good, "mine", [])


def test_a_bad_file_or_key_is_refused_before_the_store_is_touched(host, url, monkeypatch):
    (host.folder / "cut").write_bytes(SAVED.read_bytes()[:-1])
    monkeypatch.setenv("BRAY_ENCRYPTION_KEY", "another key, as long")
    for file, says in (
        ("cut", "cut short"),
        (__file__, "not a Bray backup"),
        ("no", "cannot read"),
        (SAVED, "the key"),
    ):
        with pytest.raises(Refusal, match=says):
            run(restore, file)
    monkeypatch.setenv("BRAY_ENCRYPTION_KEY", SECRET)
    with pytest.raises(Refusal, match="no space called"):
        run(restore, SAVED, "--space", "local")
    assert Store(url).redis.keys() == []


def test_restoring_beside_another_space_takes_force(store, monkeypatch):
    monkeypatch.setenv("BRAY_ENCRYPTION_KEY", SECRET)
    with pytest.raises(Refusal, match=r"in discord:1, .* add --force"):
        run(restore, SAVED)
    assert not store.redis.exists(keys.catalog("village:1"))


def test_spaces_are_listed_as_plain_text(store, capsys):
    store.redis.set(keys.leaving("discord:1"), 4_102_444_800)
    run(spaces)
    space, corpus = capsys.readouterr().out.splitlines()
    assert space.startswith("discord:1: 1 corpus, 1,234 words, ")
    assert space.endswith("kB. To be wiped at 2100-01-01 00:00 UTC")
    assert corpus == "  farm: 1,234 words, 1 source, learns from #lobby[2J shared: 9 corpora"


def test_a_wipe_is_asked_about_first(store, url, monkeypatch, capsys):
    def wipe(typed, at_terminal, space="discord:1"):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        sys.stdin.isatty = lambda: at_terminal
        run(spaces, "--wipe", space)

    for how, says in (
        (("y\n", False), "add --yes"),
        (("\n", True), "nothing"),
        (("y\n", True, "x"), "Nothing is kept"),
    ):
        with pytest.raises(Refusal, match=says):
            wipe(*how)
    assert in_memory(url, "zqxjkv")
    wipe("y\n", True)
    run(spaces)
    assert (in_memory(url, "zqxjkv"), "No space has anything" in capsys.readouterr().out) == ([], True)
