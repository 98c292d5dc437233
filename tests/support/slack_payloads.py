"""What Slack sends to an app when a person types or presses something."""

import html
import re

from tests.support import slack_rendering
from tests.support.slack_channels import SCOPE_FAMILIES, TOMBSTONE
from tests.support.slack_workspace import BRAY, MANIFEST, name_of

_SUBSCRIBED = MANIFEST["settings"]["event_subscriptions"]["bot_events"]
_PICKED_OR_LINK = re.compile(r"(<[@#][UC][A-Z]+\|?>|https?://[^\s<>|]+)")


def encoded(text):
    """Typed text as Slack passes it on. Only mentions of ids in the workspace count as picked from a list."""
    parts = _PICKED_OR_LINK.split(text)
    parts[::2] = [html.escape(part, quote=False) for part in parts[::2]]
    parts[1::2] = [part if part[0] == "<" else f"<{html.escape(part, quote=False)}>" for part in parts[1::2]]
    return "".join(parts)


def callback(workspace, event):
    return {
        "type": "event_callback",
        "team_id": workspace.team,
        "event_id": workspace.new_id("Ev"),
        "event": event,
        "is_ext_shared_channel": event.get("channel") in workspace.shared,
        "authorizations": [{"team_id": workspace.team, "user_id": BRAY, "is_bot": True}],
    }


def message_events(workspace, channel, user, text, **fields):
    """The events that the manifest's subscriptions and the granted scopes let through."""
    message = workspace.keep(channel, user, text, **fields)
    events = allowed_in(workspace, channel, {**({"subtype": "file_share"} if "files" in fields else {}), **message})
    mentioned = f"<@{BRAY}>" in text and workspace.kind_of(channel) != "im" and channel in workspace.joined
    if mentioned and _hears(workspace, "app_mention", "app_mentions:read"):
        events.insert(0, {**message, "type": "app_mention", "channel": channel})
    return events


def edit_events(workspace, ts, **changes):
    channel, before = workspace.messages[ts]
    if "text" in changes and "subtype" not in changes:
        changes["edited"] = {"user": before["user"], "ts": workspace.new_ts()}
    workspace.messages[ts] = channel, (after := before | changes)
    event = {"subtype": "message_changed", "message": after, "previous_message": before}
    return allowed_in(workspace, channel, {**event, "hidden": True, "ts": workspace.new_ts()})


def delete_events(workspace, ts):
    """A message with replies leaves a tombstone, which Slack reports as an edit."""
    channel, before = workspace.messages[ts]
    if workspace.thread(channel, ts):
        return edit_events(workspace, ts, **TOMBSTONE)
    del workspace.messages[ts]
    event = {"subtype": "message_deleted", "deleted_ts": ts, "previous_message": before}
    return allowed_in(workspace, channel, {**event, "hidden": True, "ts": workspace.new_ts()})


def allowed_in(workspace, channel, event):
    kind = workspace.kind_of(channel)
    family = SCOPE_FAMILIES[kind]
    heard = channel in workspace.joined and _hears(workspace, f"message.{family}", f"{family}:history")
    return [{**event, "type": "message", "channel": channel, "channel_type": kind}] if heard else []


def if_subscribed(event):
    return [event] if event["type"] in _SUBSCRIBED else []


def slash_command(server, channel, user, text):
    return {
        "command": MANIFEST["features"]["slash_commands"][0]["command"],
        "text": text,
        "team_id": server.workspace.team,
        "channel_id": channel,
        "channel_name": _called(server.workspace, channel),
        "user_id": user,
        "user_name": name_of(user),
        "trigger_id": server.workspace.new_id("trigger"),
        "response_url": server.response_url(channel, user),
    }


def button_press(server, message, user, caption):
    (button,) = (one for one in slack_rendering.buttons(message.body) if one["text"]["text"] == caption)
    thread = {"thread_ts": message.thread} if message.thread else {}
    return {
        "type": "block_actions",
        "team": {"id": server.workspace.team},
        "user": {"id": user, "username": name_of(user)},
        "channel": {"id": message.channel, "name": _called(server.workspace, message.channel)},
        "container": {"message_ts": message.ts, "is_ephemeral": bool(message.only_for), **thread},
        **({} if message.only_for else {"message": message.payload}),
        "actions": [{**button, "block_id": "b1"}],
        "trigger_id": server.workspace.new_id("trigger"),
        "response_url": server.response_url(message.channel, user, message),
    }


def shortcut(server, message, user):
    return {
        "type": "message_action",
        "callback_id": "card",
        "team": {"id": server.workspace.team},
        "user": {"id": user, "name": name_of(user)},
        "channel": {"id": message.channel, "name": _called(server.workspace, message.channel)},
        "message": message.payload,
        "trigger_id": server.workspace.new_id("trigger"),
        "response_url": server.response_url(message.channel, user, message),
    }


def _called(workspace, channel):
    return "privategroup" if workspace.kind_of(channel) == "group" else workspace.names.get(channel, "directmessage")


def _hears(workspace, event, scope):
    return event in _SUBSCRIBED and scope in workspace.scopes
