"""Work that kills its worker, is told to stop, or comes too late. Each of these takes a rig, and says what it saw."""

import signal
import time
from functools import partial

from benchmarks.faults import texts
from benchmarks.faults.damage import corrupt, lose, spoil
from benchmarks.faults.rig import PATIENCE, SPACE, send
from core.store import keys
from core.store.events import EventQueue, Tries
from core.store.store import UNSERVED_SECONDS
from tests.support.processes import running, wait_for
from tests.support.traces import in_memory, new_word


def deadly_job(rig):
    """A job kills each worker that takes it"""
    rig.file("poison", (word := new_word()).encode())
    reply = rig.say(f"!train deadly {rig.file('deadly.txt', texts.script(20, word))}")
    assert "stopped each time" in reply["text"] and not rig.catalog.get("deadly"), reply["text"]
    rig.must(f"!train harmless {rig.file('harmless.txt', texts.script(20))}")
    return f"Given up with a message after {reply['ms'] / 1000:.0f} s"


def deadly_events(rig):
    """So does a message in a learned channel, and then an erasure"""
    deadly, mine, later = (new_word() for _ in range(3))

    def kept(word):
        return [key for key in in_memory(rig.url, word, rig.store.codec.key) if rig.store.redis.ttl(key) == -1]

    rig.must("!learn on chat")
    rig.say(f"Here comes the {mine} again.")
    rig.file("poison", deadly.encode())
    began = time.monotonic()
    rig.say(f"Here comes the {deadly} again.")
    rig.say("!privacy erase")
    wait_for(lambda: not kept(mine) and not kept(deadly), PATIENCE)
    behind = time.monotonic() - began

    (rig.folder / "poison").unlink()
    rig.must("!privacy optin")
    rig.must(f"!train club {rig.file('club.csv', texts.export(200, mine, deadly))}")
    rig.file("poison", deadly.encode())
    assert "That is recorded" in rig.say("!privacy erase")["text"]
    wait_for(lambda: "keeps failing" in rig.log, PATIENCE)
    rig.must("!privacy optin")
    rig.say(f"Here comes the {later} again.")
    assert kept(later) and kept(mine)
    (rig.folder / "poison").unlink()
    event_queue = EventQueue(rig.store)
    event_queue.note_tries(
        SPACE, {id: Tries(one.failed) for id, one in event_queue.tries(SPACE).items()}
    )  # its pause is over
    event_queue.postpone(SPACE)
    wait_for(lambda: not kept(mine), PATIENCE)
    return (
        f"The message was dropped, and an erasure behind it was done after {behind:.0f} s. "
        "The erasure that failed let later events by, and was finished once it could be"
    )


def deadly_training(rig):
    """So does an RNN's training"""
    _start_rnn(rig)
    rig.must(f"!train net {rig.file('net.txt', texts.script(300))}")
    rig.type("!train net --minutes 5")
    for attempt in range(1, 6):
        wait_for(lambda: (one := rig.catalog.trainings.get("net")) and one.attempts == attempt, PATIENCE)  # noqa: B023
        send(signal.SIGKILL, rig.find("rnn-train"))
    reply = rig.reply()
    assert "stopped each time" in reply["text"] and not rig.catalog.trainings, reply["text"]
    rig.must("!speak net")
    return "Given up with a message after five deaths"


def stop_signals(rig):
    """SIGTERM during an RNN's training, to its worker, to `bray worker` and to `bray`; then a bad checkpoint"""
    _start_rnn(rig)
    rig.must(f"!train long {rig.file('long.txt', texts.script(20_000))}")
    rig.type("!train long --minutes 30")
    training, times = wait_for(lambda: rig.catalog.trainings.get("long"), PATIENCE), []
    rig.stop("bot")

    def learning(beyond):
        status = rig.store.redis.get(keys.status(training.id))
        status = status and rig.store.codec.load(status, dict)
        return status and status["step"].startswith("Training") and status["done"] > beyond and status["done"]

    done = 0
    for victim, starter in (("rnn-train", "bray worker rnn"), ("bray worker rnn",) * 2, ("bray",) * 2):
        rig.start(starter)
        rig.store.redis.delete(keys.status(training.id))
        first = wait_for(lambda: learning(0), PATIENCE)
        assert first >= done, "it began again"
        done = wait_for(partial(learning, first), PATIENCE)
        before, doomed = rig.catalog.trainings["long"].checkpoint, [*rig.find(victim), *rig.find("rnn-train")]
        began = time.monotonic()
        send(signal.SIGTERM, doomed[:1])
        wait_for(lambda: not running(doomed), PATIENCE)  # noqa: B023
        times.append(time.monotonic() - began)
        saved = rig.catalog.trainings["long"]
        assert (saved.id, saved.attempts) == (training.id, 0) and saved.checkpoint != before, "it did not save"

    for harm, blob in ((corrupt, "checkpoint"), (lose, "checkpoint"), (corrupt, "model")):
        spoil(rig, harm, keys.blob(getattr(saved := rig.catalog.trainings["long"], blob)))
        rig.store.redis.delete(keys.status(training.id))
        rig.start("bray worker rnn")
        wait_for(lambda: learning(0), PATIENCE)
        rig.processes["bray worker rnn"].terminate()
        rig.processes["bray worker rnn"].wait()
        assert rig.catalog.trainings["long"].checkpoint not in (None, saved.checkpoint)
    return (
        f"Each saved and exited within {max(times):.1f} s, and the next worker went on from there. "
        "Without a sound checkpoint or model, the training began again"
    )


def late_requests(rig):
    """A worker hangs, and then there is none"""
    redis, word, worker = rig.store.redis, new_word(), rig.find("speak")
    send(signal.SIGSTOP, worker)
    reply = rig.say("!speak")
    assert "No worker is serving" in reply["text"], reply["text"]
    rig.stop("bray worker")
    rig.say(f"!speak Donkey {word}")
    assert redis.llen("speak")
    wait_for(lambda: not redis.llen("speak"), UNSERVED_SECONDS + 5)

    rig.type("!speak")  # a worker that is alive, and never gets to it

    def answered():
        redis.pipeline().set(keys.heartbeat("speak"), 1, ex=5).persist("speak").execute()
        return rig.has_reply(0.5)

    wait_for(answered, PATIENCE)
    expired = rig.reply()
    assert "waited too long" in expired["text"], expired["text"]
    return (
        f"Refused with a message after {reply['ms'] / 1000:.0f} s, and the orders left the queue within a minute. "
        f"Behind a worker that is only busy, a request expired with a message after {expired['ms'] / 1000:.0f} s"
    )


def sudden_end(rig):
    """Redis is killed the instant that a setting is acknowledged, 20 times"""
    times = []
    for number in range(1, 21):
        times.append(rig.until(f"!config cooldown {number}")["ms"])
        rig.stop("redis")
        rig.start("redis")
        assert rig.store.config(SPACE).cooldown == number, "a setting was lost"
    rig.until("!speak")
    return f"None was lost. A setting took {sorted(times)[10]:.0f} ms"


def _start_rnn(rig):
    rig.start("bray worker rnn")
    wait_for(lambda: rig.store.redis.exists(keys.heartbeat("rnn-train")), PATIENCE)
