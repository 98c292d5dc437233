"""Finds slurs, as opposed to swearing. The list is English, and model-labelled."""

import codecs
import re

MASK = "▒▒▒"
# ROT13, so that nobody has to read them in passing. Words with a common innocent sense are left out.
_STEMS = codecs.decode(
    "(?:fnaq)?a[v1!]tt+(?:[r3]e|[n4]|nu|hu|yrg)|s[n4]tt+[b0v]g(?:el|l)?|snt|snttl|qlxr|genaal|genaavr|furznyr|"
    "xvxr|lvq|urro|fcvp|fcvpx|jrgonpx|ornare|puvax|puvaxl|tbbx|wnc|mvccreurnq|cnxv|enturnq|gbjryurnq|"
    "pnzry wbpxrl|pbba|qnexvr|qnexl|wvtnobb|cbepu zbaxrl|whatyr ohaal|cvpxnavaal|tbyyvjbt|jbt|jbc|qntb|"
    "cbynpx|erqfxva|vawha|fdhnj|tlccb|cvxrl|ergneq(?:rq)?|zbatbybvq|cbbsgre",
    "rot13",
)
_SLUR = re.compile(rf"(?<![^\W_])(?:{_STEMS})[sz]?(?![^\W_])", re.IGNORECASE)


def has_slur(text: str) -> bool:
    return _SLUR.search(text) is not None


def mask_slurs(text: str) -> str:
    return _SLUR.sub(MASK, text)
