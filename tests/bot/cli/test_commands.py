import json
import os
import pty
import subprocess

import pytest
import redis

from core.jobs import QUEUES
from core.store import codec, keys
from tests.support.processes import BRAY, free_port
from tests.support.samples import PLAY, SEQUEL


def test_a_trained_voice_still_speaks_after_a_restart(host):
    (host.folder / "my play.txt").write_bytes(PLAY)
    starter, trained, silent, refused, line = host.chat(
        "!speak Donkey", '!train farm "my play.txt"', "", "!nothing", "!speak --count 0", "!speak Donkey --seed 1"
    )
    assert set(starter) == {"ok", "text", "note", "voice", "engine", "files", "ms"}
    assert (starter["voice"], trained["ok"], silent["text"], refused["ok"]) == ("Donkey", True, "", False)
    assert line["text"].startswith("Today the ")
    assert host.chat("!speak Donkey --seed 1")[0]["text"] == line["text"]


def test_the_host_can_train_a_folder_for_every_space(host):
    (host.folder / "plays").mkdir()
    (host.folder / "plays" / "one.txt").write_bytes(PLAY)
    (host.folder / "plays" / "two.txt").write_bytes(SEQUEL)
    assert "Mole 60" in host.run("train", "farm", "plays", "--space", "shared").stdout
    spoken, denied = host.chat("!speak Otter", "!jobs", options=["--space", "discord:1", "--member"])
    assert (spoken["voice"], denied["ok"]) == ("Otter", False)


def test_read_needs_no_redis_and_goes_on_past_a_bad_file(host):
    (host.folder / "a.txt").write_text("ANN: Hello (waves) there.\nBOB: Hi.\nANN: Bye.\n")
    done = host.run("read", "missing.txt", "a.txt", PATH="")
    assert json.loads(done.stdout.splitlines()[0]) == {"speaker": "Ann", "text": "Hello there."}
    assert "no file at missing.txt" in done.stderr
    assert "a.txt: transcript, 3 lines, 2 speakers." in done.stderr
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("env", "message"),
    [
        ({"PATH": ""}, "Bray needs a Redis server, and none is on PATH. Install"),
        ({"BRAY_REDIS_URL": f"redis://127.0.0.1:{free_port()}"}, "I cannot reach Redis."),
        ({"BRAY_REDIS_URL": "localhost"}, "BRAY_REDIS_URL must begin"),
        ({"BRAY_SLACK_BOT_TOKEN": "xoxb-1"}, "BRAY_SLACK_BOT_TOKEN is set but BRAY_SLACK_APP_TOKEN is not."),
        ({"BRAY_CACHE_MB": "lots"}, "BRAY_CACHE_MB is not valid"),
    ],
)
def test_a_bad_set_up_gets_one_line(host, env, message):
    done = host.run("chat", **env)
    assert done.returncode == 1
    assert done.stderr.startswith(message)
    assert done.stderr.count("\n") == 1


def test_a_newer_store_is_refused_untouched(host, stack):
    url = f"{stack.url}?db=7"
    with redis.Redis.from_url(url) as client:
        client.set(keys.FORMAT, codec.FORMAT + 1)
        for role in ("chat", "worker"):
            assert "from a newer Bray" in host.run(role, BRAY_REDIS_URL=url).stderr
        assert client.keys() == [keys.FORMAT.encode()]


def test_doctor_passes_a_sound_set_up(host):
    done = host.run("doctor", BRAY_DEVICE="cpu")
    assert done.returncode == 0
    assert done.stdout.count("has a worker") == len(QUEUES)


def test_doctor_names_the_fix_for_each_fault(host):
    port = free_port()
    host.start("--port", str(port), "--bind", "127.0.0.1", "--maxmemory-policy", "allkeys-lru", program="redis-server")
    done = host.run("doctor", BRAY_REDIS_URL=f"redis://127.0.0.1:{port}")
    assert done.returncode == 1
    for fix in ("--appendonly yes", "--maxmemory-policy noeviction", "bray worker --queues speak"):
        assert fix in done.stdout


def test_at_a_keyboard_tab_completes_and_history_is_kept(host):
    screen, device = pty.openpty()
    process = subprocess.Popen(
        [BRAY],
        stdin=device,
        stdout=device,
        stderr=device,
        env=host.env | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"},
        cwd=host.folder,
    )

    def type_and_see(keys, text):
        os.write(screen, keys)
        shown = b""
        while text not in shown:
            shown += os.read(screen, 4096)

    type_and_see(b"", b">")
    type_and_see(b"!spe\t", b"ak")
    type_and_see(b" Roo\t", b"ster")
    type_and_see(b"\r", b"Rooster: ")
    process.terminate()
    process.wait(30)
    assert "+!speak Rooster" in (host.folder / "data" / "history").read_text()
