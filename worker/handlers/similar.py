"""The job behind `!similar`."""

import re
from itertools import islice

from core.errors import Refusal
from core.jobs.similar import Nearest, Neighbours, Similar
from core.text.censor import Censor
from core.text.plain import plain
from core.text.tokens import WORD, tokenize, traits, words_of
from core.tools.neighbours import Found, Neighbourhood
from core.tools.spelling import Speller
from core.tools.vectors import Vectors, unit
from core.tools.vocabulary import NO_FAMILY
from core.tools.words import is_emoji, showable
from worker.corpus.loaded_voice import LoadedVoice, with_loaded_voice
from worker.corpus.tool_inputs import vectors_of

_SIGN = re.compile(r"\s*\+\s*|\s*−\s*|(?:^|\s)[-–—]\s*")  # a hyphen inside a word is no minus
_MOST_WORDS = 6
_LISTED = 10
_MAPPED = 24  # neighbours in all; more would not be legible on a phone
_LONGEST = 30  # characters of a neighbour, so that the reply fits in a message


@with_loaded_voice
def similar(job: Similar, loaded: LoadedVoice) -> Neighbours:
    censor, model = job.origin.censor, loaded.index
    tokens, terms = _tokens(loaded.words, censor), _terms(loaded.words, censor)
    counted, vectors = vectors_of(loaded)
    around = loaded.cached(
        ("neighbourhood", loaded.speaker), lambda: Neighbourhood(model, loaded.speaker, counted.vocabulary)
    )
    most = min(18, _MAPPED // len(tokens)) if job.draw else _LISTED
    known = {word: family for word in tokens if (family := around.family_of(word)) != NO_FAMILY}
    if terms and len(known) == len(tokens):
        return _sum(job, terms, around, vectors)
    if terms:  # a sum needs all its words, so report only those that are lacking
        tokens, known = [word for word in tokens if word not in known], {}
    nearest = dict(zip(known, around.nearest(list(known.values()), vectors), strict=True))
    rows, groups = [], []
    for word in tokens:
        if word in known:
            family = known[word]
            found = list(islice((one for one in nearest[word] if _shown(one[0], word, censor)), most))
            rows.append(Nearest(word, int(counted.vocabulary.uses[family]), [other for other, _ in found]))
            groups += [[(word, family), *found]] if found else []
        elif uses := model.frequency(word):
            rows.append(Nearest(word, uses, []))
        else:
            spellings = loaded.cached("speller", lambda: Speller(model)).near(word)
            rows.append(Nearest(word, 0, [other for other in spellings if _shown(other, word, censor)]))
    first = "" if job.voice or not job.text else job.text.split()[0]
    no_voice = first == tokens[0] and not rows[0].uses and len(rows) > 1
    # Whoever types "king queen" may not know that there is a speaker called King.
    taken = first.islower() and first not in tokens and loaded.speaker is not None and model.frequency(first)
    return Neighbours(
        rows=rows,
        meant=loaded.resolver.spelled_like(tokens[0]) if no_voice else None,
        taken=first if taken else None,
        picture=_map(groups, vectors) if job.draw and groups else b"",
    )


def _terms(text: str, censor: Censor) -> list[tuple[int, str]]:
    """Return each word of a sum with its sign, or nothing if the text has no sign between words."""
    parts, signs = _SIGN.split(text), ["+", *_SIGN.findall(text)]
    terms = [
        (1 if "+" in sign else -1, part) for sign, part in zip(signs, parts, strict=True) if any(map(str.isalnum, part))
    ]
    if len(terms) < 2:
        return []
    if any(len(_tokens(part, censor)) > 1 for _, part in terms) or len(terms) > _MOST_WORDS:
        raise Refusal(
            f"A sum has up to {_MOST_WORDS} words, with + or - between each two. Try: !similar king - man + woman"
        )
    return [(sign, _tokens(part, censor)[0]) for sign, part in terms]


def _sum(job: Similar, terms: list[tuple[int, str]], around: Neighbourhood, vectors: Vectors) -> Neighbours:
    signs, families = [sign for sign, _ in terms], [around.family_of(word) for _, word in terms]
    nearest = around.nearest_to_sum(families, signs, vectors)
    found = list(islice((one for one in nearest if _shown(one[0], "", job.origin.censor)), _LISTED))
    written = " ".join(f"{'+' if sign > 0 else '-'} {word}" for sign, word in terms).removeprefix("+ ")
    groups = [found, *([(word, family)] for (_, word), family in zip(terms, families, strict=True))]
    return Neighbours(
        rows=[Nearest(written, int(around.vocabulary.uses[families].min()), [word for word, _ in found])],
        picture=_map(groups, vectors) if job.draw and found else b"",
    )


def _tokens(text: str, censor: Censor) -> list[str]:
    text = " ".join(plain(text).split())
    if censor.objects(text):
        raise Refusal("That is blocked here. Try another word.")
    typed = [token.strip() for token in tokenize(text) if traits(token) & WORD or is_emoji(token)]
    tokens = list(dict(zip(words_of(typed), typed, strict=True)).values())
    if not tokens:
        raise Refusal("Give me a word to look for. Try: !similar night")
    if len(tokens) > _MOST_WORDS:
        raise Refusal(f"Give me {_MOST_WORDS} words at most.")
    return tokens


def _shown(word: str, asked: str, censor: Censor) -> bool:
    return word != asked and len(word) <= _LONGEST and showable(word, censor)


def _map(groups: list[Found], vectors: Vectors) -> bytes:
    """Draw the word map. Each group begins with the word that was asked for. A word near several is drawn once."""
    from core.tools.pictures.word_map import Spot, draw_map  # matplotlib takes half a second to load

    spots = [Spot(group[0][0], number) for number, group in enumerate(groups)]
    families = [group[0][1] for group in groups]
    for number, group in enumerate(groups):
        for word, family in group:
            if family not in families:
                spots.append(Spot(word, number))
                families.append(family)
    return draw_map(spots, unit(vectors[families]))
