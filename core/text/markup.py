"""Removes what a model must not learn from a line: raw mentions, links, and real people's contact details."""

import html
import re
from collections import Counter

from core.text.domains import REST_OF_LINK, may_hold_domain, without_domains

_MENTION = re.compile(
    r"<(?P<kind>@&|@!?|#|!subteam\^|!date\^|!(?=channel|here|everyone)|t:(?=-?\d))"
    r"(?P<id>[\w^:{} -]{1,80}+)(?:\|@?(?P<label>[^<>]{0,80}+))?>"
)
_UNNAMED = {"@": "someone", "@!": "someone", "@&": "team", "!subteam^": "team", "!": "everyone"}
SPECIAL_TOKEN = re.compile(r"<\|\w{1,30}+\|>|__eo[ut]__")  # a language model's or a data set's: <|endoftext|>
_SPANS = {
    mark * 2: re.compile(rf"(?<![\w{mark}])([{mark}]{{2,3}}+)(?!\s)([^{mark}]{{1,500}}+)(?<!\s)\1(?![\w{mark}])")
    for mark in "*~|"
}
_ENTITY = re.compile(r"&(?:amp;(?=#?\w{1,32};))?(#?\w{1,32};)")
_COMMAND = re.compile(r"<(/[\w -]{1,100}+):\d+>")

_ADDRESS = r"(?:(?:https?|ftps?|file|ssh|git|steam)://|www\.(?=\w)|discord\.gg/|mailto:)"
_LINK = re.compile(
    rf"<{_ADDRESS}[^\s<>|]*+(?:\|(?P<slack>[^<>]*+))?>"
    rf"|!?\[(?P<markdown>[^\[\]]*+)\]\(<?{_ADDRESS}[^\s()]*+\)"
    rf"|\({_ADDRESS}[^\s()]*+\)"
    rf"|(?<![a-z]){_ADDRESS}{REST_OF_LINK}",
    re.IGNORECASE,
)

_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++", re.ASCII)
_DIGITS = re.compile(r"\d[\d ().\-/‑–]{5}")
_PHONE = re.compile(
    r"(?<![a-zA-Z\d_$€£+])(?<!\d[.,:])(?:\+ ?)?\(?\d(?:(?:[ .\-/‑–]|\) ?| ?\(| - )?\d){6,40}+"
    r"(?![a-wyzA-Z>%]|:\d)"  # neither part of a word, a custom emoji or a time; "x" opens an extension
)
_OTHER_NUMBER = re.compile(
    r"\(?(?:(?:19|20)\d\d(?:[-/.]\d\d?){2}|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d"  # dates
    r"|(?:1[5-9]|20)\d\d(?:(?:[-–/ ]| - )(?:1[5-9]|20)\d\d)+"  # years
    r"|\d{1,3}(?:\.\d{1,3}){3}"  # network addresses
    r"|[1-9]\d?(?:\.\d\d?){2}-\d{1,3}"  # versions
    r"|[1-9]\d{0,2}(?:[ .]\d{3})?[ .]000|\d{1,2}\.\d+|[1-9]\d{0,2}0{5,})"  # amounts
)


def unescaped(text: str) -> str:
    """Decode HTML entities, even those escaped twice. One without its semicolon, as in "&copy=1", is left."""
    return _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text) if "&" in text else text


def without_spans(text: str) -> str:
    """Remove the marks of bold, struck-out and hidden text. A generated line would take one mark and not its pair."""
    for mark, span in _SPANS.items():
        if mark in text:
            text = span.sub(r"\2", text)
    return text


def without_mentions(text: str) -> str:
    """Turn Discord's and Slack's mention markup into words, and drop special tokens. Custom emoji stay."""
    if "<" not in text:
        return text
    return _COMMAND.sub(r"\1", _MENTION.sub(_mention_words, SPECIAL_TOKEN.sub(" ", text)))


def without_links(text: str, skipped: Counter[str], *, keep_names: bool = False) -> str:
    """Drop links, keeping the label of any that has one. `keep_names` is as for `without_domains`."""
    while True:  # removing a link may join the text around it into another
        count = 0
        if "/" in text or "ww." in text or "WW." in text or "mailto:" in text:
            text, count = _LINK.subn(r"\g<slack>\g<markdown>", text)
        if count:
            skipped["links"] += count
        elif may_hold_domain(text) and (rest := without_domains(text, skipped, keep_names=keep_names)) != text:
            text = rest
        else:
            return text


def without_contacts(text: str, skipped: Counter[str]) -> str:
    """Drop e-mail addresses and phone numbers."""

    def unless_other_number(match: re.Match[str]) -> str:
        if _OTHER_NUMBER.fullmatch(match[0]):
            return match[0]
        skipped["phone numbers"] += 1
        return ""

    if "@" in text:
        text, count = _EMAIL.subn("", text)
        if count:
            skipped["e-mail addresses"] += count
    return _PHONE.sub(unless_other_number, text) if _DIGITS.search(text) else text


def _mention_words(match: re.Match[str]) -> str:
    kind, label = match["kind"], match["label"]
    if kind == "#":
        return f"#{label or 'channel'}"
    return label or _UNNAMED.get(kind, "")
