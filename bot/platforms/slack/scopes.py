"""The OAuth scopes that Bray needs. slack-manifest.yml asks for exactly these."""

from collections.abc import Collection

CUSTOMIZE = "chat:write.customize"

SCOPES = {
    "app_mentions:read": "answer the mention that invites it to a channel",
    "channels:history": "read public messages",
    "channels:read": "look up public channels",
    "chat:write": "post",
    CUSTOMIZE: "post under a character's name",
    "commands": "offer /bray",
    "files:read": "download uploads",
    "files:write": "attach files",
    "groups:history": "read private channels' messages",
    "groups:read": "look up private channels",
    "im:history": "read commands in direct messages",
    "mpim:history": "read commands in group direct messages",
    "mpim:read": "tell a group direct message from a channel",
    "users:read": "check who is an admin, a guest or an outsider",
}


def missing(granted: Collection[str]) -> list[str]:
    return [scope for scope in SCOPES if scope not in granted]


def how_to_grant(scope: str) -> str:
    return (
        f"Add {scope} under OAuth & Permissions > Bot Token Scopes in the Slack app's settings, then reinstall the app."
    )
