"""Subtitles (SRT, WebVTT, ASS, SSA, SBV, MicroDVD), even with line breaks lost: a line for each sentence.

Sentences are joined across cues, and a dash or `>>` starts a new turn. Speakers come from voice tags, ASS's
Name column and `NAME:` labels. Dropped: timestamps, cue numbers, tags, styles, comments, [sound cues], music
notes, subtitlers' credits, and the repeats in YouTube's rolling captions.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from core.errors import Refusal
from core.lines import Line
from core.readers.cue_noise import without_noise
from core.readers.cues import FRAMED, STYLED, TIMING, Cue, styled_cues, timed_cues
from core.readers.dialogue.directions import is_aside, without_asides
from core.readers.dialogue.names import is_capitalised, may_be_name
from core.readers.layout import join_rows
from core.readers.reading import Reading
from core.text.sentences import ABBREVIATIONS, is_finished, split_sentences

NAME = "subtitles"
LABEL = "subtitles"

_HEAD = 20_000
_LABELLED = re.compile(
    r"([^\W\d_][\w.'’#-]{0,20}+(?: [\w.'’#-]{1,20}+){0,3}+)"
    r"(?: ?[(\[][^()\[\]]{1,40}+[)\]])?(?::(?!\S)|：)\s*+"
)
_TURN = re.compile(
    r"(?:^|(?<=[.!?…\])] ))(?:[-–—‐](?![-\d]) ?)|>>>? ?"
    r"|(?<=\n)(?=[A-Z][A-Z\d.' #-]{1,30}+(?:\([^()]{1,40}+\))?:|[\[（][^\[\]（）\n]{1,30}+[\]）] ?\w)",
    re.MULTILINE,
)
_NOTES = re.compile(r"[♪♫♬♩]+[～〜]*|^# | #$")
_BRACKETED = re.compile(r"[\[(（【] ?([^\W\d_][^()\[\]（）【】\n,]{0,30}+)(?:,[^()\[\]\n]*+)?[\])）】]:?\s*+")
_SOUND = re.compile(r"(?i)(?:[^aeious\W]s|[^r]les|ing|ly|ter|ause|music)\b|^in |笑|音$|息|声$")
_ARROWS = "➡→⇒"  # Japanese subtitles end a cue with one if its sentence goes on
_DASHES = ("--", "—")
_ELLIPSES = ("...", "…")
_TITLES = tuple(f"{title}." for title in ABBREVIATIONS if title not in ("Jr", "Sr", "St"))
_LONGEST_RUN = 200  # characters at which unpunctuated captions are split into a new line
_ENOUGH_CUES = 1000  # the sample size for `_is_punctuated`
_PAUSE = 2.0  # seconds


def recognises(text: str) -> bool:
    head = text[:_HEAD]
    if head.lstrip().startswith("WEBVTT") or _is_styled(head):
        return True
    timings = list(TIMING.finditer(head))
    # An article about subtitles may quote a cue or two.
    return bool(timings) and timings[0].start() < 1000 and len(head) < 400 * len(timings)


def read(text: str, reading: Reading) -> Iterator[Line]:
    if _is_styled(text[:_HEAD]):
        cues = list(styled_cues(text))
    elif TIMING.search(text) or "WEBVTT" in text[:_HEAD]:
        cues = list(timed_cues(text))
    else:
        raise Refusal("I found no subtitle timings in this file, so leave out --format or use --format prose.")
    cues = without_noise(cues, reading)
    cues = list(_turns(cues, reading))
    for passage in without_asides(_passages(cues), reading, noun="sound cues"):
        for sentence in split_sentences(passage.text.rstrip(_ARROWS)):
            yield Line(sentence, passage.speaker)


def _is_styled(head: str) -> bool:
    styled = STYLED.search(head)
    return (styled is not None and styled.start() < 1000) or FRAMED.match(head) is not None


def _turns(cues: list[Cue], reading: Reading) -> Iterator[Cue]:
    """Split cues where the speaker changes, and yield each part as a cue."""
    labels = filter(None, (_LABELLED.match(cue.text) for cue in cues))
    all_labelled = sum(not label[1].isupper() for label in labels) >= max(2, 0.3 * len(cues))
    bracketed = _bracketed_names(cues)
    for cue in cues:
        for number, part in enumerate(_TURN.split(cue.text)):
            speaker, text = cue.speaker, part.strip()
            label = _LABELLED.match(text)
            if (label and _is_speaker(label[1], text[label.end() :], all_labelled)) or (
                bracketed and (label := _BRACKETED.match(text)) and label[1] in bracketed
            ):
                speaker, text = label[1], text[label.end() :]
            text, notes = _NOTES.subn("", text)
            text = join_rows([row for raw in text.split("\n") if (row := raw.strip())])
            if speaker is None and is_aside(text):
                reading.skipped["sound cues"] += 1
            elif text:
                yield Cue(cue.start, cue.end, text, speaker, cue.track, cue.is_sung or notes > 0, number > 0)


def _bracketed_names(cues: list[Cue]) -> set[str]:
    """Return the words in brackets that name speakers. Unlike a sound, a name always has speech after it."""
    before_speech: Counter[str] = Counter()
    alone = set()
    for cue in cues:
        if cue.text[0] in "[(（【-" and (label := _BRACKETED.match(text := cue.text.lstrip("- "))):
            if is_aside(text) or text[label.end() :].startswith("-"):
                alone.add(label[1])
            else:
                before_speech[label[1]] += 1
    names = {name for name in before_speech if name not in alone and may_be_name(name) and is_capitalised(name)}
    # Some files give sounds capitals too. A word that ends as "Laughs" does is a name only if someone says it.
    spoken = " ".join(cue.text.rpartition("]")[2].rpartition(")")[2] for cue in cues) if names else ""
    names = {name for name in names if not _SOUND.search(name) or f" {name.title()}" in spoken}
    return names if any(before_speech[name] > 1 for name in names) else set()


def _is_speaker(label: str, speech: str, all_labelled: bool) -> bool:
    """Whether a label names a speaker.

    Meeting software labels nearly every cue. Elsewhere, only its case tells a name from "Remember: ...".
    """
    stands_out = label.isupper() or (speech.isupper() and len(speech) > 3 and is_capitalised(label))
    return may_be_name(label) and (stands_out or (all_labelled and (is_capitalised(label) or label.count(" ") < 2)))


def _passages(cues: list[Cue]) -> Iterator[Line]:
    """Join the cues that one sentence runs through."""
    is_punctuated = _is_punctuated(cues[:_ENOUGH_CUES])
    parts: list[str] = []
    length, speaker = 0, None
    for before, cue in pairwise(chain(cues[:1], cues)):
        is_same_voice = not cue.opens_turn and cue.speaker in (speaker, None)
        is_short_enough = is_punctuated or length < _LONGEST_RUN
        if parts and not (is_same_voice and is_short_enough and _runs_on(before, cue, is_punctuated)):
            yield Line(join_rows(parts), speaker)
            parts, length = [], 0
        if parts:
            cut = parts[-1].rstrip(_ARROWS)
            parts[-1] = (cut.rstrip("-— ") if cue.text.startswith(_DASHES) else cut) or parts[-1]
            parts.append(cue.text.lstrip(".…-— ") or cue.text)
        else:
            parts, speaker = [cue.text], cue.speaker
        length += len(cue.text)
    if parts:
        yield Line(join_rows(parts), speaker)


def _is_punctuated(cues: list[Cue]) -> bool:
    """Whether these cues end their sentences with a stop, so that a cue without one must continue in the next."""
    finished = sum(is_finished(cue.text) for cue in cues)
    cut_before_capital = sum(not is_finished(a.text) and not b.text[0].islower() for a, b in pairwise(cues))
    sentences = sum(1 for cue in cues for _ in split_sentences(cue.text))
    has_inner_stops = sentences > 1.05 * len(cues)
    return finished >= 0.35 * len(cues) or (has_inner_stops and cut_before_capital <= 0.15 * len(cues))


def _runs_on(before: Cue, cue: Cue, is_punctuated: bool) -> bool:
    if before.is_sung or cue.is_sung or before.track != cue.track:
        return False
    if before.text.isupper() and not cue.text.isupper() and len(before.text) > 8:  # a sign on the screen
        return False
    if before.text[-1] in _ARROWS or before.text.endswith(_TITLES):
        return True
    opens_midway = cue.text.lstrip(".…-— ")[:1].islower()
    if is_finished(before.text) or before.text[-1] in ")]":
        return before.text.endswith(_ELLIPSES) and (opens_midway or cue.text.startswith(_ELLIPSES))
    if before.text[-1] in ",，、" or (opens_midway and is_punctuated):
        return True
    is_prompt = cue.start - before.end < _PAUSE and (opens_midway or cue.start != before.start or cue.end == cue.start)
    return is_prompt and (opens_midway or (is_punctuated and before.text[-1] not in "-—"))
