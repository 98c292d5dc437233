"""Writes the chat that a pretrained model continues: who it is, how that character talks, and what has been said."""

import re
import zlib
from collections.abc import Iterable, Sequence

from core.engines.api import Request, VoiceData
from core.engines.transformer.backend import Prompt
from core.engines.transformer.examples import Examples, Exchange
from core.lines import Line

_LATEST_BYTES, _EARLIER_BYTES, _HISTORY_BYTES = 600, 200, 1200  # reading takes time, and bytes follow tokens best
_TAG = re.compile(r"<(?=[^\s\d])|\[(?=[/A-Za-z])")  # how every template's special tokens begin
_OPEN_QUESTION = re.compile(
    r"(?:^|[.,!?] )\W*(?:(?:and|so|but|in|to|at|for) )?(?:what|which|where|when|who|how|pick|name|rate)(?:'?s)?\b"
    r"(?! (?:are you|is it going|up|about)\W*(?:today|doing)?\W*$| an? )",
    re.IGNORECASE,
)
_GO_ON = "Go on."
_RULES = (
    "Stay in character, with {name}'s own attitude and way of talking. "
    "Answer every question directly, with a specific answer of your own, in one or two short sentences."
)
# A small model follows only what it has just read, so the last turn ends with one of these.
_NAME_IT = "Name your answer first, in a word or two. Then add one short remark in your own funny style."
_REPLY = "Reply to that as {name}, in one or two short sentences, in your own funny style."
_RECALL = "Tell me the answer, in one short sentence about me."
_IN_SCENE = "Reply as {name}, in one or two short sentences about {subject}. {move}."
# What a turn of a scene should do. Without one, each speaker says their first line again.
_MOVES = (
    "Disagree, and give a surprising reason",
    "Propose a bold plan",
    "Point out what could go wrong",
    "Confess something",
    "Put the blame on somebody",
    "Offer a deal",
    "Boast about something that you once did",
)
_ABOUT_SELF = re.compile(r"\b(?:my|(?:am|do|did|was|have) I|I(?:'m| am| said| told)|remember)\b", re.IGNORECASE)


def name_of(voice: VoiceData) -> str:
    return voice.title if voice.speaker is None else voice.speakers[voice.speaker]


def asks_open_question(history: Sequence[Line]) -> bool:
    """Whether the latest line is a member's, and asks for a thing, a place or the like."""
    return bool(history and not history[-1].speaker and _OPEN_QUESTION.search(history[-1].text.replace("’", "'")))


def asks_to_recall(history: Sequence[Line]) -> bool:
    """Whether the member asks about themselves, having said something of themselves before."""
    question = history[-1].text.replace("’", "'") if _told(history) and not history[-1].speaker else ""
    asks = asks_open_question(history) or "remember" in question
    return asks and bool(_ABOUT_SELF.search(question)) and not re.search(r"\b(?:should|think|would)\b", question)


def exchanges_for(request: Request, examples: Examples) -> tuple[list[Exchange], list[Exchange]]:
    """Return the voice's typical exchanges, and those that bear on the member's message or the scene's subject."""
    typical = examples.typical(request.censor)
    asked = request.history[-1].text if request.history and not request.history[-1].speaker else request.subject
    return typical, [one for one in examples.related(asked[-_LATEST_BYTES:], request.censor) if one not in typical]


def prompt_for(voice: VoiceData, request: Request, examples: Examples) -> Prompt:
    title = re.sub("[_-]", " ", voice.title).title()
    name = "the narrator" if voice.speaker is None else name_of(voice)
    system = f"You are {name}, from {title}. {request.persona} {_RULES.format(name=name)}"
    typical, related = exchanges_for(request, examples)
    history = remembered(request.history)
    asked = history.pop().text if history and not history[-1].speaker else ""
    turns = _conversation(name_of(voice), history)
    turns[-1] = _last_turn(turns[-1], asked, name, request)
    if (language := voice.index.language) != "english":
        turns[-1] += f" (Answer in {language.title() if language else 'the language that you have used so far'}.)"
    opening = "" if request.style.about else request.prompt
    return Prompt(_as_text(system), _as_turns(typical), [*_as_turns(related), *map(_as_text, turns)], _as_text(opening))


def _told(history: Sequence[Line]) -> str:
    """Return the last of what members have said about themselves, before the latest line."""
    own = (line.text for line in history[:-1] if not line.speaker and not line.text.endswith("?"))
    return " ".join(text for text in own if re.search(r"\b(?:I|my)\b", text, re.IGNORECASE))[-_EARLIER_BYTES:]


def _as_turns(exchanges: Iterable[Exchange]) -> list[str]:
    return [_as_text(text) for cue, line in exchanges for text in (cue or _GO_ON, line)]


def remembered(history: Sequence[Line]) -> list[Line]:
    """Return as much of the end of the history as the model has time to read."""
    kept: list[Line] = []
    size = 0
    for line in reversed(history):
        encoded = line.text.encode()
        text = (encoded[:_EARLIER_BYTES] if kept else encoded[-_LATEST_BYTES:]).decode(errors="ignore")
        if (size := size + len(text.encode())) > _HISTORY_BYTES:
            break
        kept.append(Line(text, line.speaker))
    return kept[::-1]


def _conversation(name: str, history: Sequence[Line]) -> list[str]:
    """Return the history as alternating turns, from the user's to the user's, which may be empty.

    The voice's own lines are the assistant's, and all others the user's.
    """
    turns = [""]
    for line in (*history, Line("")):
        if (line.speaker == name) == len(turns) % 2:
            turns.append("")
        text = line.text if line.speaker in (None, name) else f'{line.speaker} says: "{line.text}"'
        turns[-1] = f"{turns[-1]} {text}".strip()
    return [*(turn or _GO_ON for turn in turns[:-1]), turns[-1]]


def _last_turn(overheard: str, asked: str, name: str, request: Request) -> str:
    """Return the turn to answer: what was said since the voice last spoke, then the member's latest line, if any."""
    # Run together, the model would answer whichever part it liked.
    said = (
        f"(You overheard this: {overheard}) Now I turn to you, {name}: {asked}"
        if overheard and asked
        else overheard or asked
    )
    subject = request.subject or (request.prompt if request.style.about else "")
    if not said:
        return (
            f"New subject, {name}: {subject}. Say what you want done about it." if subject else "What is on your mind?"
        )
    if subject:
        move = _MOVES[request.seed % 2 if len(request.history) == 1 else zlib.crc32(said.encode()) % len(_MOVES)]
        return f"{said} ({_IN_SCENE.format(name=name, subject=subject, move=move)})"
    if asks_to_recall(request.history):
        return f'Earlier I told you: "{_told(request.history)}" {said} ({_RECALL})'
    said = said if len(request.history) > 1 else f"New conversation, {name}: {said}"
    return f"{said} ({_NAME_IT if asks_open_question(request.history) else _REPLY.format(name=name)})"


def _as_text(text: str) -> str:
    """Put text on one line, and change the bracket of anything like a template's token, whatever the model."""
    return _TAG.sub(lambda bracket: "‹" if bracket[0] == "<" else "(", " ".join(text.split()))
