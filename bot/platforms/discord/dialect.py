"""Discord's markdown, and how to switch it off."""

import re

from bot.messages import Dialect

_ZERO_WIDTH_SPACE = "\u200b"

_SPECIAL = re.compile(
    r"""
      (?P<emoji> <a?:\w{2,32}:\d+> | \*\ufe0f?\u20e3 )
    | (?P<tag> <(?=[@\#/]|\w+:) | @(?=everyone|here) )  # mention, command, time stamp
    | ^[^\S\n]* (?: > | -(?=\s|\#) | \+(?=\s) | \#(?=\#*\s) )  # quote, bullet, small print, heading
    | ^[^\S\n]* \d+ [.)](?=\s)  # numbered list
    | [\\*_~|`\[]
    """,
    re.VERBOSE | re.MULTILINE,
)
_MARKUP = re.compile(
    r"""
      \\(?P<escaped> [^\w\s] | _ )
    | (?P<mark> \*{1,3} | __ | ~~ | \|\| | ` ) (?=\w) (?P<marked> .{1,500}? ) (?<![\s\\]) (?P=mark)
    | \u200b
    """,
    re.VERBOSE,
)
_POST = re.compile(r"(?:\*\*(?P<label>[^\n]+?):\*\*\s)?(?P<body>.*?)(?:\n-\# [^\n]*)*", re.DOTALL)


def _defuse(match: re.Match[str]) -> str:
    if match["emoji"]:
        return match[0]
    if match["tag"]:
        # A backslash would change how a mention looks, but not whom it notifies.
        return match[0] + _ZERO_WIDTH_SPACE
    return f"{match[0][:-1]}\\{match[0][-1]}"


def _escape(text: str) -> str:
    return _SPECIAL.sub(_defuse, text)


def displayed(content: str) -> str:
    """Return a message's text as it is displayed, without escapes or emphasis marks."""
    return _MARKUP.sub(lambda match: match["escaped"] or displayed(match["marked"] or ""), content)


def split_post(content: str) -> tuple[str | None, str]:
    """Return the voice label, if any, and the body of one of Bray's posts."""
    match = _POST.fullmatch(content)
    assert match is not None
    return match["label"] and displayed(match["label"]), displayed(match["body"])


DIALECT = Dialect(limit=2000, escape=_escape, bold="**{}**".format, small="-# {}".format)
