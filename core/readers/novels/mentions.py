"""Finds where a novel refers to someone: in a speech tag, in narration, or as the one who is spoken to."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import regex

from core.text.names import FEMALE_TITLES, MALE_TITLES, is_title
from core.text.sentences import is_finished, split_sentences

type Gender = Literal["male", "female"] | None

NARRATOR = "I"


class Mention(NamedTuple):
    kind: Literal["name", "description", "pronoun"]
    text: str  # "Mr. Holmes", NARRATOR, "the old man" or "he"
    gender: Gender = None


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_FIRST_PERSON = _words("i je ich yo io eu я")
_PRONOUNS: dict[str, Gender] = {
    **dict.fromkeys(_words("he il er él lui ele он"), "male"),
    **dict.fromkeys(_words("she elle sie ella lei ela она"), "female"),
}
_MEN = MALE_TITLES | _words("man gentleman boy lad fellow husband son youth nephew")
_WOMEN = FEMALE_TITLES | _words("woman girl wife daughter ladyship niece maid matron widow hostess landlady")
_VERBS = _words(
    """
    said says asked asks replied replies answered cried exclaimed whispered shouted muttered murmured added continued
    remarked observed returned rejoined retorted inquired enquired demanded repeated began resumed interrupted
    interposed called declared explained protested insisted suggested agreed admitted announced told thought went
    snapped growled sighed screamed yelled roared gasped stammered pleaded urged responded pursued echoed put broke
    dit dis fit reprit répondit demanda sagte fragte rief antwortete dijo preguntó respondió disse chiese rispose
    """
)
_FEWEST_OWN_WORDS = 4  # besides its subject and verb, for a tag to be worth keeping as narration
_LONGEST_MANNER = 60  # characters between "said" and the speech
_ARTICLES = "the|another|an|a|his|her|my|our|their|le|la|der|die|das|el|il|o"
_SHORT_TITLE = r"(?:Mrs?|Ms|Dr|St|Mme|Mlle|M|Prof|Capt|Col|Lt|Sgt|Rev|Sra?)\."
_WORD = r"(?:(?:[OD]|d|Mc)['’]?)?\p{Lu}\p{Ll}[\p{L}]*+(?:-\p{L}++)*+"
_PARTICLE = r"(?:de|van|von|of|la|du|\p{Lu}\.) "
_NAME = rf"(?:{_SHORT_TITLE} ?)?{_WORD}(?: (?:{_PARTICLE})?(?!{_SHORT_TITLE}){_WORD}){{0,3}}"
_NOT_IN_A_DESCRIPTION = (
    r"(?:in|to|with|at|as|and|who|after|on|of|from|for|by|again|when|but|that|once|\w{3,}ly|\w{3,}ing|was|had)\b"
)
_NOUN = rf"(?!{_NOT_IN_A_DESCRIPTION})\p{{Ll}}[\p{{L}}-]*+"


def _subject(repeat: str) -> str:
    """Return the pattern for a pronoun, a name or a description. `repeat` says how many words a description takes."""
    return (
        rf"(?:(?P<pronoun>(?i:{'|'.join([*_FIRST_PERSON, *_PRONOUNS])}))\b(?!['’]| \p{{Lu}})"
        r"|(?:(?i:the|le|la|der|die|das|el|il) |(?i:l['’]))?(?:(?:poor|old|young|little|good) )?"
        rf"(?!The [^\p{{Lu}}])(?P<name>(?>{_NAME}))(?!['’]s\b)"
        rf"|(?P<description>(?:(?i:{_ARTICLES})|(?:the )?(?:{_NAME}|\p{{Ll}}++)['’]s)(?: {_NOUN}){repeat}(?!['’])))"
    )


_SUBJECT = _subject("{1,3}?")
_ADVERB = r"(?:(?:\w{3,}ly|then|now|only|again|had|would|also) )?"
_INVERTED = regex.compile(
    r"(?:(?:lui|le|me|se) |s['’])?(?P<verb>\p{Ll}++)(?: (?:in|on|out|up|back)(?= \p{Lu}| the| s?he))?(?: |-t-|-)"
    + _subject("{1,3}")
)
_DIRECT = regex.compile(_SUBJECT + rf" {_ADVERB}(?P<verb>\p{{Ll}}{{2,}}+)")
_OPENING = regex.compile(
    r"(?:(?:But|And|Then|So|Here|Now|Presently|Suddenly|At (?:last|length|this)|\w{3,}ly|As|When|While),? )?"
    + _SUBJECT.replace(r"(?!['’]s\b)", "")  # "Ann's eyes shone" is about Ann
)
_SPEECH_VERB = re.compile(rf"\b(?:{'|'.join(sorted(_VERBS - {'put', 'broke', 'told'}))}|saying|adding|spoke)\b")
_ENDS_WITH_SUBJECT = regex.compile(rf"(?<![\w.] ?(?<=\w|r\. |s\. )|\b(?:to|of|at|with) ){_SUBJECT} {_ADVERB}$")
_SHARES_SUBJECT = re.compile(r"(?:\band|\bbut|\bthen|,)(?: \w+ly| then)?$")
_NEW_SUBJECT = re.compile(r"\b(?:and|but|when|while|till|until),? (?:[A-Z]|the |s?he\b)|\bwho\b")
_REPORTS = re.compile(r" (?:that|to (?:the|see)|of|\w+ that|nothing|no|(?:him|her|it) )")  # "Ann replied that..."
_NAME_AND_VERB = regex.compile(
    rf"(?<=[\p{{Ll}},;] )(?<!\b(?:to|of|at|with|for|by|on|that|which|if|as) )((?>{_NAME}))"
    r" (?:\w{2,}ed|had|was|went|came|sat|stood|took|rose|gave|shook|drew|made|began|spoke|burst)\b"
)
_NAMES = regex.compile(_NAME)
_ADDRESSED = regex.compile(
    rf"(?:^|[,.!?;—] ?|(?<=\b(?:[Oo]h|[Dd]ear|[Dd]earest|[Yy]ou)) )(?<!\b(?:Mrs?|Dr|St)\. )"
    rf"(?:(?:[Mm]y )?(?:[Dd]ear(?:est)?|poor|good) )?({_NAME})(?=[,!?;—]|--|(?<=, .{{2,40}})(?:\.|$))"
)
_COURTESY = re.compile(
    r"(?:, |[Dd]ear )(?i:(sir|papa|father|uncle|my lord|old (?:man|chap|boy))"
    r"|ma'am|madam|mam?ma|mother|aunt|miss)(?=[,.!?;])"
)
_GENDERED = re.compile(
    r"\b(?:([Hh](?:e|is|imself))|[Ss]he|[Hh]erself"
    r"|(?<!to |at |of )(?<!with )[Hh]er(?= [a-z]{4})|(?<=[a-z,] )([A-Z])\w+)\b"
)


def tag_after(narration: str, is_attached: bool) -> tuple[Mention, int] | None:
    """Return who a tag such as "said Holmes" names, and the tag's length.

    If the speech before it `is_attached`, by a comma, any verb will do: "Holmes smiled".
    """
    is_attached = is_attached or narration[0].islower()
    direct, inverted = _DIRECT.match(narration), _INVERTED.match(narration)
    if inverted and (inverted["verb"] in _VERBS or (not direct and inverted["verb"] not in ("and", "but", "as"))):
        is_verb = inverted["verb"] in _VERBS or not inverted["verb"].isascii() or len(inverted["verb"]) > 4
        return (_mention(inverted), inverted.end()) if is_verb else None
    if direct and (is_attached or (direct["verb"] in _VERBS and not _REPORTS.match(narration, direct.end()))):
        return _mention(direct), direct.end()
    return None


def tag_before(sentence: str) -> Mention | None:
    """Return who speaks in a sentence that leads up to a speech, such as "Holmes turned to me and said,"."""
    *_, verb = None, *_SPEECH_VERB.finditer(sentence)
    if not verb or len(sentence) - verb.end() > _LONGEST_MANNER:
        return None
    if subject := _ENDS_WITH_SUBJECT.search(sentence, max(0, verb.start() - 60), verb.start()):
        return _mention(subject)
    # In "Ann turned to Bob and said", the subject is far back. A later clause may have another.
    clause = sentence[: verb.start()].rpartition(";")[2].strip()
    return subject_of(clause) if _SHARES_SUBJECT.search(clause[-30:]) and not _NEW_SUBJECT.search(clause, 12) else None


def as_sentence(narration: str) -> str:
    """Make narration stand without its speech: "said Ann, rising," gives "Ann said, rising". A bare tag is dropped."""
    text = narration.strip(" ,;:—–-")
    if (tag := _INVERTED.match(text)) and tag["verb"] in _VERBS and text[tag.end("verb")] == " ":
        subject, rest = text[tag.end("verb") + 1 : tag.end()], text[tag.end() :]
        if rest.startswith(", who "):
            return as_sentence(f"{subject[0].upper()}{subject[1:]} {rest.removeprefix(', who ')}")
        text = f"{subject} {tag['verb']}{rest}"
    if (tag := _DIRECT.match(text)) and (tag["verb"] in _VERBS or not narration[0].isupper()):
        first = next(split_sentences(text))
        if len(first[tag.end() :].split()) < _FEWEST_OWN_WORDS:
            text = text[len(first) :].strip()
    return text and text[0].upper() + text[1:] + ("" if is_finished(text) else ".")


def subject_of(sentence: str) -> Mention | None:
    """Return whoever a sentence of narration opens with."""
    return _mention(match) if (match := _OPENING.match(sentence)) else None


def subjects_of(sentence: str) -> Iterator[Mention]:
    """Yield the sentence's possible subjects, the likeliest last: a name before a verb, then its opening words."""
    if match := _NAME_AND_VERB.search(sentence, 1):
        yield Mention("name", match[1], gender_of(match[1]))
    if subject := subject_of(sentence):
        yield subject


def names_in(text: str) -> Iterator[tuple[str, int, int]]:
    """Yield each run of capitalised words, which may or may not be a name, with its span."""
    return ((match[0], *match.span()) for match in _NAMES.finditer(text))


def addressed_in(speech: str) -> list[str]:
    """Return the capitalised words that are set off as someone who is spoken to is."""
    return _ADDRESSED.findall(speech)


def gender_addressed(speech: str) -> Gender:
    """Return the listener's gender, if the speech calls them "sir", "madam" or the like."""
    match = _COURTESY.search(speech)
    return match and ("male" if match[1] else "female")


def next_gender(text: str, start: int) -> Gender:
    """Return the gender of the first pronoun soon after `start`, unless another name comes first."""
    match = _GENDERED.search(text, start, start + 80)
    return None if not match or match[2] else "male" if match[1] else "female"


def gender_of(words: str) -> Gender:
    """Return the gender that a name's title or a description's noun gives."""
    first, *_, last = (words.lower().replace(".", " ").split() * 2) or ["", ""]
    word = first if is_title(first) and first != "the" else last
    return "male" if word in _MEN else "female" if word in _WOMEN else None


def _mention(match: regex.Match[str]) -> Mention:
    if pronoun := (match["pronoun"] or "").lower():
        return (
            Mention("name", NARRATOR) if pronoun in _FIRST_PERSON else Mention("pronoun", pronoun, _PRONOUNS[pronoun])
        )
    if name := match["name"]:
        name = name.removeprefix("The ")
        return Mention("name", name, gender_of(name))
    return Mention("description", match["description"].lower(), gender_of(match["description"]))
