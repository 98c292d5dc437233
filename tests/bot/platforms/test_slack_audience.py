"""Guests, shared channels and Enterprise Grid: who hears a channel's corpus, and who is a member or an admin."""

import pytest

from tests.support import samples
from tests.support.slack_driver import SlackDriver

OUTSIDERS = "guests or people from outside"


@pytest.fixture
async def slack(router, settings, word):
    """#mods is learned."""
    async with SlackDriver(router, settings) as driver:
        for text in samples.sentences(f"{word} gavel", 40):
            driver.remember(text, channel="mods")
        await driver.say("!learn on", channel="mods")
        yield driver


async def speak(slack, channel="general"):
    return (await slack.say("!speak mods/ --count 9", channel=channel)).text


async def test_a_guest_hears_only_the_channels_that_they_are_in(slack, word):
    slack.workspace.most_in_a_page = 1
    assert word in await speak(slack)
    slack.workspace.members["UGUEST"] = {"team_id": slack.workspace.team, "is_restricted": True}
    await slack.set_member("UGUEST", "CGENERAL")
    assert OUTSIDERS in await speak(slack)
    await slack.restart()
    assert OUTSIDERS in await speak(slack)
    await slack.set_member("UGUEST", "CMODS")
    assert word in await speak(slack)
    assert word in await speak(slack, "mods")
    await slack.set_member("UGUEST", "CMODS", False)
    assert OUTSIDERS in await speak(slack)
    await slack.change_user("UGUEST", is_restricted=False)
    assert word in await speak(slack)


async def test_a_private_channel_reaches_only_a_private_one_with_no_other_member(slack, word):
    await slack.set_private("mods")
    await slack.say("!learn on", channel="mods")  # which waits until the change is stored
    assert "speaks only there" in await speak(slack)
    await slack.set_private("general")
    assert word in await speak(slack)
    slack.server.calls.clear()
    assert (word in await speak(slack), slack.server.calls) == (True, ["chat.postMessage"])
    await slack.set_member("UBOB", "CMODS", False)
    assert "speaks only there" in await speak(slack)


async def test_a_channel_shared_with_another_workspace_of_a_grid_has_outsiders(slack):
    slack.workspace.org_shared.add("CGENERAL")
    assert OUTSIDERS in await speak(slack)


async def test_until_slack_lists_the_guests_any_channel_may_hold_some(slack, word):
    await slack.restart(lambda: slack.workspace.scopes.remove("users:read"))
    assert OUTSIDERS in await speak(slack)
    assert word in await speak(slack, "mods")


async def test_on_a_grid_members_and_admins_may_have_their_home_in_another_workspace(slack):
    async def is_admin(workspace_admin, home, **in_the_grid):
        slack.workspace.members["UBOB"] = home | {"enterprise_user": in_the_grid}
        return "is for admins" not in (await slack.say("!learn", user="bob", admin=workspace_admin)).text

    both, other = ["TOTHER", slack.workspace.team], {"team_id": "TOTHER"}
    assert await is_admin(True, other, teams=both)
    assert await is_admin(True, {}, teams=both)
    assert not await is_admin(True, other, teams=["TOTHER"])
    assert not await is_admin(False, other, teams=both)
    assert await is_admin(False, other, teams=both, is_owner=True)
    await slack.restart()
    await slack.write("Hello from next door.", user="bob", channel="mods")
    assert "41 lines" in (await slack.say("!learn on", channel="mods") and await slack.say("!learn")).text
