"""Signing in, staying connected, `bray doctor`, and the manifest."""

import asyncio
import logging
from pathlib import Path

import pytest

from bot.platforms.platform import Finding
from bot.platforms.slack import SlackPlatform, check
from bot.platforms.slack.client import Identity
from bot.platforms.slack.inbox import Inbox
from bot.platforms.slack.scopes import SCOPES
from core.errors import Refusal
from core.store import keys
from core.store.store import Store
from tests.support.slack_driver import SlackDriver, pointed_at
from tests.support.slack_server import SlackServer
from tests.support.slack_workspace import MANIFEST

BAD_TOKENS = [
    ("slack_bot_token", "xoxb-wrong", r"BRAY_SLACK_BOT_TOKEN was rejected by Slack \(invalid_auth\)"),
    ("slack_app_token", "xapp-wrong", r"BRAY_SLACK_APP_TOKEN was rejected by Slack \(invalid_auth\)"),
    ("slack_bot_token", "xapp-swapped", "BRAY_SLACK_BOT_TOKEN is not an xoxb- token"),
    ("slack_app_token", "xapp-two\nlines", "BRAY_SLACK_APP_TOKEN is not an xapp- token"),
]


@pytest.fixture
async def slack(router, settings, monkeypatch):
    monkeypatch.setattr("bot.platforms.slack.platform.PING_SECONDS", 0.2)
    async with SlackDriver(router, settings) as driver:
        yield driver


@pytest.fixture
def leaving(stack):
    return lambda space: bool(Store(stack.url).redis.exists(keys.leaving(space)))


@pytest.fixture
async def server():
    async with SlackServer() as server:
        yield server


async def test_what_bray_has_no_use_for_is_acknowledged_too(slack, caplog):
    sender = {"team": {"id": slack.workspace.team}, "user": {"id": "UANN"}}
    await slack.event({"type": "reaction_added", "user": "UANN"}, {"type": "message", "subtype": "new_kind"})
    await slack.deliver("interactive", {"type": "shortcut", "callback_id": "other", **sender})
    assert (slack.server.late, slack.posts, caplog.text) == ([], [], "")


async def test_bray_reconnects_when_slack_asks(slack):
    await slack.server.ask_to_reconnect()
    assert (await slack.say("!speak Donkey")).voice == "Donkey"
    assert slack.server.connections == 2


async def test_bray_reconnects_after_a_cut_even_if_the_first_attempt_fails(slack):
    slack.server.handshakes_to_fail = 1
    slack.server.cut()
    await slack.until(lambda: not slack.platform.connected)
    assert (await slack.say("!speak Donkey")).voice == "Donkey"
    assert slack.platform.connected


async def test_an_outage_at_the_start_is_waited_out(router, settings, monkeypatch):
    monkeypatch.setattr("bot.platforms.slack.platform.PING_SECONDS", 0.2)
    slack = SlackDriver(router, settings)
    slack.server.outages = 1
    async with slack:
        assert (await slack.say("!speak Donkey")).voice == "Donkey"


async def test_stopping_leaves_nothing_running(router, settings):
    before = asyncio.all_tasks()
    async with SlackDriver(router, settings) as slack:
        await slack.say("!help")
    await slack.until(lambda: asyncio.all_tasks() <= before)
    assert not slack.platform.connected


@pytest.mark.parametrize(("setting", "token", "complaint"), BAD_TOKENS)
async def test_a_bad_token_is_refused_by_name_before_connecting(router, settings, server, setting, token, complaint):
    with pointed_at(server, settings, **{setting: token}) as wrong, pytest.raises(Refusal, match=complaint):
        await SlackPlatform(router, wrong).run()
    assert server.connections == 0


@pytest.mark.parametrize(
    "event", [{"type": "app_uninstalled"}, {"type": "tokens_revoked", "tokens": {"bot": ["UBRAY"]}}]
)
async def test_a_removal_is_recorded_before_the_run_ends_and_a_return_calls_it_off(slack, leaving, event):
    await slack.event({"type": "tokens_revoked", "tokens": {"oauth": ["UANN"]}})
    assert slack.platform.connected
    await slack.event(event)
    with pytest.raises(Refusal, match="BRAY_SLACK_BOT_TOKEN was withdrawn"):
        await slack.running
    assert leaving(slack.space)
    await slack.restart()
    assert not leaving(slack.space)


@pytest.mark.parametrize("stopped", [False, True])
@pytest.mark.parametrize(
    ("error", "removal"), [("token_revoked", True), ("account_inactive", True), ("invalid_auth", False)]
)
async def test_a_revoked_token_is_a_removal_and_a_mistyped_one_is_not(slack, leaving, stopped, error, removal):
    slack.server.revoked[slack.server.bot_token] = error
    with pytest.raises(Refusal, match="BRAY_SLACK_BOT_TOKEN was rejected"):
        await (slack.restart() if stopped else asyncio.gather(slack.say("!help"), slack.running))
    assert leaving(slack.space) is removal


@pytest.mark.parametrize("removal", [False, True])
async def test_a_revoked_app_token_ends_the_run_but_is_no_removal_by_itself(slack, leaving, removal):
    slack.server.revoked[slack.server.app_token] = "token_revoked"
    if removal:
        slack.server.revoked[slack.server.bot_token] = "account_inactive"
    await slack.server.ask_to_reconnect()
    with pytest.raises(Refusal, match=f"BRAY_SLACK_{'BOT' if removal else 'APP'}_TOKEN was rejected"):
        await slack.running
    assert leaving(slack.space) is removal


async def test_another_apps_variables_do_not_switch_bray_to_oauth(router, settings, monkeypatch, tmp_path):
    for name in ("SLACK_CLIENT_ID", "SLACK_CLIENT_SECRET", "SLACK_BOT_TOKEN", "SLACK_APP_TOKEN"):
        monkeypatch.setenv(name, "other")
    monkeypatch.setenv("HOME", str(tmp_path))
    async with SlackDriver(router, settings) as slack:
        assert (await slack.say("!speak Donkey")).voice == "Donkey"
    assert list(tmp_path.iterdir()) == []


async def test_a_missing_scope_is_logged_at_the_start(router, settings, caplog):
    slack = SlackDriver(router, settings)
    slack.workspace.scopes.remove("groups:history")
    async with slack:
        assert "cannot read private channels' messages. Add groups:history" in caplog.text


async def test_even_debug_logs_hold_no_text_and_no_token(router, settings, caplog):
    caplog.set_level(logging.DEBUG)
    async with SlackDriver(router, settings) as slack:
        await slack.say("!speak Donkey rutabaga")
        await slack.slash("speak Donkey rutabaga", channel="CLOBBY")
        slack.server.outages = 3
        await slack.say("!speak Donkey rutabaga")
    assert "unreachable" in caplog.text
    assert [word for word in ("rutabaga", "xoxb-", "xapp-", "/respond/") if word in caplog.text] == []


async def test_doctor_passes_a_sound_app_without_taking_its_connection(settings, server):
    with pointed_at(server, settings) as sound:
        *findings, events = await check(sound)
        assert ("slack-manifest.yml" in events.state, events.fix) == (True, None)
        assert findings == [
            Finding("Slack bot token", "installed in The Swamp"),
            Finding("Slack scopes", "all granted"),
            Finding("Slack channels", "2 joined"),
            Finding("Slack app token", "opens Socket Mode"),
        ]
    assert server.connections == 0


async def test_doctor_says_how_to_add_bray_to_its_first_channel(settings, server):
    server.workspace.joined.clear()
    with pointed_at(server, settings) as lonely:
        assert [finding.fix for finding in await check(lonely) if finding.fix] == ["Type /invite @Bray in a channel."]


async def test_doctor_names_each_missing_scope(settings, server):
    server.workspace.scopes -= {"files:read", "users:read"}
    with pointed_at(server, settings) as lacking:
        fixes = [finding.fix for finding in await check(lacking) if finding.fix]
    assert [fix.split()[:2] for fix in fixes] == [["Add", "files:read"], ["Add", "users:read"]]


async def test_doctor_names_both_bad_tokens(settings, server):
    with pointed_at(server, settings, slack_bot_token="xoxb-wrong", slack_app_token="xapp-wrong") as wrong:
        findings = await check(wrong)
    assert [finding.fix.split()[0] for finding in findings[:2]] == ["BRAY_SLACK_BOT_TOKEN", "BRAY_SLACK_APP_TOKEN"]


async def test_doctor_does_not_blame_the_tokens_for_an_outage(settings, server):
    server.outages = 2
    with pointed_at(server, settings) as sound:
        assert [finding.state for finding in await check(sound)][:2] == ["not checked (unreachable)"] * 2


def test_the_manifest_asks_for_just_the_scopes_that_bray_needs_and_the_docs_explain_them():
    page = (Path(__file__).parents[3] / "docs" / "slack.md").read_text()
    assert MANIFEST["oauth_config"]["scopes"] == {"bot": sorted(SCOPES)}
    assert [scope for scope in SCOPES if f"`{scope}`" not in page] == []


async def test_the_manifest_subscribes_to_just_the_events_that_bray_handles(router):
    subscribed = MANIFEST["settings"]["event_subscriptions"]["bot_events"]
    handled = Inbox(router, None, Identity("T1", "The Swamp", "UBRAY", "BBRAY")).events
    assert {event.partition(".")[0] for event in subscribed} == set(handled)


def test_the_manifest_turns_on_sockets_buttons_direct_messages_and_escaping():
    assert MANIFEST["settings"]["socket_mode_enabled"]
    assert MANIFEST["settings"]["interactivity"]["is_enabled"]
    assert MANIFEST["features"]["app_home"]["messages_tab_read_only_enabled"] is False
    assert [(one["command"], one["should_escape"]) for one in MANIFEST["features"]["slash_commands"]] == [
        ("/bray", True)
    ]
