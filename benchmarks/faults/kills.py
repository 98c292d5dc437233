"""`kill -9` at a random moment of a request, then wait for Bray to recover by itself and check what it holds."""

import random
import signal
import time
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.faults import texts
from benchmarks.faults.promises import Promises
from benchmarks.faults.rig import MEMBER, PATIENCE, SPACE, send
from benchmarks.faults.signs import Signs
from core.store import keys
from tests.support.processes import running, wait_for
from tests.support.traces import new_word

_BUILDERS = ("bot", "redis", "build", "build children")
_BYSTANDERS = ("speak", "tools", "rnn-speak", "rnn-train")
_MODEL_BEGUN = ("build rpop", "blob rename_to", "blob rpush")  # the lines are stored first
_ANSWERED = ("catalog set", "audit zadd")
# The victims of each phase. Those that do its work come up most often.
PHASES = {
    "upload": (*("bot", "redis") * 4, "build", "build children", "bray worker", *_BYSTANDERS),
    "build": (*_BUILDERS * 3, "bray worker", *_BYSTANDERS),
    "publishing": (*_BUILDERS * 3, "bray worker", "speak"),
    "RNN training": (*("rnn-train", "redis") * 3, "bot", "bot", "bray worker rnn", "rnn-speak", "speak", "build"),
    "learning": (*_BUILDERS * 3, "bray worker", "speak"),
    "erasure": (*_BUILDERS * 3, "bray worker", "speak", "tools"),
}


class Request(NamedTuple):
    line: str
    opens: tuple[str, ...]  # the signs that the phase has begun
    closes: tuple[str, ...]
    promise: Callable[[bool], None]  # told whether it was acknowledged


class Kill(NamedTuple):
    phase: str
    victim: str
    inside: bool  # the phase had begun, and still had not ended just after the kill
    reply: str | None  # "" if all went well; None if the bot died first
    seconds: float  # until the request was over, the victim was back and other requests worked


class Killer:
    def __init__(self, rig, seed):
        self.rig, self.promises, self._random = rig, Promises(rig), random.Random(seed)
        self._spans, self._round, self._victim = {}, 0, None
        for name, lines in {"large.txt": 36_000, "usual.txt": 8_000, "small.txt": 300, "other.txt": 200}.items():
            self.promises.sizes[rig.file(name, texts.script(lines, name[:-4]))] = lines
        rig.must("!config voice Donkey")
        rig.must("!learn on chat")

    def kill(self, phase, victim):
        if "rnn" in victim or phase == "RNN training":
            self.rig.start("bray worker rnn")
        self._round += 1
        prepare = self._random.choice(self._requests(phase))
        if (phase, prepare) not in self._spans:
            self._rehearse(phase, prepare)
        self._victim, request = victim, prepare(f"c{self._round}")
        doomed = wait_for(lambda: self.rig.find(victim), PATIENCE)
        self._configure()
        with Signs(self.rig.store.redis) as signs:
            self.rig.type(request.line)
            signs.wait_for(request.opens)
            time.sleep(self._random.random() * self._spans[phase, prepare])
            send(signal.SIGKILL, doomed)
            killed = time.monotonic()
            signs.catch_up()
            inside = not signs.came(request.closes)
        self._spans[phase, prepare] *= 1.05 if inside else 0.6  # a busy machine's pace varies
        if victim in self.rig.processes:
            self.rig.processes[victim].wait()
        reply = self.rig.reply() if victim == "bot" else None
        self.rig.start(*self.rig.processes)
        reply = reply if victim == "bot" else self.rig.reply()
        self._recover(victim, doomed)
        seconds = time.monotonic() - killed
        self._conclude(request, reply)
        return Kill(phase, victim, inside, reply and ("" if reply["ok"] else reply["text"]), seconds)

    def choose_victim(self, phase):
        return self._random.choice(PHASES[phase])

    def _rehearse(self, phase, prepare):
        """To see how long the phase takes."""
        self._victim, request = None, prepare(f"r{self._round}")
        with Signs(self.rig.store.redis) as signs:
            self.rig.type(request.line)
            opened = signs.wait_for(request.opens)
            self._spans[phase, prepare] = signs.wait_for(request.closes) - opened
        reply = self.rig.reply()
        assert reply["ok"], reply["text"]
        self._conclude(request, reply)

    def _configure(self):
        self.promises.cooldown = self._round % 50 + 1
        self.rig.must(f"!config cooldown {self.promises.cooldown}")

    def _recover(self, victim, doomed):
        rig = self.rig
        wait_for(lambda: not running(doomed) and rig.find(victim), PATIENCE)
        rig.until("!speak Donkey")
        wait_for(lambda: not (rig.store.redis.llen(keys.events(SPACE)) or rig.catalog.trainings), PATIENCE)
        rig.until("!train chat")

    def _conclude(self, request, reply):
        promises = self.promises
        request.promise(bool(reply and reply["ok"]))
        promises.check()
        for name, allowed in list(promises.corpora.items()):
            if self.rig.catalog.get(name):
                self.rig.must(
                    f"!speak {name}" + " --engine rnn" * (name in promises.trained_models and self._round % 5 == 0)
                )
                self.rig.must(f"!forget {name} --yes")
                promises.corpora[name] = [()]
            elif allowed == [()] and int(name[1:]) < self._round - 5:
                del promises.corpora[name]
        promises.trained_models.clear()
        promises.words = {word: allowed for word, allowed in promises.words.items() if max(allowed) <= 1}
        self.rig.must("!privacy optin")

    def _requests(self, phase):
        return {
            "upload": [self._upload],
            "build": [self._build],
            "publishing": [self._publish, self._roll_back],
            "RNN training": [self._study],
            "learning": [self._learn],
            "erasure": [self._erase, self._erase, self._forget],
        }[phase]

    def _change(self, name, line, opens, closes, before, after):
        def promise(acknowledged):
            self.promises.corpora[name] = [after] if acknowledged else [before, after]

        return Request(line, opens, closes, promise)

    def _upload(self, name):
        return self._change(name, f"!train {name} large.txt", ("wanted set",), ("build lpush",), (), ("large.txt",))

    def _build(self, name):
        return self._change(name, f"!train {name} usual.txt", ("build rpop",), _MODEL_BEGUN, (), ("usual.txt",))

    def _publish(self, name):
        return self._change(name, f"!train {name} usual.txt", _MODEL_BEGUN, _ANSWERED, (), ("usual.txt",))

    def _roll_back(self, name):
        """Done twice, it would remove the corpus."""
        before, opens = self._train(name, "usual.txt", "other.txt"), ("build rpop", "blob rpush")
        return self._change(name, f"!rollback {name}", opens, _ANSWERED, before, ("usual.txt",))

    def _forget(self, name):
        before = self._train(name, "usual.txt", "other.txt")
        self.promises.doomed.add(keys.blob(self.rig.catalog.require(name).sources[1].blob))
        return self._change(name, f"!forget {name} other.txt", ("wanted set",), _ANSWERED, before, ("usual.txt",))

    def _study(self, name):
        def promise(acknowledged):
            self.promises.trained_models.add(name)  # the lesson was on disk before it began

        self.promises.corpora[name] = [self._train(name, "small.txt")]
        return Request(f"!train {name} --minutes 0.02", ("status set",), ("status set", "rota zrem"), promise)

    def _learn(self, name):
        def promise(acknowledged):  # nobody is told that a message was learned, so Redis may take one with it
            self.promises.words[word] = [0, 1] if self._victim == "redis" else [1]

        word = new_word()
        return Request(f"They say that the {word} is out again.", ("events rpush",), ("catalog set",), promise)

    def _erase(self, name):
        def promise(acknowledged):
            if acknowledged or not self.rig.store.consents(SPACE)[MEMBER].learned:  # one that is recorded is finished
                self.promises.words = {word: [0] for word in self.promises.words} | {others: [2000]}

        word, others = new_word(), new_word()
        self.promises.corpora[name] = [self._train(name, self.rig.file("chat.csv", texts.export(4000, word, others)))]
        self.promises.words[word] = [2000]
        self.promises.doom(word)
        return Request("!privacy erase", ("members hset",), _ANSWERED, promise)

    def _train(self, name, *files):
        for file in files:
            self.rig.must(f"!train {name} {file}")
        return files
