"""A Slack workspace's conversations: who can see them, what was written there, and the methods that read it."""

import time

from tests.support.slack_rendering import Rejected

CHANNELS = {"general": "CGENERAL", "mods": "CMODS", "lobby": "CLOBBY", "mpdm-ann--bob--bray-1": "CGROUPDM"}
SCOPE_FAMILIES = {"channel": "channels", "group": "groups", "im": "im", "mpim": "mpim"}
TOMBSTONE = {"subtype": "tombstone", "user": "USLACKBOT", "text": "This message was deleted.", "hidden": True}


class Channels:
    def __init__(self, scopes):
        self.scopes = set(scopes)
        self.joined = {"CGENERAL", "CMODS", "CGROUPDM", "DANN", "DBOB"}
        self.kinds = {"CGENERAL": "channel", "CMODS": "channel", "CLOBBY": "channel", "CGROUPDM": "mpim"}
        self.names = {id_: name for name, id_ in CHANNELS.items()}
        self.shared, self.archived, self.deleted = set(), set(), set()
        self.org_shared = set()  # with other workspaces of an Enterprise Grid
        self.people = {id_: {"UANN", "UBOB"} for id_ in CHANNELS.values()}  # each channel's members, besides the app
        self.hidden_before = ""  # the free plan hides old messages
        self.messages = {}  # by timestamp: the channel, and the message; the app's own are not here
        self.most_in_a_page = 999
        self._clock = 0

    def kind_of(self, channel):
        return self.kinds.get(channel, "im")

    def new_ts(self):
        self._clock = max(self._clock + 1, time.time_ns() // 1000)
        return f"{self._clock // 10**6}.{self._clock % 10**6:06}"

    def everything_in(self, channel):
        return [message for where, message in self.messages.values() if where == channel]

    def thread(self, channel, ts):
        return [one for one in self.everything_in(channel) if one.get("thread_ts") == ts != one["ts"]]

    def conversations_info(self, args):
        channel, kind = args["channel"], self.kind_of(args["channel"])
        if channel in self.deleted or (kind != "channel" and channel not in self.joined):
            raise Rejected("channel_not_found")
        self._need(f"{SCOPE_FAMILIES[kind]}:read")
        flags = {"is_member": self.joined, "is_ext_shared": self.shared, "is_archived": self.archived}
        found = {flag: channel in channels for flag, channels in flags.items()}
        found |= {
            "is_private": kind != "channel",
            "is_mpim": kind == "mpim",
            "is_org_shared": channel in self.org_shared,
        }
        return {"channel": {"id": channel, "name": self.names.get(channel), **found}}

    def users_conversations(self, args):
        joined = [{"id": id_} for id_ in sorted(self.joined) if self.kind_of(id_) in ("channel", "group")]
        return self._cut("channels", joined, args)

    def conversations_members(self, args):
        is_member = self.conversations_info(args)["channel"]["is_member"]
        return self._cut("members", sorted(self.people[args["channel"]]) + ["UBRAY"] * is_member, args)

    def conversations_history(self, args):
        """The newest first. Of threads it has only the first message, and replies also sent to the channel."""
        found, threads = self._readable(args["channel"])
        listed = [
            one | ({"thread_ts": one["ts"], "reply_count": len(threads[one["ts"]])} if one["ts"] in threads else {})
            for one in reversed(found)
            if not one.get("thread_ts") or one.get("subtype") == "thread_broadcast"
        ]
        page = self._page([one for one in listed if one["ts"] >= self.hidden_before], args)
        return page | ({"is_limited": True} if self.hidden_before and not page["has_more"] else {})

    def conversations_replies(self, args):
        """The oldest first. Every page begins with the thread's first message."""
        found, threads = self._readable(args["channel"])
        if not (first := [one | {"thread_ts": one["ts"]} for one in found if one["ts"] == args["ts"]]):
            raise Rejected("thread_not_found")
        page = self._page(threads.get(args["ts"], []), args)
        return page | {"messages": first + page["messages"]}

    def _readable(self, channel):
        self._need_membership(channel)
        self._need(f"{SCOPE_FAMILIES[self.kind_of(channel)]}:history")
        found, threads = sorted(self.everything_in(channel), key=lambda one: one["ts"]), {}
        for one in found:
            if one.get("thread_ts"):
                threads.setdefault(one["thread_ts"], []).append(one)
        return found, threads

    def _page(self, messages, args):
        oldest, latest = float(args.get("oldest", 0)), float(args.get("latest", "inf"))
        ends = (oldest, latest) if args.get("inclusive") in ("1", "true") else ()
        messages = [one for one in messages if oldest < float(one["ts"]) < latest or float(one["ts"]) in ends]
        return self._cut("messages", messages, args)

    def _cut(self, name, items, args):
        start = int(args.get("cursor", 0))
        end = start + min(int(args.get("limit", 100)), self.most_in_a_page)
        more = end < len(items)
        cursor = {"response_metadata": {"next_cursor": str(end)}} if more else {}
        return {name: items[start:end], "has_more": more, **cursor}

    def _need(self, scope):
        if scope not in self.scopes:
            raise Rejected("missing_scope", needed=scope)

    def _need_membership(self, channel):
        if channel in self.deleted:
            raise Rejected("channel_not_found")
        if channel not in self.joined:
            raise Rejected("not_in_channel" if self.kind_of(channel) == "channel" else "channel_not_found")
