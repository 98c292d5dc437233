"""Games, cards, avatars and timed posts, through each platform's real library."""

import asyncio
import base64
import io
import time
from dataclasses import replace

import pytest
from PIL import Image

from bot import rounds
from bot.messages import Message
from bot.platforms.discord.dialect import DIALECT
from bot.routing.router import Router
from bot.timers import day_due
from core.config import Daily
from core.store.async_store import AsyncStore
from core.store.state import DAY
from tests.support import samples
from tests.support.discord_driver import DiscordDriver, until
from tests.support.slack_driver import SlackDriver
from tests.support.terminal_driver import TerminalDriver


@pytest.fixture(params=[DiscordDriver, SlackDriver])
async def chat(request, router, settings):
    settings.channel_replies_per_minute = 20
    async with request.param(Router(router.services), settings) as driver:
        yield driver


def picture(colour):
    Image.new("RGB", (300, 400), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def has_colour(png, colour):
    return colour in dict(map(reversed, Image.open(io.BytesIO(png)).convert("RGB").getcolors(1 << 24)))


async def end_clock(router, space):
    for name, _ in await router.services.store.redis.zrange("bray:reveals", 0, -1, withscores=True):
        if name.decode().startswith(space):
            await router.services.store.redis.zadd("bray:reveals", {name: time.time()})


async def test_guesses_get_no_verdict_until_the_clock_ends_even_after_a_restart(chat, router):
    question = await chat.say("!game real")
    assert f"comes in {rounds.ROUND_SECONDS} s" in question.text
    await chat.press_choice("Real", user="ann")
    await chat.press_choice("Bray", user="ann")
    assert [seen.text[:10] for seen in chat.privately["ann"]] == ["Your guess", "You have h"]
    assert "Answer" not in (await chat.say("!guess bray", user="bob")).text
    await chat.restart()
    await end_clock(router, chat.space)
    await asyncio.gather(chat.timers.reveal_rounds(), chat.timers.reveal_rounds())
    await until(lambda: "Answer" in chat.posts[-1].text)
    (reveal,) = (post for post in chat.posts if post.text.startswith("Answer"))
    assert reveal.voice
    assert reveal.text.lower().split("\n")[:2] in (["answer: real", "right: ann"], ["answer: bray", "right: bob"])
    await chat.say("!game real")
    await chat.say("!game reveal")
    await chat.press_choice("Real", user="bob")
    assert "over" in chat.privately["bob"][-1].text


async def test_fifty_guesses_at_once_on_two_bots_each_count_once(router, settings):
    posts = []

    class Crowd:
        dialect = DIALECT

        async def send(self, post):
            posts.append(post)

        async def typing(self):
            pass

        async def is_admin(self):
            return False

    settings.channel_replies_per_minute = 5
    bots = [Router(router.services), Router(replace(router.services, store=AsyncStore(router.services.store.url)))]
    space = TerminalDriver(router, settings).space

    def say(text, user, bot=0):
        return bots[bot].on_message(Message(space, "general", user, user, text), Crowd())

    await say("!game real", "host")
    await asyncio.gather(*(say(f"!guess {1 + n % 2}", f"p{n}", bot) for n in range(50) for bot in (0, 1)))
    assert len(posts) <= 1 + 2 * 5
    await say("!game reveal", "host")
    assert len(posts[-1].body.partition("Right: ")[2].split(", ")) == 25
    assert [
        score.guesses for score in (await rounds.Game(router.services.store, space, "general").scores()).values()
    ] == [1] * 50
    await bots[1].services.store.aclose()


async def test_in_a_direct_message_a_guess_reveals_the_answer(chat):
    await chat.say("!game", direct=True)
    assert "Answer: " in (await chat.say("!guess 1", direct=True)).text


async def test_a_card_says_whether_the_line_replied_to_is_real(chat):
    line = (await chat.say("!quote Cat intention")).text.split("\n")[0]
    card = await chat.reply("!card")
    assert card.text.startswith(f"{line}\nA real line") and list(card.files) == ["card.png"]
    line = (await chat.say("!speak Cat")).text
    card = await chat.make_card()
    assert (card.voice, card.text) == ("Cat", f"{line}\nMade up by Bray.")
    await chat.say("!help")
    assert not (await chat.make_card()).files


async def test_no_card_is_made_of_a_chats_line_even_if_a_script_has_its_name(chat):
    await chat.say("!train friends --people", files={"chat.txt": samples.whatsapp().replace(b"Bob", b"Cat")})
    await chat.say("!speak friends/Cat --temp 0")
    assert "real people" in (await chat.make_card()).text


async def test_an_uploaded_avatar_is_kept_and_drawn_on_cards(chat, router):
    await chat.say("!config avatars Donkey", files={"me.png": picture((1, 200, 3))})
    await chat.say("!speak Donkey")
    assert has_colour((await chat.say("!card")).files["card.png"], (1, 200, 3))
    await chat.say("!config avatars Donkey none")
    assert not has_colour((await chat.say("!card")).files["card.png"], (1, 200, 3))
    assert not await router.services.store.redis.keys(f"bray:avatar:{chat.space}:*")


async def test_discord_shows_each_uploaded_avatar_and_leaves_room_for_other_webhooks(router, settings):
    async with DiscordDriver(router, settings) as discord:
        for red in range(8):
            await discord.say("!config avatars Donkey", files={"me.png": picture((red, 9, 9))})
            await discord.say("!speak Donkey")
            assert has_colour(base64.b64decode(discord.last_post.avatar.partition(",")[2]), (red, 9, 9))
        await discord.say("!speak Cat")
        assert discord.last_post.avatar is None and len(discord.world.webhooks) == 7


async def test_the_daily_line_is_posted_once_by_two_bots_and_is_the_line_of_the_day(chat, router):
    minute = int(time.time() % DAY // 60)
    await chat.say(f"!config daily {chat.mention('#mods')} {minute // 60}:{minute % 60:02} Cat")
    before = len(chat.posts)
    await chat.timers.post_dailies()
    assert len(chat.posts) == before, "a time that had passed when it was set"

    def set_long_ago(config):
        return type(config)(daily={id: Daily(one.minute, one.voice) for id, one in config.daily.items()})

    await router.services.store.settings.configure(chat.space, set_long_ago)
    await asyncio.gather(chat.timers.post_dailies(), chat.timers.post_dailies())
    await chat.restart()
    await chat.timers.post_dailies()
    (post,) = chat.posts[before:]
    assert post.voice == "Cat" and post == await chat.say("!speak --today", channel="mods")


@pytest.mark.parametrize(("day", "hour", "due"), [(5, 8.9, None), (5, 9, 5), (5, 20, 5), (5, 23, None), (40, 10, 40)])
def test_only_the_latest_daily_post_is_ever_made_up_for(day, hour, due):
    assert day_due(Daily(9 * 60), day * DAY + hour * 3600) == due


async def test_members_get_silence_for_a_disabled_command(chat):
    await chat.say("!config disabled speak")
    await chat.say(f"!config disabled {chat.mention('#mods')} game !quote")
    for text in ("!game", "!guess 1", "!quote", "!speak"):
        assert await chat.say(text, channel="mods", admin=False) is None
    assert await chat.say("!quote", admin=False) and await chat.say("!quote", channel="mods")
    assert "no command that can be" in (await chat.say("!config disabled privacy")).text


async def test_long_working_goes_into_a_file_and_leaves_the_line_whole(chat):
    text = "turnips and thistles and " * 15
    scored = await chat.say(f"!score Cat {text}--explain")
    assert "perplexity: " in scored.text and scored.files["working.txt"].count(b"\n") == 61
    plain, explained = [await chat.say(f"!speak Cat --seed 1{option}") for option in ("", " --explain")]
    assert explained.text.startswith(f"{plain.text}\nTopic word")
    assert (await chat.make_card()).text.startswith(f"{plain.text}\nMade up")
