"""`!purge`."""

import re
import time
from datetime import UTC, datetime

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter, Rank
from bot.commands.mentions import author_in, channel_in
from bot.commands.parsing import unquote
from bot.events import wait_for_event
from bot.messages import Reply
from core.corpora.events import Purged
from core.errors import Refusal
from core.readers.formats.chats.senders import NO_MARKS, contact_name, is_contact
from core.text.names import quoted
from core.text.numbers import counted

_CONTACT_LINK = re.compile(r"<(?:tel|mailto):[^|<>]*\|([^<>]+)>")  # Slack's link for a phone number or email
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 24 * 3600, "w": 7 * 24 * 3600}
_AGO = re.compile(r"(\d{1,6}(?:[.,]\d+)?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?: ago)?")


async def run(call: Call) -> Reply:
    now, space = time.time(), call.message.space
    channel, who = channel_in(call.message, call.get("who", ""))
    who, since, until = unquote(who), call.get("since"), call.get("until")
    if not since and _AGO.fullmatch(who.lower()):
        who, since = "", who
    if not (who or since or until):
        raise Refusal("Say whose messages, or from when. Try: !purge @raider, or: !purge --since 2h")
    event = Purged(
        now,
        _author(author_in(call.message, who)) or None,
        since and _time(since, now),
        until and _time(until, now, end=True),
        channel,
    )
    if event.since and event.until and event.since > event.until:
        raise Refusal("--since must be earlier than --until.")
    await call.services.store.events.record(space, event)
    await call.services.store.durable()
    if removed := await wait_for_event(call.services, space, event):
        return Reply(f"I have unlearned {counted(removed, 'line')}, and all that I made from them.")
    hint = "To name a member, type @ and pick them." if who else "Lines that have no date are purged only by name."
    return Reply(f"No line of mine from a channel or a chat export matches that. {hint}")


def _author(typed: str) -> str:
    """Return the author as stored lines name them. A purge is stored, so it must not contain a phone number."""
    if link := _CONTACT_LINK.fullmatch(typed):
        typed = link[1]
    may_be_id = typed.isdecimal()
    return contact_name(typed) if is_contact(typed.translate(NO_MARKS)) and not may_be_id else typed


def _time(typed: str, now: float, *, end: bool = False) -> float:
    """Parse a time into a Unix timestamp. A date alone means the start of that day, or with `end` its last moment."""
    if ago := _AGO.fullmatch(typed.lower()):
        return now - float(ago[1].replace(",", ".")) * _UNITS[ago[2][0]]
    try:
        moment = datetime.fromisoformat(typed)
    except ValueError:
        raise Refusal(
            f"{quoted(typed)} is no time that I can read. Say how long ago, like 90m, 2h or 3d, "
            'or give UTC: "2027-01-31 18:00"'
        ) from None
    whole_day = end and len(typed) <= len("2027-01-31")
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() + whole_day * (_UNITS["d"] - 1e-3)


COMMAND = Command(
    name="purge",
    summary="Unlearn chat messages by their author, their time, or both",
    examples=("purge @raider", "purge --since 2h", 'purge #general --since "2027-01-31 18:00" --until 2027-02-01'),
    run=run,
    arguments=(Parameter("who", "A member, or a name or number in an export; and a channel, if not all"),),
    options=(
        Parameter("since", "From this long ago (90m, 2h, 3d), or from this date and time in UTC", looks="TIME"),
        Parameter("until", "Up to then, written the same way", looks="TIME"),
    ),
    rank=Rank.ADMIN,
    private=True,
    takes_ids=True,
    verbatim=True,
)
