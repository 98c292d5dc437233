"""Converts a post to discord.py's keyword arguments. Every send and edit is built here, so that none can ping."""

import io
from typing import TypedDict

import discord
from discord.utils import MISSING

from bot.messages import Post

AGAIN, REMOVE, GUESS = "again:", "remove:", "guess:"  # a button's id is one of these, and then its value
_NOBODY = discord.AllowedMentions.none()


class New(TypedDict):
    content: str
    files: list[discord.File]
    view: discord.ui.View
    allowed_mentions: discord.AllowedMentions
    suppress_embeds: bool


class Edit(TypedDict):
    content: str
    attachments: list[discord.File]
    view: discord.ui.View | None
    allowed_mentions: discord.AllowedMentions


ELLIPSIS = Edit(content="…", attachments=[], view=None, allowed_mentions=_NOBODY)


def new(post: Post, *, in_character: bool = False) -> New:
    return New(
        content=post.text if in_character else post.labelled,
        files=_files(post),
        view=_buttons(post) or MISSING,
        allowed_mentions=_NOBODY,
        suppress_embeds=True,
    )


def edit(post: Post, *, in_character: bool = False) -> Edit:
    return Edit(
        content=post.text if in_character else post.labelled,
        attachments=_files(post),
        view=_buttons(post),
        allowed_mentions=_NOBODY,
    )


def button_value(message: discord.Message, kind: str) -> str | None:
    """Return what follows AGAIN or REMOVE in the id of a sent message's button, or None if it has no such button."""
    rows = (row for row in message.components if isinstance(row, discord.ActionRow))
    ids = (item.custom_id or "" for row in rows for item in row.children)
    return next((id.removeprefix(kind) for id in ids if id.startswith(kind)), None)


def _files(post: Post) -> list[discord.File]:
    return [discord.File(io.BytesIO(file.data), file.name) for file in post.files]


def _buttons(post: Post) -> discord.ui.View | None:
    if not (post.again or post.owner or post.choices):
        return None
    view = discord.ui.View(timeout=None)
    for choice, name in post.choices.buttons.items() if post.choices else ():
        view.add_item(discord.ui.Button(label=name, custom_id=GUESS + choice, style=discord.ButtonStyle.primary))
    for label, kind, value in (("Again", AGAIN, post.again), ("Remove", REMOVE, post.owner)):
        if value:
            view.add_item(discord.ui.Button(label=label, custom_id=kind + value))
    view.stop()  # or discord.py would keep the view for ever; a press is identified by its id alone
    return view
