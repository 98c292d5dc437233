"""Tidies a pretrained model's completions into lines, and gives each a cost.

It needs only their text, so it is the same for every model. Its word patterns are English.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from core.engines.api import Candidate, Request
from core.engines.transformer.backend import Completion, Prompt
from core.engines.transformer.diction import Diction, commonness, phrases_in, spelled_in
from core.engines.transformer.prompt import asks_open_question, asks_to_recall
from core.index.tokenized import word_count
from core.text.content import is_sexual
from core.text.sentences import is_finished, split_sentences

_ASSISTANT = re.compile(
    r"""\b(?:
      an?\ AI\b | AI\ (?:assistant|model) | artificial\ intelligence | language\ model | chat\ ?bot | SmolLM
    | Hugging\ ?Face | (?:virtual|digital|helpful|text-based)\ (?:assistant|entity|being) | role-?play | the\ user\b
    | (?:in|a|fictional)\ character\b | (?:can|may)\ I\ (?:help|assist) | feel\ free\ to | let\ me\ know\ if
    | (?:can't|cannot|able\ to|(?:here|happy|glad)\ to)\ (?:assist|provide|help) | it's\ important\ to
    | don't\ have\ (?:personal|the\ ability|access|a\ physical) | I'm\ sorry(?:\ for\ (?:the|any)|,\ but)
    | I\ apologi[sz]e | funny\ style | short\ (?:remark|sentence) | word\ or\ two | new\ (?:conversation|subject)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_DODGE = re.compile(r"\b(?:(?:n't|not) (?:really )?(?:know|remember|care|sure)|no idea|dunno|question|it depends)\b")
_DENIAL = re.compile(r"n't\b|\b(?:not|never|no)\b")
_VAGUE = re.compile(r"\b(?:(?:one|place|kind|part)s? (?:that|where|with|who)|(?:some|any)(?:thing|where|one)|whatever)")
_ACTION = re.compile(r"\*[^*]* [^*]*\*|\*\w+s\*|\([^()]*\)|\[[^][]*\]")
_ADDRESS = re.compile(r", (\w+)[,.!?]")
_CONTENT_WORD = 5.3  # on the Zipf scale; a commoner word says little

# The terms of a line's cost. Their unit is that of `core.index.costs`.
_TELLING = -22.0  # times the mean telling score of its words
_NEW_WORD = -0.8  # for each of up to three content words that neither the examples nor the question had
_ON_SUBJECT = -2.0  # it has a word of a scene's subject
_RECALLED = -5.0  # asked to, it gives the member back a word of their own
_UNASKED_NAME = 3.0
_RECITED = 3.0  # it shares four words in a row with an example, or three with a line of the conversation
_CATCHPHRASE, _CATCHPHRASE_EVERY = 5.0, 11  # free in one reply of so many: the model would use one in every other
_DODGES, _UNFINISHED, _ASKS_BACK = 2.0, 0.5, 0.8
# These apply to an answer to an open question.
_AGREED = -1.2  # for each of up to two other candidates that name the same thing
_DENIES, _IS_VAGUE = 1.8, 2.0


class Ranking:
    def __init__(self, name: str, diction: Diction, request: Request, prompt: Prompt) -> None:
        self._name, self._diction, self._request, self._opening = name, diction, request, prompt.opening
        typed = [line.text for line in request.history if not line.speaker]
        self._names = set(diction.words_in(" ".join([*typed, request.subject, request.prompt])))
        self._subject = {word[:5] for word in _content(spelled_in(request.subject))}  # cut short, to match any ending
        self._heard = set(spelled_in(prompt.turns[-1]))
        self._shown = set(spelled_in(" ".join(prompt.examples)))
        self._phrases = phrases_in([*prompt.examples, *prompt.turns[:-1]], 4)
        self._phrases |= phrases_in((line.text for line in request.history if line.speaker), 3)
        self._shown_phrases = phrases_in(prompt.examples[1::2], 3)
        self._is_open = asks_open_question(request.history)
        self._told = set[str]()
        if asks_to_recall(request.history):
            self._told = _content(spelled_in(" ".join(typed[:-1]))) - set(spelled_in(typed[-1]))

    def overused(self) -> set[str]:
        """Return the content words that only the voices have brought into the conversation."""
        history = self._request.history
        spoken = _content(spelled_in(" ".join(line.text for line in history if line.speaker)))
        typed = " ".join([self._request.subject, *(line.text for line in history if not line.speaker)])
        return spoken - set(spelled_in(typed))

    def candidates(self, completions: Sequence[Completion]) -> list[Candidate]:
        lines = {text: one.finished for one in completions if (text := self._line(one))}
        named = Counter(word for text in lines for word in _content(spelled_in(text)) - self._heard)
        return [Candidate(text, self._cost(text, named) + _UNFINISHED * (not ended)) for text, ended in lines.items()]

    def _line(self, completion: Completion) -> str:
        """Return a completion's whole sentences, or "" if it has none, or is not fit to say."""
        text = (self._opening + completion.text).strip().partition("\n")[0]
        text = " ".join(_ACTION.sub(" ", text).replace("*", "").split())
        text = re.sub(rf"^{re.escape(self._name)}(?: says)?: ", "", text)
        text = text.replace('"', "") if text.startswith('"') or text.count('"') % 2 else text
        sentences = list(split_sentences(text))[: None if completion.finished or is_finished(text) else -1]
        while (most := self._request.style.words) and word_count(" ".join(sentences)) > most:
            sentences.pop()
        text = " ".join(sentences)
        lacks_topic = self._request.style.about and self._request.prompt.casefold() not in text.casefold()
        # A model invents freely, and nothing tells it which characters, or members, are children.
        is_unsafe = self._request.censor.content != "raw" and is_sexual(text)
        return "" if lacks_topic or is_unsafe or _ASSISTANT.search(completion.text.replace("’", "'")) else text

    def _cost(self, text: str, named: Counter[str]) -> float:
        words, numbers, lower = spelled_in(text), set(self._diction.words_in(text)), text.lower().replace("’", "'")
        new = _content(words) - self._heard
        cost = (
            _TELLING * float(self._diction.telling[list(numbers)].sum()) / (len(words) + 4)
            + _NEW_WORD * min(3, len(new - self._shown))
            + _ON_SUBJECT * any(word[:5] in self._subject for word in words)
            + _RECALLED * bool(self._told.intersection(words)) * (1 + ("you" in lower)) / 2
            + _UNASKED_NAME * bool(self._diction.is_name[list(numbers - self._names)].any())
            + _RECITED * bool(self._phrases & (phrases_in([text], 3) | phrases_in([text], 4)))
            + _CATCHPHRASE * self._has_catchphrase(text)
            + _DODGES * bool(_DODGE.search(lower))
            + _ASKS_BACK * text.endswith("?")
        )
        if self._is_open:
            cost += _AGREED * min(2, max((named[word] - 1 for word in new - self._shown), default=0))
            cost += _DENIES * bool(_DENIAL.search(lower)) + _IS_VAGUE * bool(_VAGUE.search(lower))
        return cost

    def _has_catchphrase(self, text: str) -> bool:
        """Whether a line has a telling phrase or form of address, unless this reply may have one."""
        phrases = [*(phrases_in([text], 3) & self._shown_phrases), *zip(_ADDRESS.findall(text))]
        return bool(self._request.seed % _CATCHPHRASE_EVERY) and any(map(self._diction.is_catchphrase, phrases))


def _content(words: Iterable[str]) -> set[str]:
    return {word for word in words if "'" not in word and commonness(word) < _CONTENT_WORD}
