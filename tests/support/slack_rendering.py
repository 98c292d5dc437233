"""What Slack makes of a message: whether it is valid, how it looks, and whom it notifies."""

import re

_PING = re.compile(r"<(@[UW]\w+|!(?:here|channel|everyone|subteam\^\w+))(?:\|[^>]*)?>")
_BARE_PING = re.compile(r"(?<!\w)@(?:here|channel|everyone)\b")
_STYLE = re.compile(r"(?<!\w)([*_~`])(\S(?:.*?\S)?)\1(?!\w)")


class Rejected(Exception):
    """Answered as `{"ok": false, "error": code}`."""

    def __init__(self, code, **details):
        super().__init__(code)
        self.answer = {"ok": False, "error": code, **details}


def validate(message):
    text, blocks = message.get("text", ""), message.get("blocks", [])
    if not text and not blocks:
        raise Rejected("no_text")
    if len(text) > 4000:
        raise Rejected("msg_too_long")
    if len(message.get("username") or "") > 80:
        raise Rejected("invalid_arguments")
    if len(str(blocks)) > 13_000:
        raise Rejected("msg_blocks_too_long")
    if len(blocks) > 50 or not all(map(_is_valid, _parts(blocks))):
        raise Rejected("invalid_blocks")


def displayed(message):
    if message.get("blocks"):
        shown = (block for block in message["blocks"] if block["type"] != "actions")
        return "\n".join("".join(map(_look, _parts(block))) for block in shown)
    return _formatted(message.get("text", ""), styled=message.get("mrkdwn", True))


def pings(message):
    fields = (message.get(key) or "" for key in ("text", "username", "initial_comment", "title"))
    found = [ping for field in fields for ping in _PING.findall(field)]
    if message.get("link_names") or message.get("parse") == "full":
        found += _BARE_PING.findall(message.get("text", ""))
    for part in _parts(message.get("blocks", [])):
        if part["type"] in ("user", "usergroup", "broadcast"):
            found.append(str(part))
        elif part["type"] == "mrkdwn":
            found += _PING.findall(part["text"])
            found += [] if part.get("verbatim") else _BARE_PING.findall(part["text"])
    return found


def buttons(message):
    return [part for part in _parts(message.get("blocks", [])) if part["type"] == "button"]


def _parts(value):
    """Every block, element and text object, in reading order."""
    if isinstance(value, dict):
        if "type" in value:
            yield value
        value = list(value.values())
    if isinstance(value, list):
        for inner in value:
            yield from _parts(inner)


def _is_valid(part):
    if part["type"] in ("text", "mrkdwn", "plain_text"):
        return 0 < len(part["text"]) <= 3000
    if part["type"] == "button":
        return len(part["value"]) <= 2000 and len(part["text"]["text"]) <= 75
    return part.get("elements") != []


def _look(part):
    if part["type"] == "text":
        return part["text"]
    if part["type"] == "link":
        return part["url"]
    if part["type"] == "emoji":
        return f":{part['name']}:" + (f":skin-tone-{part['skin_tone']}:" if "skin_tone" in part else "")
    if part["type"] in ("mrkdwn", "plain_text"):
        return _formatted(part["text"], styled=part["type"] == "mrkdwn")
    return ""


def _formatted(text, styled):
    text = _STYLE.sub(r"\2", text) if styled else text
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
