"""Slack's text, in both directions.

Slack's mrkdwn has no way to escape `*`, `_` or `~`, so Bray never sends any. It sends rich text, in which
words are always literal and a ping takes an element that Bray never builds.
"""

import html
import re
from collections.abc import Iterator, Mapping
from typing import Any

from bot.messages import Choices, Dialect, RepliedTo

AGAIN, REMOVE, GUESS = "again", "remove", "guess"

_SCENE = "scene"  # the id of its block, since a scene has neither a name nor an "Again" button to be known by
_NAME_LENGTH = 80
_MOST_EMOJI = 100  # each is an element, and Slack bounds the size of a message's blocks
_ANGLED = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_STYLED = re.compile(r"<(bold|italic)>([^<]*)</\1>|([^<]+)")
_LINK = re.compile(r"(?<=\n)(https?://[^\s<>]+)\Z")  # the operator's link: the gate lets no other through
_SHORTCODE = re.compile(r"(?<!\d):([a-z0-9_+'-]+):(?::skin-tone-([2-6]):)?")


def _escape(text: str) -> str:
    return html.escape(text, quote=False)


def _unescape(text: str) -> str:
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


# Escaped text has no "<" of its own, so these tags cannot be forged. `content` turns them into styles.
DIALECT = Dialect(
    limit=3000,
    escape=_escape,
    bold=lambda text: f"<bold>{text}</bold>",
    small=lambda text: f"<italic>{text}</italic>",
)


def as_typed(text: str) -> tuple[str, dict[str, str]]:
    """Return the text as the person typed it, and each mention in it (such as "@U1") with its given name, or ""."""
    mentions: dict[str, str] = {}

    def unwrap(match: re.Match[str]) -> str:
        target, shown = match[1].replace("!subteam^", "@&", 1), match[2] or ""
        if target.startswith(("@", "#")):
            mentions[target] = _unescape(shown).lstrip("@")
            return f"<{target}>"
        if target in ("!here", "!channel", "!everyone"):
            return f"@{target[1:]}"
        return shown or target

    return _unescape(_ANGLED.sub(unwrap, text)), mentions


def label(name: str) -> str:
    """Make a speaker's or file's name safe to show. Slack decodes no entities there, so < and > become look-alikes."""
    name = " ".join(name.replace("<", "‹").replace(">", "›").split())
    return name if len(name) <= _NAME_LENGTH else f"{name[: _NAME_LENGTH - 11]}…{name[-10:]}"


def content(
    text: str,
    again: str | None = None,
    remove: str | None = None,
    choices: Choices | None = None,
    *,
    scene: bool = False,
) -> dict[str, Any]:
    """Return the arguments for any API call that posts or edits `text`, written in DIALECT, with its buttons."""
    words, *link = _LINK.split(text)
    runs = [(style, styled or plain) for style, styled, plain in _STYLED.findall(words)]
    elements = [element for style, run in runs for element in _elements(_unescape(run), style)]
    elements += [{"type": "link", "url": url} for url in link if url]
    mark = {"block_id": _SCENE} if scene else {}
    blocks = [{"type": "rich_text", **mark, "elements": [{"type": "rich_text_section", "elements": elements}]}]
    guesses = enumerate(choices.buttons.items() if choices else ())
    buttons = [_button(f"{GUESS}{number}", value, label(name)) for number, (value, name) in guesses]
    buttons += [_button(action, value, action.title()) for action, value in ((AGAIN, again), (REMOVE, remove)) if value]
    if buttons:
        blocks.append({"type": "actions", "elements": buttons})
    return {
        "text": "".join(run for _, run in runs).rstrip(),  # for notifications and screen readers
        "blocks": blocks,
        "mrkdwn": False,
        "parse": "none",
        "unfurl_links": False,
        "unfurl_media": False,
    }


def button_value(message: Mapping[str, Any], action: str) -> str | None:
    return next((part["value"] for part in _parts(message) if part.get("action_id") == action), None)


def line_in(message: Mapping[str, Any]) -> RepliedTo:
    """Read back a post that `content` made. Its label is bold, and its note italic."""
    texts = {"": "", "bold": "", "italic": ""}
    for part in _parts(message):
        style = next((style for style in texts if part.get("style", {}).get(style)), "")
        if part["type"] in ("text", "emoji"):
            texts[style] += part.get("text") or f":{part['name']}:"
    voice = texts["bold"].removesuffix(":") or message.get("username")
    is_scene = any(part.get("block_id") == _SCENE for part in _parts(message))
    return RepliedTo(
        texts[""].replace("\u200b", "").strip(), voice, button_value(message, AGAIN), own=True, scene=is_scene
    )


def _parts(holder: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    for part in holder.get("blocks") or holder.get("elements") or ():
        yield part
        yield from _parts(part)


def _button(action: str, value: str, words: str) -> dict[str, Any]:
    caption = {"type": "plain_text", "text": words}
    return {"type": "button", "action_id": action, "value": value, "text": caption}


def _elements(text: str, style: str) -> Iterator[dict[str, Any]]:
    styling = {"style": {style: True}} if style else {}
    parts = [*_SHORTCODE.split(text, _MOST_EMOJI), None, None]
    for words, emoji, tone in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        if words:
            yield {"type": "text", "text": words, **styling}
        if emoji:
            yield {"type": "emoji", "name": emoji, **({"skin_tone": int(tone)} if tone else {})}
