"""`!audit`."""

import time

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter, Rank
from bot.commands.mentions import author_in
from bot.commands.pages import PAGE, page_of
from bot.messages import Reply
from core.store.records import AuditEntry
from core.store.state import AUDIT, DAY
from core.text.names import name_key

_ROWS = 10


async def run(call: Call) -> Reply:
    entries, command = await call.services.store.state.log(AUDIT, call.message.space), "audit"
    if who := call.get("member"):
        id, command = author_in(call.message, who), f"audit {call.message.readable(who)}"
        entries = [entry for entry in entries if entry.user == id or name_key(entry.name) == name_key(id)]
    if call.get("admin"):
        entries, command = [entry for entry in entries if entry.admin], f"{command} --admin"
    if not entries:
        return Reply(f"Nothing of that kind in the last {AUDIT.seconds // DAY} days.")
    shown = page_of(entries, call.get("page", 1), _ROWS, command)
    rows = [row if isinstance(row, str) else await _row(call, row) for row in shown]
    return Reply("\n".join(["Newest first, in UTC:", *rows]))


async def _row(call: Call, entry: AuditEntry) -> str:
    """Format one audit entry. The words of a request made in a private channel are shown only in that channel."""
    space, when = call.message.space, time.strftime("%b %d %H:%M", time.gmtime(entry.time))
    info = await call.services.channel_source(space).channel_info(space, entry.channel)
    head, tail = f"{when} {entry.name} ({entry.user})", "" if entry.ok else " (refused)"
    if entry.channel not in call.message.channels and (not info or info.private):
        return f"{head} in a private channel: {entry.command}{tail}"
    what = " ".join(filter(None, (entry.command, *entry.words.split(), entry.voice and f"→ {entry.voice}")))
    return f"{head} {f'in #{info.name}' if info else 'here'}: {what}{tail}"


COMMAND = Command(
    name="audit",
    summary="Show who asked for what, and what admins changed",
    examples=("audit", "audit @bob", "audit --admin"),
    run=run,
    arguments=(Parameter("member", "Only this member's requests"),),
    options=(Parameter("admin", "Only admins' and trainers' commands", bool), PAGE),
    rank=Rank.ADMIN,
    private=True,
    takes_ids=True,
)
