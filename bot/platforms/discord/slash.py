"""The commands as Discord's slash commands."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

import discord
from discord import AppCommandOptionType as OptionType

from bot.commands.call import Value
from bot.commands.definition import Command, Parameter, Rank
from bot.platforms.discord.account import UNREACHABLE

log = logging.getLogger(__name__)

Json = dict[str, Any]

_TYPES = {str: OptionType.string, int: OptionType.integer, float: OptionType.number, bool: OptionType.boolean}
_FILES = {"file": "A file to read", "file-2": "A second file", "file-3": "A third file"}
_PICTURE = {"picture": "A picture, for an avatar"}
CARD_MENU = "Make a card"
_IN_SERVERS, _IN_DIRECT_MESSAGES = 0, 1
_INSTALLED_IN_A_SERVER = 0
_MANAGE_SERVER = str(discord.Permissions(manage_guild=True).value)
_OUR_FIELDS = {
    *("name", "description", "type", "options", "default_member_permissions", "contexts", "integration_types"),
    *("required", "choices", "value", "min_value", "max_value", "autocomplete"),
}


async def publish(client: discord.Client, commands: Iterable[Command]) -> None:
    """Register the slash commands, but only if they have changed: Discord allows 200 new commands a day."""
    assert client.application_id is not None
    wanted = [*map(_describe, commands), _card_menu()]
    try:
        published = await client.http.get_global_commands(client.application_id)
        if _by_name(published) != _by_name(wanted):
            await client.http.bulk_upsert_global_commands(client.application_id, wanted)
    except UNREACHABLE as error:
        log.warning("Slash commands may be out of date until the next start: %s", error)


def parameters(command: Command) -> dict[str, Parameter]:
    return {parameter.name: parameter for parameter in (*command.arguments, *command.options)}


def values(command: Command, options: Iterable[Mapping[str, Any]]) -> dict[str, Value]:
    """Return a slash command's values. Unknown options are dropped, since a client can hold an older definition."""
    known = parameters(command)
    found: dict[str, Value] = {}
    for option in options:
        parameter = known.get(option["name"])
        if parameter and option["type"] == _TYPES[parameter.kind].value:
            found[parameter.name] = parameter.kind(option["value"])
    return found


def _describe(command: Command) -> Json:
    files = _FILES if command.takes_files else _PICTURE if command.takes_picture else {}
    options = [
        *map(_option, command.arguments),
        *({"name": name, "description": help, "type": OptionType.attachment.value} for name, help in files.items()),
        *map(_option, command.options),
    ]
    return {
        "name": command.name,
        "description": command.summary,
        "type": discord.AppCommandType.chat_input.value,
        "options": sorted(options, key=lambda option: not option.get("required")),
        # Trainers are named in Bray's settings, which Discord cannot see, so their commands show to all.
        "default_member_permissions": _MANAGE_SERVER if command.rank is Rank.ADMIN else None,
        "contexts": [_IN_SERVERS, _IN_DIRECT_MESSAGES] if command.rank is Rank.MEMBER else [_IN_SERVERS],
        # The default may include users' own installs, which reach servers that Bray is not in and would never leave.
        "integration_types": [_INSTALLED_IN_A_SERVER],
    }


def _card_menu() -> Json:
    """Describe the entry in a message's Apps menu."""
    return {
        "name": CARD_MENU,
        "type": discord.AppCommandType.message.value,
        "contexts": [_IN_SERVERS, _IN_DIRECT_MESSAGES],
        "integration_types": [_INSTALLED_IN_A_SERVER],
    }


def _option(parameter: Parameter) -> Json:
    option: Json = {
        "name": parameter.name,
        "description": parameter.help,
        "type": _TYPES[parameter.kind].value,
        "required": parameter.required,
    }
    for field, bound in (("min_value", parameter.low), ("max_value", parameter.high)):
        if bound is not None and parameter.kind in (int, float):
            option[field] = parameter.kind(bound)
    if parameter.choices:
        option["choices"] = [{"name": choice, "value": choice} for choice in parameter.choices]
    elif parameter.completes:
        option["autocomplete"] = True
    return option


def _by_name(commands: Iterable[Mapping[str, Any]]) -> dict[str, object]:
    return {command["name"]: _comparable(command) for command in commands}


def _comparable(value: object) -> object:
    """Normalise a command's JSON for comparison. Discord adds fields of its own, and drops those at their default."""
    if isinstance(value, list):
        return [_comparable(item) for item in value]
    if isinstance(value, dict):
        return {
            field: _comparable(item)
            for field, item in value.items()
            if field in _OUR_FIELDS and item is not False and item not in (None, [], "")
        }
    return value
