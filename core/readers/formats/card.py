"""Character cards, as SillyTavern and its kin keep them: versions 1 to 3, and Pygmalion's older keys.

The greetings and the character's side of the example dialogue become lines, and the description a persona.
Dropped: *actions*, narration around quoted speech, the user's turns, system prompts and the lorebook.
"""

import re
from collections.abc import Iterator
from typing import Any

from core.lines import Line
from core.readers.formats.json_text import keys_in, values_in
from core.readers.reading import Card, Reading
from core.readers.unreadable import Unreadable
from core.text.cleaning import clean_name, single_spaced
from core.text.plain import plain
from core.text.sentences import is_finished, split_sentences

NAME = "card"
LABEL = "character card"

LONGEST_PERSONA = 1000

_OLD_KEYS = {
    "char_name": "name",
    "char_persona": "description",
    "char_greeting": "first_mes",
    "example_dialogue": "mes_example",
}
_UNUSED = {
    "system_prompt": "system prompts",
    "post_history_instructions": "system prompts",
    "character_book": "lorebooks",
}
_CHARACTER = re.compile(r"\{\{char\}\}|<(?:bot|char)>", re.IGNORECASE)
_USER = r"(?i:\{\{user\}\}|<user>)"
_USER_ADDRESSED = re.compile(rf", ?{_USER}(?=[,.!?~…]|$)|(?<=\w) {_USER}(?=[,!])")
_MARKUP = re.compile(r"\{\{[^{}]*+\}\}|<!--[^>]*+>|</?[a-zA-Z][^<>]*+>|!\[[^\[\]]*+\]\([^()]*+\)|```[^`]*+```")
_BOLD = re.compile(r"\*\*++")
_ACTION = re.compile(r"\*[^*]++\*?|\[[^\[\]]*+\]|\([^()]*+\)|（[^（）]*+）")
_STRESSED = re.compile(r"(?<=[\w,] )\*([\w'’]++)\*(?=[,.!?]| [a-z])")
_QUOTATION = re.compile(r'["“「«]([^"“”「」«»]++)["”」»]')


def recognises(text: str) -> bool:
    keys = keys_in(text)
    has_spec = "spec" in keys and '"chara_card_v' in text
    return has_spec or not keys.isdisjoint({"first_mes", "mes_example", "char_greeting"})


def read(text: str, reading: Reading) -> Iterator[Line]:
    for value in values_in(text, reading):
        for card in value if isinstance(value, list) else [value]:
            if isinstance(card, dict):
                fields = card["data"] if isinstance(card.get("data"), dict) else card
                yield from _lines({_OLD_KEYS.get(key, key): field for key, field in fields.items() if field}, reading)


def _lines(card: dict[str, Any], reading: Reading) -> Iterator[Line]:
    def texts(*keys: str) -> list[str]:
        fields = (card.get(key) for key in keys)
        items = (item for field in fields for item in (field if isinstance(field, list) else [field]))
        return [item for item in items if isinstance(item, str)]

    if not (name := clean_name("".join(texts("name")))):
        raise Unreadable("is a character card without a name; give it one and export it again.")
    called = next(iter(texts("nickname")), name)
    reading.skipped.update(noun for key, noun in _UNUSED.items() if key in card)
    persona = _filled_in(" ".join(map(_with_stop, texts("description", "personality"))), called, "the user")
    reading.cards.append(Card(name, _shortened(single_spaced(plain(persona)))))
    messages = texts("first_mes", "alternate_greetings", "group_only_greetings")
    for examples in texts("mes_example"):
        messages += _replies(examples, name, reading, opening=True)
    for description in texts("description"):  # many cards keep their examples here
        messages += _replies(description, name, reading, opening=False)
    messages = [_filled_in(_USER_ADDRESSED.sub("", message), called, "you") for message in dict.fromkeys(messages)]
    # A card that only narrates still needs some words to become a voice.
    speeches = list(filter(None, map(_spoken, messages))) or [text.replace("*", "") for text in messages or [persona]]
    return (Line(speech, name) for speech in speeches)


def _replies(examples: str, name: str, reading: Reading, *, opening: bool) -> Iterator[str]:
    """Yield the character's turns. With `opening`, text that has no label above it is theirs too."""
    own = rf"{_CHARACTER.pattern}|{re.escape(name)}|{re.escape(name.split()[0])}"
    other = rf"{_USER}|\{{\{{\w++\}}\}}|you|user|interviewer"
    label = rf"(?im)<start>|end_of_dialog|^[ *]*+(?:({own})|({other}))\** ?[:：](?:\*\*)?"
    first, *parts = re.split(label, examples)
    if opening:
        yield first
    for is_own, is_other, turn in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if is_other:
            reading.skipped["the user's turns"] += 1
        elif is_own or opening:
            yield turn if opening else turn.strip().partition("\n\n")[0]


def _filled_in(text: str, character: str, user: str) -> str:
    """Replace a card's macros with names, and drop the other macros and markup."""
    text = _CHARACTER.sub(lambda _: character, text)
    text = re.sub(rf"{_USER}['’]s", "your" if user == "you" else f"{user}'s", text)
    return _MARKUP.sub(" ", re.sub(_USER, user, text))


def _spoken(message: str) -> str:
    """Return what is said aloud. Cards either quote speech amid narration, or put actions between asterisks."""
    message = _STRESSED.sub(r"\1", _BOLD.sub("", message))
    quotations, outside_actions = _QUOTATION.findall(message), single_spaced(_ACTION.sub(" ", message))
    if any(text.rstrip("* ").endswith((",", "~", "—", "-")) or is_finished(text) for text in quotations) or (
        quotations and outside_actions.startswith(('"', "“", "「"))
    ):
        outside_actions = " ".join(text.replace("*", "").strip() for text in quotations)
        return re.sub(r",(?= [A-Z][a-z]|$)", ".", outside_actions)
    return outside_actions if any(map(str.isalpha, outside_actions)) else ""


def _with_stop(text: str) -> str:
    return f"{text}." if text[-1].isalnum() else text


def _shortened(persona: str) -> str:
    if len(persona) <= LONGEST_PERSONA:
        return persona
    *_, cut = split_sentences(persona[:LONGEST_PERSONA])
    whole = persona[:LONGEST_PERSONA].rstrip().removesuffix(cut).rstrip()
    return whole if len(whole) > LONGEST_PERSONA / 2 else persona[:LONGEST_PERSONA]
