"""`!privacy`: what is kept about a member, and their choices."""

import time

from msgspec.structs import replace

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter
from bot.events import wait_for_event
from bot.messages import File, Reply
from core.corpora.events import Erased
from core.errors import Refusal
from core.jobs.export import Export
from core.store.state import AUDIT, DAY
from core.text.numbers import counted

_CHOICES = ("optout", "optin", "voice on", "voice off", "export", "erase")


async def run(call: Call) -> Reply:
    choice = call.get("choice")
    if call.message.direct:
        raise Refusal("I learn nothing in direct messages. Send !privacy in a server, for your choices there.")
    match choice:
        case "optout":
            await _choose(call, learned=False)
            return Reply("From now on I learn nothing that you write here. To remove what I have: !privacy erase")
        case "optin":
            await _choose(call, learned=True)
            return Reply("I may learn what you write here again. What you erased stays erased.")
        case "voice on":
            await _choose(call, voice=True)
            return Reply(
                f"Anyone here can now have me imitate you, with !speak @{call.message.user_name}. "
                "The line is labelled, and only you can give it words. To end that: !privacy voice off"
            )
        case "voice off":
            await _choose(call, voice=False)
            return Reply("Nobody can have me imitate you here.")
        case "export":
            return await _export(call)
        case "erase":
            return await _erase(call)
    return await _explain(call)


async def _choose(call: Call, event: Erased | None = None, **fields: bool | float) -> None:
    message = call.message
    await call.services.store.privacy.update_consent(
        message.space, message.user, lambda consent: replace(consent, handle=message.handle, **fields), event
    )
    await call.services.store.durable()


async def _export(call: Call) -> Reply:
    await wait_for_event(call.services, call.message.space)
    found = await call.services.workers.ask(Export(call.origin, call.message.user))
    if not found.lines:
        return Reply("I keep no lines of yours here.")
    text = f"Here is all that I keep of what you wrote: {counted(found.lines, 'line')}."
    return Reply(text, files=(File(found.name, found.data),), confidential=True)


async def _erase(call: Call) -> Reply:
    event = Erased(call.message.user, call.message.handle)
    await _choose(call, event, learned=False, voice=False, erased=time.time())
    removed = await wait_for_event(call.services, call.message.space, event)
    return Reply(
        f"I have erased {counted(removed, 'line')} of yours, and all that I made from them. No upload can bring them "
        "back. I learn nothing more of yours unless you send !privacy optin"
    )


async def _explain(call: Call) -> Reply:
    message, settings, store = call.message, call.services.settings, call.services.store
    consent = (await store.privacy.consents(message.space, [message.user]))[message.user]
    channel = await store.events.channel(message.space, message.channels[-1])
    here = (
        "I learn from this channel."
        if channel and channel.following and settings.learn_from_chat
        else "I am not learning from this channel."
    )
    days = call.config.retention_within(settings.retention_days)
    rows = [
        f"{here} I keep the text, time and author's id of messages from channels where learning was announced"
        f"{', for ' + counted(days, 'day') if days else ''}, and from chat exports that an admin uploads. "
        f"They are {'encrypted' if settings.encryption_key else 'not encrypted'}, and never leave this server's space. "
        f"Admins can see the commands that you gave me in the last {AUDIT.seconds // DAY} days.",
        f"Your messages: {'may be learned' if consent.learned else 'never learned'}. "
        f"Your voice: {'may be imitated' if consent.voice else 'never imitated'}.",
        "!privacy optout, or optin · Stop or allow learning from you",
        "!privacy voice on, or voice off · Let others have you imitated by name",
        "!privacy export · Get your lines, privately",
        "!privacy erase · Remove them for good, and opt out",
    ]
    return Reply("\n".join(rows), link=settings.privacy_url)


COMMAND = Command(
    name="privacy",
    summary="See what I keep about you, and choose",
    examples=("privacy", "privacy optout", "privacy voice on", "privacy erase"),
    run=run,
    arguments=(Parameter("choice", "What you want", choices=_CHOICES),),
    private=True,
    always_available=True,
)
