"""Wikitext, the source of a fan wiki's page, as plain text. Dialogue in templates or tables becomes `Name: words`."""

import re
from collections.abc import Iterator
from typing import Any

from core.readers.allowance import Allowance
from core.readers.containers.slowness import spending_time
from core.readers.layout import sample

_SIGN = re.compile(
    r"'''[^'\n]{1,80}+'''|\[\[[^\[\]\n]*+\]\]|\{\{[^{}|\n]{1,60}+\||^==++[^=\n]++==++ *$|^\|-", re.MULTILINE
)
_ONLY_WIKITEXT = re.compile(r"'''[^'\n]{1,80}+'''|\{\{[^{}|\n]{1,60}+\||^\{\||\[\[Category:", re.MULTILINE)
_LINKED_FILE = re.compile(r"(?i)\s*(?:file|image|media|category|datei|fichier|archivo|kategorie|файл|[a-z]{2}):")
_UNSEEN = frozenset(("ref", "references", "gallery", "table", "noinclude", "math", "style"))
_ITALIC_ROW = re.compile(r"^[:*; ]*+''(?!')([^\[(](?:(?!'').)*+)''\.? *+$", re.MULTILINE)
_EMPHASIS = re.compile(r"'{2,5}|__[A-Z]++__")
_LIST_MARK = re.compile(r"^[:*#;]++ *+", re.MULTILINE)
_STEP_CHARS, _MOST_STEPS = 50_000, 30
_LONGEST_NAME = 40
_SECONDS_PER_CHARACTER = 0.00002  # several times what a real page needs


def is_wikitext(text: str) -> bool:
    excerpt = sample(text)
    if text.lstrip().startswith(('{"', '["', "[{", "[\n", "{\n")) or not _ONLY_WIKITEXT.search(excerpt):
        return False
    return len(_SIGN.findall(excerpt)) >= max(3, len(excerpt) / 600) and '","' not in excerpt[:1000]


def text_of(source: str, allowance: Allowance) -> str:
    import mwparserfromhell

    allowance.seconds += _SECONDS_PER_CHARACTER * len(source)
    with spending_time(allowance):
        # Quotation marks for bold and italics are often unpaired, and the parser would join rows to pair them.
        parts = _parts(_ITALIC_ROW.sub(r"(\1)", source))
        text = "".join(_plain(mwparserfromhell.parse(part, skip_style_tags=True)) for part in parts)
    return _LIST_MARK.sub("", _EMPHASIS.sub("", text))


def _parts(source: str) -> Iterator[str]:
    """Cut a long text between rows, outside templates and tables if it can. A parsed part takes 50 times its size."""
    start = 0
    while start < len(source):
        end = start
        for _ in range(_MOST_STEPS):
            end = source.find("\n", end + _STEP_CHARS, end + 2 * _STEP_CHARS) + 1 or end + 2 * _STEP_CHARS
            part = source[start:end]
            if part.count("{{") <= part.count("}}") and part.count("{|") <= part.count("\n|}"):
                break
        yield part
        start = end


def _plain(code: Any) -> str:
    return "".join(map(_node_text, code.nodes)) if code else ""


def _node_text(node: Any) -> str:
    match type(node).__name__:
        case "Text":
            return str(node)
        case "HTMLEntity":
            return str(node.normalize())
        case "Wikilink":
            return "" if _LINKED_FILE.match(str(node.title)) else _plain(node.text or node.title)
        case "ExternalLink":
            return _plain(node.title)
        case "Heading":
            return f"\n## {_plain(node.title).strip()}\n"
        case "Template":
            return _row([_plain(one.value) for one in node.params if str(one.name).isdecimal()], is_template=True)
        case "Tag":
            return _tag_text(node)
    return ""


def _tag_text(node: Any) -> str:
    tag = str(node.tag).lower()
    if tag in ("table", "tr"):  # a table's first row needs no mark of its own
        parts = node.contents.filter_tags(recursive=False)
        cells = [_plain(part.contents) for part in parts if str(part.tag) in ("td", "th")]
        return _row(cells) + "".join(_tag_text(part) for part in parts if str(part.tag) == "tr")
    if tag == "br":
        return "\n"
    return "" if tag in _UNSEEN else _plain(node.contents)


def _row(cells: list[str], *, is_template: bool = False) -> str:
    """Return a name and a speech as a transcript has them. Other templates are dropped."""
    name, words, *_ = *(" ".join(_EMPHASIS.sub("", cell).split()) for cell in cells), "", ""
    if (
        name
        and words
        and len(name) <= _LONGEST_NAME
        and (not is_template or not words[-1].isalnum() or len(words) > 40)
    ):
        return f"\n{name.rstrip(':')}: {words}\n"
    if is_template:
        return ""
    return f"\n({name or words})\n" if name or words else ""
