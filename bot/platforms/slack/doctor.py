"""Slack's part of `bray doctor`."""

from bot.platforms.platform import Finding
from bot.platforms.slack import scopes
from bot.platforms.slack.client import SlackClient
from bot.platforms.slack.errors import SlackError
from core.errors import Refusal
from core.settings import Settings

_PAGE = 999


async def check(settings: Settings) -> list[Finding]:
    async with SlackClient(settings) as client:
        findings = [*await _bot_token(client), await _app_token(client)]
    # Slack does not show a bot what it is subscribed to.
    advice = "cannot be checked; after an upgrade, paste slack-manifest.yml into the app's App Manifest page"
    return [*findings, Finding("Slack events and menus", advice)]


async def _bot_token(client: SlackClient) -> list[Finding]:
    subject = "Slack bot token"
    try:
        identity = await client.identify()
    except (Refusal, SlackError) as error:
        return [_fault(subject, error)]
    lacking = [
        Finding("Slack scopes", f"cannot {scopes.SCOPES[scope]}", scopes.how_to_grant(scope))
        for scope in scopes.missing(client.granted)
    ]
    installed = Finding(subject, f"installed in {identity.team_name}")
    return [installed, *(lacking or [Finding("Slack scopes", "all granted"), await _channels(client)])]


async def _channels(client: SlackClient) -> Finding:
    subject = "Slack channels"
    try:
        answer = await client.users_conversations(types="public_channel,private_channel", limit=_PAGE)
    except SlackError as error:
        return _fault(subject, error)
    if not (count := len(answer["channels"])):
        return Finding(subject, "none joined", "Type /invite @Bray in a channel.")
    return Finding(subject, f"{count}{' or more' if count == _PAGE else ''} joined")


async def _app_token(client: SlackClient) -> Finding:
    subject = "Slack app token"
    try:
        await client.socket_url()  # connecting would take events away from the running bot
    except (Refusal, SlackError) as error:
        return _fault(subject, error)
    return Finding(subject, "opens Socket Mode")


def _fault(subject: str, error: Exception) -> Finding:
    if isinstance(error, Refusal):
        return Finding(subject, "not accepted", str(error))
    return Finding(subject, f"not checked ({error})", "Check that this machine can reach slack.com.")
