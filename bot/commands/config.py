"""`!config`: shows and changes a space's settings, and those that a channel has of its own."""

from typing import Any

from msgspec.structs import replace

from bot.commands.avatars import keep_avatars, with_avatars
from bot.commands.call import Call
from bot.commands.definition import Command, Parameter, Rank
from bot.commands.mentions import channel_in
from bot.commands.settings import MOST_ENTRIES, SETTINGS, Edit, setting_to
from bot.messages import Reply
from core.config import ChannelConfig, Config
from core.errors import Refusal
from core.text.names import did_you_mean, name_key, quoted
from core.text.numbers import counted

_DEFAULTS = Config()


async def run(call: Call) -> Reply:
    config = await call.services.store.settings.config(call.message.space)  # `call.config` is this channel's
    if not call.get("key"):
        rows = [_row(call, config, key) for key in SETTINGS]
        return Reply("\n".join(["Settings here:", *rows, "To change one: !config cooldown 5"]))
    key = _KEYS.get(name_key(call.get("key")))
    if not key:
        hint = did_you_mean(call.get("key"), SETTINGS, "!config lists them.")
        raise Refusal(f"There is no setting called {quoted(call.get('key'))}. {hint}")
    setting, value = SETTINGS[key], call.get("value")
    if not value:
        return Reply(f"{_row(call, config, key)}\n{setting.help}. Example: !config {key} {setting.example}")
    channel, value = channel_in(call.message, value) if key in ChannelConfig.__struct_fields__ else (None, value)
    field, is_default = setting.field or key, value.lower() == "default"
    if value:
        edit = setting_to(**{field: getattr(_DEFAULTS, field)}) if is_default else await setting.read(call, value)
        if channel:
            edit = _in_channel(call, channel, field, None if is_default else getattr(edit(_DEFAULTS), field))
        if key == "avatars" and is_default:
            await keep_avatars(call, dict.fromkeys(with_avatars(config)))
        await call.configure(edit)
        config = await call.services.store.settings.config(call.message.space)
    if channel:
        return Reply(
            f"{key} in #{call.message.names.get(channel, channel)}: {setting.show(call, config.within((channel,)))}"
        )
    return Reply(_row(call, config, key))


def _row(call: Call, config: Config, key: str) -> str:
    """Return a setting's value for the space, and what channels have in its place."""
    show, here = SETTINGS[key].show, config.within(call.message.channels)
    row = f"{key}: {show(call, config)}"
    if own := sum(getattr(one, key, None) is not None for one in config.by_channel.values()):
        differs = f"; here it is {show(call, here)}" if getattr(here, key) != getattr(config, key) else ""
        row += f" (set apart in {counted(own, 'channel')}{differs})"
    return row


def _in_channel(call: Call, channel: str, field: str, value: Any) -> Edit:
    if len(call.config.by_channel.keys() - {channel}) >= MOST_ENTRIES:
        raise Refusal(f"{MOST_ENTRIES} channels can have settings of their own. Set one back to default first.")

    def edit(config: Config) -> Config:
        own = config.by_channel | {channel: replace(config.by_channel.get(channel, ChannelConfig()), **{field: value})}
        return replace(config, by_channel={id: one for id, one in own.items() if one != ChannelConfig()})

    return edit


_KEYS = {
    **{spelling: key for key in SETTINGS for spelling in (key, key.removesuffix("s"))},
    "personas": "persona",
    "disable": "disabled",
    "default": "voice",
    "defaultvoice": "voice",
    "trainerrole": "trainers",
}

COMMAND = Command(
    name="config",
    summary="Show or change this server's settings",
    examples=("config", "config voice Donkey", "config cooldown 5", "config prefix default"),
    run=run,
    arguments=(
        Parameter("key", "A setting, such as voice or daily. With none, all are listed"),
        Parameter("value", "Its new value, or the word default"),
    ),
    rank=Rank.ADMIN,
    private=True,
    takes_ids=True,
    takes_picture=True,
    verbatim=True,
)
