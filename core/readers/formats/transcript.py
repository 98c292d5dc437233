"""Transcripts, `NAME: line`: a line for each speech.

The name may be in any case or script, in bold or brackets, on a row of its own, or beside a timestamp. A
speech may be wrapped or run to several paragraphs. Dropped: timestamps, headings, (directions) and
[directions], and narration between speeches.
"""

import re
from collections.abc import Iterator

from core.lines import Line
from core.readers.body import body_of, preview
from core.readers.dialogue.directions import is_aside, without_asides
from core.readers.dialogue.names import is_personal
from core.readers.dialogue.scripts import require_speeches, unspoken
from core.readers.dialogue.turns import Label, Turn, is_dialogue, label_pattern, split_turns
from core.readers.layout import BLANK_ROW, TIMESTAMP, Wrapping, indent, join_rows, sample
from core.readers.quotes import unquoted
from core.readers.reading import Reading
from core.text.sentences import is_finished

NAME = "transcript"
LABEL = "transcript"

_WORD = r"""[^\s:：()（）\[\]【】{}*"“”<>=|!?;，。、「]{1,25}+"""
_NAME = rf"(?=[^\W_])({_WORD}(?: {_WORD}){{0,9}}?)"
_LEAD = rf"(?:(?:[-•*]|>>?|\d{{1,4}}\.) )?(?:{TIMESTAMP}(?: ?[-–] ?{TIMESTAMP})?[ \t\-–|]{{0,4}}+)?"
_MANNER = r"(?: ?[(\[（][^()\[\]\n]{1,80}+[)\]）]){0,2}+"
_COLON = label_pattern(
    r"(?=[^\n:：]*+[:：])"  # passes quickly over a row without a colon
    rf"{_LEAD}[*\[【#]?{_NAME}[*\]】]?{_MANNER}(?: {TIMESTAMP})? ?(?::(?![\d/\\:=)(]\S)|：)\*?"
    rf"(?: *+{TIMESTAMP}(?<=[\])]))?"
)
_NUMBERED = label_pattern(rf"\d{{1,6}}+\)?[ \t]++{_NAME}{_MANNER}:")
_ROW_NUMBER = re.compile(r"\n(\d{1,6}+)\)?[ \t]")
# A file uses only one of these patterns. Text that matches the others is then a direction or speech.
_OTHER_LABELS = (
    label_pattern(rf"(?=[^\n:]*+:){_NAME}[ \t]{{1,8}}+{TIMESTAMP}(?= *+\n)"),  # as transcription services write it
    label_pattern(rf"{_LEAD}[\[【]{_NAME}[\]】](?! *+\n)"),
    label_pattern(rf"\({_NAME}\)(?! *+\n)"),
    label_pattern(rf"(?=[^\n>]*+>){_NAME}>>? "),
    label_pattern(rf"(?=.{{1,150}}? [-–—] ){_LEAD}{_NAME}{_MANNER} [-–—] "),
    label_pattern(rf"(?=[^\n「]*+「){_NAME}{_MANNER}(?=「)"),
    label_pattern(rf"[-–—=~*<\[【]{{1,3}}+ ?{_NAME}{_MANNER} ?[-–—=~*>\]】]{{1,3}}+(?= *+\n *+\S)"),  # above the speech
)
_LOST_BREAK = re.compile(
    r" (?<=[.!?)\]] )(?<!\b[A-Z]\. )(?<!\b(?:MR|MS|DR)\. )(?<!\bMRS\. )"
    r"(?=(?:(?:MRS?|MS|DR)\. )?[A-Z]{2,20}+(?: [A-Z\d]{1,20}+)?: )"
)
_HEADING = re.compile(rf"(?i:scene|act|episode|part)\b ?(?:[:\dIVX]|$)|#{{1,6}} |[-=*_~ ]{{3,}}$|{TIMESTAMP}$")


def recognises(text: str) -> bool:
    return _pattern_of(_with_breaks(preview(text))) is not None


def read(text: str, reading: Reading) -> Iterator[Line]:
    lines = _speeches(_with_breaks(body_of(text, reading)), reading)
    return without_asides(require_speeches(lines, "`NAME: Hello`"), reading)


def _with_breaks(text: str) -> str:
    """Restore the line breaks of a pasted transcript whose speeches run together."""
    excerpt = sample(text)
    is_run_together = len(_LOST_BREAK.findall(excerpt)) > excerpt.count("\n")
    return _LOST_BREAK.sub("\n", text) if is_run_together else text


def _pattern_of(excerpt: str) -> re.Pattern[str] | None:
    are_numbered = len(set(_ROW_NUMBER.findall(excerpt))) > max(3, excerpt.count(":") / 2)  # unlike "3 Little Pigs:"
    patterns = (_NUMBERED if are_numbered else _COLON, *_OTHER_LABELS)
    return next(
        (p for p in patterns if is_dialogue(list(split_turns(excerpt, p, any_case=True)), is_marked=p is _COLON)), None
    )


def _speeches(text: str, reading: Reading) -> Iterator[Line]:
    excerpt = sample(text)
    pattern, wrapping = _pattern_of(excerpt) or _COLON, Wrapping.of(excerpt)
    turns = list(split_turns(excerpt, pattern, any_case=True))
    are_quoted = sum(body.lstrip()[:1] in '"“«' for _, body in turns) > len(turns) / 2
    hangs = not _indents_mark_action(turns)
    runs_on = _speeches_run_on(turns, wrapping, hangs)
    for label, body in split_turns(text, pattern, any_case=True):
        if label is None:
            yield from unspoken(body, reading)
            continue
        speech, *rest = _passages(label, body, wrapping, hangs)
        spoken = [unquoted(speech) if are_quoted or speech[:1] == "「" else speech]
        for passage in rest:
            if _is_heading(passage):
                reading.skipped["headings"] += 1
            elif runs_on or is_aside(passage):
                spoken.append(passage)
            else:
                reading.skipped["stage directions"] += 1
        if speech:
            yield Line(" ".join(spoken), label.name)


def _indents_mark_action(turns: list[Turn]) -> bool:
    """Whether an indented row under a speech is action. Otherwise it is more speech, with a hanging indent."""
    under = [
        (first.rstrip(), second.strip())
        for label, body in turns
        if label and not label.alone and "\n" in body
        for first, second in [body.split("\n", 2)[:2]]
        if second.strip() and indent(second) > label.indent
    ]
    is_action = (is_finished(first) and second[0].isupper() and not is_personal(second) for first, second in under)
    return sum(is_action) >= max(2, 0.7 * len(under))


def _speeches_run_on(turns: list[Turn], wrapping: Wrapping, hangs: bool) -> bool:
    """Whether unlabelled passages go on with the speech, as in an interview, or narrate, as in a film."""
    loose = [
        passage
        for label, body in turns
        if label
        for passage in _passages(label, body, wrapping, hangs)[1:]
        if not is_aside(passage) and not _is_heading(passage)
    ]
    return sum(map(is_personal, loose)) >= 0.35 * len(loose)


def _passages(label: Label, body: str, wrapping: Wrapping, hangs: bool) -> list[str]:
    """Return the speech that follows a label, then each further paragraph."""
    body = body.strip()
    if "\n" not in body:
        return [body]
    passages: list[list[str]] = []
    for block in BLANK_ROW.split(body):
        above = ""
        for raw in block.split("\n"):
            if not (row := raw.strip()):
                continue
            is_indented = raw[0] in " \t" and indent(raw) > label.indent
            goes_on = above and (label.alone or is_indented or row[0].islower() or wrapping.continues(above, row))
            is_action = not hangs and is_indented and len(passages) == 1 and is_finished(above)
            if goes_on and not is_action and not _is_heading(row):
                passages[-1].append(row)
            else:
                passages.append([row])
            above = row if len(passages) > 1 or above else f"{label.name}: {row}"
    return [join_rows(rows) for rows in passages]


def _is_heading(passage: str) -> bool:
    is_slug = passage.isupper() and passage[0].isalnum() and not is_finished(passage)
    return len(passage) < 120 and (is_slug or _HEADING.match(passage) is not None)
