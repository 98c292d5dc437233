"""Removes what subtitles show but nobody says: repeats, credits, adverts and descriptions of sounds."""

import re
from itertools import pairwise

from core.readers.cues import Cue
from core.readers.dialogue.names import is_personal
from core.readers.reading import Reading
from core.text.sentences import is_finished

_ADVERT = re.compile(
    r"www\.|https?://|opensubtitles|addic7ed|amara\.org|advertise your product|vip member|remove all ads"
    r"|(?:rate|download(?:ed)?) (?:this|these|the) subtitles?",
    re.IGNORECASE,
)
_WORK = (
    r"(?:subtitle[sd]|subtitling|subs|subbed|captions|caption(?:ed|ing)|(?:re-?)?sync(?:ed|hroni[sz]ed)?|transcript"
    r"|translat(?:ed|ion|or)|ripped|encod(?:ed|ing)|correct(?:ed|ions)|tim(?:ed|ing)|typeset(?:ting)?|edit(?:ed|ing)|qc)"
)
_CREDIT = re.compile(
    rf"downloaded from|\b{_WORK}(?: (?:and|&) \w+| provided| sponsored)? by\b|^{_WORK} ?:"
    r"|sous-titr\w+ ?(?:par|:)|traduction ?:|untertitel ?(?:von|im auftrag|:)|übersetzung ?:"
    r"|subt[ií]tulos ?(?:por|de|:)|перевод ?:|字幕组|翻译[:：]"
    r"|traducido por|tradu[çc](?:ão|ción) ?:|legendas? ?(?:por|:)|sottotitoli (?:di|a cura)",
    re.IGNORECASE | re.MULTILINE,
)
_CREDITS_AT_EACH_END = 5
_STARRED = re.compile(r"(?<![\w*])\*[^*]{1,60}+\*(?![\w*])")
_IN_CAPITALS = re.compile(r"[-♪♫ ]*+[A-Z][A-Z' ,-]{3,60}+[♪♫ ]*+")
_SOUND = re.compile(
    r"[A-Z]{2}(?:ING|[^S\W]S)\b|\b(?:MUSIC|LAUGHTER|APPLAUSE|CHATTER|GUN\w+|THUNDER|EXPLOSION|SILENCE)\b"
)
_LONGEST_REPEAT = 400
_FRAMES, _SHORT_SPEECH = 0.4, 20  # seconds that are too few to say anything in; characters
_SAME_SHOWING = 0.15  # seconds between two cues that a viewer sees as one


def without_noise(cues: list[Cue], reading: Reading) -> list[Cue]:
    cues = _without_copies(_without_repeats(cues, reading), reading)
    return _without_sounds(_without_credits(cues, reading), reading)


def _without_repeats(cues: list[Cue], reading: Reading) -> list[Cue]:
    """Remove the overlap in rolling captions, which repeat the end of each cue at the start of the next."""
    overlaps = [_overlap(before.text, cue.text) for before, cue in pairwise(cues)]
    repeats = sum(map(bool, overlaps))
    if repeats < max(2, 0.3 * len(overlaps)):
        return cues
    reading.skipped["repeated captions"] += repeats
    for cue, overlap in zip(cues[1:], overlaps, strict=True):
        cue.text = cue.text[overlap:].lstrip()
    return [cue for cue in cues if cue.text]


def _overlap(before: str, text: str) -> int:
    """Return the length of the longest run of whole words that ends `before` and starts `text`."""
    ending = before[-_LONGEST_REPEAT:].replace("\n", " ") + " "
    opening = text[: _LONGEST_REPEAT + 1].replace("\n", " ") + " "
    while not opening.startswith(ending):
        ending = ending.partition(" ")[2]
    return len(ending)


def _without_copies(cues: list[Cue], reading: Reading) -> list[Cue]:
    """Keep one of the cues that show the same words without a break: an outline, a shadow, or a moving sign."""
    showings: dict[tuple[str, str | None], tuple[float, float]] = {}
    kept = []
    for cue in cues:
        start, end = showings.get((cue.text, cue.speaker), (-1, -1))
        is_said_again = (
            cue.start >= end and cue.end - cue.start > _FRAMES and len(cue.text) < _SHORT_SPEECH
        )  # "No." "No."
        if start <= cue.start <= end + _SAME_SHOWING and not is_said_again:
            reading.skipped["repeated captions"] += 1
            showings[cue.text, cue.speaker] = start, max(end, cue.end)
        else:
            showings[cue.text, cue.speaker] = cue.start, cue.end
            kept.append(cue)
    return kept


def _without_credits(cues: list[Cue], reading: Reading) -> list[Cue]:
    """Drop credits and adverts. Far from the ends the same words may be speech, so there a cue must stand out more."""

    def is_credit(place: int, text: str) -> bool:
        if not _CREDITS_AT_EACH_END <= place < len(cues) - _CREDITS_AT_EACH_END:
            return bool(_ADVERT.search(text) or _CREDIT.search(text))
        return (
            text[0].isupper()
            and text[-1] not in ".!?,"
            and is_punctuated
            and bool(_ADVERT.search(text) or _CREDIT.match(text))
        )

    is_punctuated = sum(cue.text[-1] in ".!?" for cue in cues[:200]) > len(cues[:200]) / 3
    kept = [cue for place, cue in enumerate(cues) if not is_credit(place, cue.text)]
    if len(kept) < len(cues):
        reading.skipped["subtitlers' credits"] += len(cues) - len(kept)
    return kept


def _without_sounds(cues: list[Cue], reading: Reading) -> list[Cue]:
    """Drop sounds between asterisks, and in capitals with no stop where speech has small letters."""
    has_small_letters = sum(not cue.text.isupper() for cue in cues[:200]) > len(cues[:200]) / 2
    for cue in cues:
        text = _STARRED.sub(_unless_stressed, cue.text) if "*" in cue.text else cue.text
        if has_small_letters and _SOUND.search(text):
            is_shouted = text.isupper() and is_finished(text)
            parts = [text] if is_shouted or _is_sound(text.replace("\n", " ")) else text.split("\n")
            text = "\n".join(part for part in parts if not _is_sound(part.replace("\n", " ")))
        if text != cue.text:
            reading.skipped["sound cues"] += 1
            cue.text = text.strip()
    return [cue for cue in cues if cue.text]


def _is_sound(text: str) -> bool:
    return bool(_IN_CAPITALS.fullmatch(text) and _SOUND.search(text)) and not is_personal(text)


def _unless_stressed(starred: re.Match[str]) -> str:
    """Keep a word that is starred in mid-sentence, for stress."""
    before = starred.string[: starred.start()].rstrip(" ")
    return starred[0].strip("*") if before[-1:].isalpha() else ""
