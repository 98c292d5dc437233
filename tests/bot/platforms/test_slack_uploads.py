"""Files that members upload, and where the token may go to fetch them."""

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from bot.messages import Reply
from bot.platforms.slack.downloads import may_see_token
from tests.support.scripts import script
from tests.support.slack_driver import SlackDriver

PLAY = "".join(
    f"OGRE: Who left this {thing} in my swamp?\nIMP: I found the {thing} on the road.\n"
    for thing in ("boot", "kettle", "fiddle", "saddle", "lantern", "barrow")
).encode()


@pytest.fixture
async def slack(router, settings):
    async with SlackDriver(router, settings) as driver:
        driver.workspace.members["UANN"]["is_admin"] = True
        yield driver


@pytest.fixture
async def elsewhere():
    """A host that is not Slack's, with the requests that reached it."""

    async def note(request):
        server.requests.append(request)
        return web.Response(body=PLAY)

    async with RawTestServer(note, host="127.0.0.1") as server:
        server.requests = []
        yield server


@pytest.fixture
def chunks(monkeypatch):
    """What !train downloads."""
    found = []

    async def download(call):
        found.extend([chunk async for chunk in call.message.attachments[0].chunks()])
        return Reply(call.message.attachments[0].name)

    script(monkeypatch, "train", download)
    return found


@pytest.mark.parametrize("command", ["!train", "<@UBRAY> train"])
async def test_an_upload_is_learned_and_spoken(slack, command):
    await slack.say(command, files={"swamp.txt": PLAY})
    answer = await slack.say("!speak swamp/Imp")
    assert (answer.voice, answer.text[:12]) == ("Imp", "I found the ")


async def test_a_large_upload_streams_in_chunks(slack, chunks):
    data = bytes(range(256)) * 12_000
    await slack.say("!train", files={"big.bin": data})
    assert b"".join(chunks) == data
    assert max(map(len, chunks)) <= 1 << 20


async def test_an_uploaded_web_page_is_not_taken_for_the_login_page(slack, chunks):
    await slack.say("!train", files={"chat.html": b"<!DOCTYPE html>"})
    assert chunks == [b"<!DOCTYPE html>"]


async def test_a_file_from_a_shared_channel_is_looked_up_by_its_id(slack, chunks):
    file = slack.workspace.add_file("swamp.txt", PLAY)
    (answer,) = await slack.send("!train", files=[{"id": file["id"], "file_access": "check_file_info"}])
    assert (answer.text.lstrip("\u200b"), b"".join(chunks)) == ("swamp.txt", PLAY)


async def test_a_login_page_is_noticed_and_not_learned(slack):
    slack.workspace.scopes.remove("files:read")
    answer = await slack.say("!train swamp", files={"swamp.txt": PLAY})
    assert "login page in place of swamp.txt" in answer.text
    assert "Add files:read" in answer.text
    assert "swamp" not in (await slack.say("!voices")).text


async def test_a_deleted_file_is_reported(slack):
    file = slack.workspace.add_file("swamp.txt", PLAY)
    slack.workspace.files.clear()
    (answer,) = await slack.send("!train", files=[file])
    assert answer.text == "I could not download swamp.txt from Slack. Upload it again."


async def test_a_file_on_another_host_is_not_fetched(slack, elsewhere):
    file = slack.workspace.add_file("swamp.txt", PLAY) | {"url_private_download": str(elsewhere.make_url("/f"))}
    (answer,) = await slack.send("!train", files=[file])
    assert answer.text.endswith("Upload the file itself.")
    assert elsewhere.requests == []


@pytest.mark.parametrize(("redirects", "learned"), [(3, True), (4, False)])
async def test_a_few_redirects_among_slacks_file_hosts_are_followed_with_the_token(slack, redirects, learned):
    slack.workspace.members["UANN"]["is_admin"] = True
    file = slack.workspace.add_file("swamp.txt", PLAY)
    for _ in range(redirects):
        moved_to, file = file["url_private_download"], slack.workspace.add_file("swamp.txt", b"")
        slack.workspace.files[file["id"]]["moved_to"] = moved_to
    await slack.send("!train swamp", files=[file | {"size": len(PLAY)}])
    assert ("swamp" in (await slack.say("!voices")).text) is learned


async def test_a_redirect_to_another_host_is_not_followed(slack, elsewhere):
    file = slack.workspace.add_file("swamp.txt", PLAY)
    slack.workspace.files[file["id"]]["moved_to"] = str(elsewhere.make_url("/f"))
    (answer,) = await slack.send("!train", files=[file])
    assert "login page" in answer.text
    assert elsewhere.requests == []


@pytest.mark.parametrize(
    ("url", "trusted"),
    [
        ("https://files.slack.com/files-pri/T1-F1/download/a.txt", True),
        ("https://files-origin.slack.com/a", True),
        ("https://FILES.slack.com:443/a", True),
        ("http://files.slack.com/a", False),
        ("https://files.slack.com:8443/a", False),
        ("https://files.slack.com.example/a", False),
        ("https://files.slack.com@other.example/a", False),
        ("https://slack.com/a", False),
        ("https://[", False),
        ("", False),
    ],
)
def test_by_default_only_slacks_https_file_host_may_see_the_token(url, trusted):
    assert may_see_token(url, "https://slack.com/api/") is trusted
