"""A channel's corpus speaks wherever everybody who can read that place can also read the channel."""

import random
from itertools import chain, combinations

import pytest

from bot.platforms.discord.audience import Readers
from tests.support import samples
from tests.support.discord.world import THREAD, Channel, Role, User, bits
from tests.support.discord_driver import DiscordDriver

VIEW, HISTORY = bits("view_channel"), bits("read_message_history")
DOORS = {"general": "verified", "bots": "verified", "staff": "staff", "chess": "chess", "choir": "choir"}


@pytest.fixture
async def bray(router, settings):
    """A typical server: @everyone sees only #rules, and a role opens each other channel."""
    driver = DiscordDriver(router, settings)
    world = driver.world
    world.roles |= {name: Role(name) for name in DOORS.values()}
    world.channels |= {name: Channel(name) for name in ("rules", "bots", "staff", "chess", "choir")}
    world.channels["games"] = Channel("games", THREAD, world.channels["bots"])
    for name, role in DOORS.items():
        world.channels[name].denied = {world.id: VIEW}
        world.channels[name].allowed = {world.roles[role].id: VIEW, world.roles["Bray"].id: VIEW}
    async with driver:
        yield driver


async def learn(bray, channel, word):
    for text in samples.sentences(f"{word} gavel", 40):
        bray.remember(text, channel=channel)
    await bray.say("!learn on", channel=channel)


async def heard_in(bray, corpus, word):
    places = ("rules", *DOORS, "games")
    return {place for place in places if word in (await bray.say(f"!speak {corpus}/ --count 9", channel=place)).text}


async def test_general_reaches_bots_and_neither_staff_nor_a_club_reaches_further(bray, word):
    for channel in ("general", "staff", "chess"):
        await learn(bray, channel, word)
    assert await heard_in(bray, "general", word) == {"general", "bots", "games"}
    assert await heard_in(bray, "staff", word) == {"staff"}
    assert await heard_in(bray, "chess", word) == {"chess"}
    assert word in (await bray.slash("speak", {"voice": "general", "count": 9}, channel="bots")).text
    assert [await bray.complete("speak", "voice", name, channel="bots") for name in ("gen", "sta")] == [["general"], []]


async def test_a_change_of_permissions_counts_from_the_next_request(bray, word):
    await learn(bray, "general", word)
    world, bots = bray.world, bray.world.channels["bots"]
    assert word in (await bray.say("!speak general/ --count 9", channel="bots")).text
    line = bray.last_post
    bots.allowed[world.roles["chess"].id] = VIEW
    await bray.discord.channel_changed(bots)
    assert "speaks only there" in (await bray.say("!speak general/", channel="bots")).text
    assert "speaks only there" in (await bray.press(line)).text
    world.roles["chess"].permissions = bits("administrator")
    await bray.discord.role_changed(world.roles["chess"])
    assert word in (await bray.say("!speak general/ --count 9", channel="bots")).text


async def test_a_channel_whose_overwrites_discord_hides_hears_nothing(bray, word):
    await learn(bray, "general", word)
    await bray.dealt_with(bray.discord.deny(bray.world.bray, bray.world.channels["chess"], "view_channel"))
    assert "speaks only there" in (await bray.slash("speak", {"voice": "general/"}, channel="chess")).text


async def test_the_rule_agrees_with_trying_every_possible_member(bray):
    world, draw = bray.world, random.Random(1)
    names, place, source = ("verified", "staff", "chess", "choir"), world.channels["bots"], world.channels["general"]
    named = [world.users["ann"].id, world.users["bob"].id]
    role_sets = list(chain.from_iterable(combinations(names, size) for size in range(len(names) + 1)))
    people = [User("anybody", roles=set(roles), id=id) for roles in role_sets for id in (*named, "1")]
    roles, verdicts = [world.roles[name] for name in ("@everyone", *names)], []
    for _ in range(300):
        for role in roles:
            role.permissions = draw.choice([0, VIEW, HISTORY, VIEW | HISTORY, VIEW | HISTORY])
        for channel in (place, source):
            channel.allowed, channel.denied = {world.bray.id: VIEW}, {}
            for id in draw.sample([*named, *(role.id for role in roles)], draw.randrange(4)):
                draw.choice([channel.allowed, channel.denied])[id] = draw.choice([VIEW, VIEW, HISTORY, VIEW | HISTORY])
        guild = bray.platform._client.get_guild(int(world.id))
        guild._from_data(world.guild_json())
        seeing = [person for person in people if world.permissions(person, place) & VIEW]
        verdicts.append(all(~world.permissions(person, source) & (VIEW | HISTORY) == 0 for person in seeing))
        assert Readers(guild.get_channel(int(place.id))).all_read(guild.get_channel(int(source.id))) == verdicts[-1]
    assert 50 < sum(verdicts) < 250


async def test_a_channel_that_closes_is_silent_elsewhere_before_any_worker_has_stored_that(
    bray, router, word, monkeypatch
):
    async def no_review(space):
        pass

    await learn(bray, "rules", word)
    monkeypatch.setattr(router.listener, "review", no_review)
    await bray.set_private("rules")
    assert await heard_in(bray, "rules", word) == {"rules"}
