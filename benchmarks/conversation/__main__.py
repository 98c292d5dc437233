"""Answers, recall and scenes: python -m benchmarks.conversation TITLE=PATH:NAME,NAME...

It needs no Redis. Every reply is printed, since the scenes must be labelled by reading them.
"""

import argparse
import re
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Sequence

from benchmarks.conversation.cast import Pair, load_model, read_pair
from benchmarks.conversation.questions import FACTS, KINDS, SMALL_TALK, TOPICS
from benchmarks.copying import copies, run_together, words
from benchmarks.report import print_table
from benchmarks.speakers import Classifier
from core.engines.api import Request
from core.engines.choose import choose_line
from core.engines.markov.speech import MarkovEngine
from core.engines.transformer.engine import TransformerEngine
from core.index.reply_topic import ReplyTopic
from core.lines import Line
from core.style import Style
from core.text.censor import Censor

_SCENE_TURNS = 4


class Replier:
    """Gets replies as a worker does. Each voice has a channel of its own, whose recent lines it avoids."""

    def __init__(self, engine: TransformerEngine, pairs: Sequence[Pair]) -> None:
        self.engine, self.voices = engine, {name: voice for pair in pairs for name, voice in pair.voices.items()}
        self.recent: dict[str, bytes] = defaultdict(bytes)
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.seed = 0

    def reply(self, name: str, history: Sequence[Line], subject: str = "") -> str:
        """Return a line, or "" where a worker would fall back on the Markov model."""
        began, self.seed = time.perf_counter(), self.seed + 1
        request = Request(history=history, seed=self.seed, recent=self.recent[name], subject=subject)
        before = " ".join(line.text for line in history[-3:])
        line = choose_line(self.engine, self.voices[name], request, lambda text: Censor().objects(text, before))
        self.seconds[name].append(time.perf_counter() - began)
        if not line or line.unwanted:
            return ""
        self.recent[name] = line.recent
        return line.text

    def by_markov(self, name: str, question: str) -> str:
        voice = self.voices[name]
        topic, _ = ReplyTopic(voice.index, question).topic(voice.speaker, b"", lambda word: False)
        request = Request(topic, [Line(question)], Style(about=True), self.seed)
        line = choose_line(MarkovEngine(), voice, request, lambda text: False)
        return line.text if line else ""


def commonest_phrase(name: str, pair: Pair, asked: Sequence[tuple[str, str]]) -> str:
    """Return the name or catchphrase that most replies have unasked, and their share.

    A catchphrase is three words, or a form of address such as ", children", that the voice says at least three times,
    and five times as often as the others do.
    """

    def phrases(text: str) -> set[str]:
        said = words(text)
        return {" ".join(said[at : at + 3]) for at in range(len(said) - 2)} | set(re.findall(r", \w+(?=[,.!?])", text))

    own, others = ([line.text for line in pair.lines if (line.speaker == name) == side] for side in (True, False))
    uses, elsewhere = (Counter(phrase for text in texts for phrase in phrases(text)) for texts in (own, others))
    marked = {one for one in uses if uses[one] >= max(3, 5 * elsewhere[one] * len(own) / len(others))}
    marked |= {word for line in pair.lines if line.speaker for word in words(line.speaker)[-1:]} & _capitalised(asked)
    found = Counter(
        one
        for question, reply in asked
        for one in ((phrases(reply) | set(words(reply))) - phrases(question) - set(words(question))) & marked
    )
    phrase, count = next(iter(found.most_common(1)), ("none", 0))
    return f"{phrase}: {count} of {len(asked)}"


def _capitalised(asked: Sequence[tuple[str, str]]) -> set[str]:
    return {one for _, reply in asked for word in reply.split()[1:] if word.istitle() for one in words(word)}


def ask_questions(replier: Replier, pairs: Sequence[Pair], half: int, each: int) -> None:
    questions = [(kind, kind.questions[at]) for at in range(half, 8, 2) for kind in KINDS.values()]
    rows, start = [], 0
    for pair in pairs:
        classifier = Classifier([line for line in pair.lines if line.speaker in pair.voices], list(pair.voices))
        source = run_together([line.text for line in pair.lines])
        for name in pair.voices:
            own = [questions[at % len(questions)] for at in range(start, start + each)]
            asked, right, by_markov, start = [], 0, 0, start + each
            for kind, question in own:
                asked.append((question, reply := replier.reply(name, [Line(question)])))
                right += kind.is_answered(question, reply)
                by_markov += kind.is_answered(question, replier.by_markov(name, question))
                print(f"{'+' if kind.is_answered(question, reply) else '-'} {question} {name}: {reply}", flush=True)
            replies = [reply for _, reply in asked]
            told = round(each * classifier.recognises(name, replies))
            recited = sum(copies(reply, source) for reply in replies)
            first, *rest = replier.seconds[name]
            figures = (right, by_markov, told, recited, replies.count(""), commonest_phrase(name, pair, asked))
            rows.append([name, *map(str, figures), f"{first:.1f} s", f"{statistics.median(rest):.1f} s"])
    header = ["In kind", "By Markov", "Told apart", "Recited", "No reply", "Commonest", "First", "Then"]
    print_table([f"Voice, {each} questions", *header], rows)


def ask_to_recall(replier: Replier, half: int) -> None:
    names, facts, right = list(replier.voices), FACTS[half::2] * 2, 0
    for number, (fact, question, answer) in enumerate(facts):
        name, history = names[(number + number // len(names)) % len(names)], []
        for text in (fact, SMALL_TALK[number % len(SMALL_TALK)], question):
            history.append(Line(text))
            history.append(Line(replier.reply(name, history), name))
        right += answer in history[-1].text.lower()
        print(*(f"{line.speaker or '>'} {line.text}" for line in history), sep="\n", end="\n\n", flush=True)
    print(f"Recalled {right} of {len(facts)}\n")


def play_scenes(replier: Replier, pairs: Sequence[Pair], half: int) -> None:
    for number, topic in enumerate(TOPICS[half::2] * 2):
        names, history = list(pairs[(number + number // 6) % len(pairs)].voices), []
        for turn in range(number, number + _SCENE_TURNS):
            history.append(Line(replier.reply(names[turn % 2], history, topic), names[turn % 2]))
        print(f"About {topic}", *(f"{line.speaker}: {line.text}" for line in history), sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", nargs="+", type=read_pair)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--questions", type=int, default=26, help="for each voice")
    parser.add_argument("--tuning", action="store_true", help="use the half that is for tuning")
    given = parser.parse_args()
    model = load_model(given.model)
    speakers, chosen = Replier(TransformerEngine(lambda: model), given.pairs), int(not given.tuning)
    ask_questions(speakers, given.pairs, chosen, given.questions)
    ask_to_recall(speakers, chosen)
    play_scenes(speakers, given.pairs, chosen)
