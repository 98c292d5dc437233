"""A Slack workspace with the app from the manifest installed: its state, and the Web API's methods on it."""

import itertools
import json
import secrets
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from tests.support import slack_rendering
from tests.support.slack_channels import Channels
from tests.support.slack_rendering import Rejected

MANIFEST = yaml.safe_load((Path(__file__).parents[2] / "slack-manifest.yml").read_text())

BRAY, BRAY_BOT = "UBRAY", "BBRAY"
USERS = {"ann": "UANN", "bob": "UBOB"}


def name_of(user):
    return user[1:].lower()


@dataclass
class Sent:
    """One message from the app."""

    channel: str
    ts: str
    body: dict
    name: str | None = None
    thread: str | None = None
    only_for: str | None = None
    by_url: bool = False
    files: dict = field(default_factory=dict)
    edits: int = 0

    @property
    def text(self):
        return slack_rendering.displayed(self.body)

    @property
    def reader(self):
        """The one member who can see it, if it is private."""
        return self.only_for or next((user for user in USERS.values() if self.channel == f"D{user[1:]}"), None)

    @property
    def payload(self):
        """As Slack hands it back. A post under another name has no user."""
        sender = {"subtype": "bot_message", "username": self.name} if self.name else {"user": BRAY}
        shown = {key: self.body[key] for key in ("text", "blocks") if key in self.body}
        return {"ts": self.ts, "bot_id": BRAY_BOT, **sender, **shown} | (
            {"thread_ts": self.thread} if self.thread else {}
        )


class Workspace(Channels):
    def __init__(self):
        super().__init__(MANIFEST["oauth_config"]["scopes"]["bot"])
        self.team = f"T{secrets.token_hex(5).upper()}"
        self.members = {user: {"team_id": self.team, "is_admin": False} for user in USERS.values()}
        self.read_only = set()
        self.may_delete = True
        self.files = {}  # by id: the file object, and under "data" its bytes
        self.sent = []
        self.written = []  # `sent`, in the order of posting and editing
        self.pings = []
        self.origin = ""
        self._ids = itertools.count(1)

    def new_id(self, prefix):
        return f"{prefix}{self.team}{next(self._ids):06}"

    def everything_in(self, channel):
        mine = [one.payload for one in self.sent if one.channel == channel and not one.only_for]
        return super().everything_in(channel) + mine

    def keep(self, channel, user, text, **fields):
        """A message that is not the app's."""
        message = {"user": user, "text": text, "ts": self.new_ts(), **{key: one for key, one in fields.items() if one}}
        if "files" not in fields:
            message["team"] = self.members.get(user, {}).get("team_id", self.team)
        if thread := message.get("thread_ts"):
            first = next((one for one in self.everything_in(channel) if one["ts"] == thread), {})
            message |= {"parent_user_id": first["user"]} if "user" in first else {}
        self.messages[message["ts"]] = channel, message
        return message

    def add_file(self, name, data):
        id_ = self.new_id("F")
        url = f"{self.origin}/files-pri/{id_}"
        file = {"id": id_, "name": name, "size": len(data), "url_private_download": url}
        self.files[id_] = {**file, "data": data}
        return file

    def post(self, channel, body, **details):
        slack_rendering.validate(body)
        return self._record(Sent(channel, self.new_ts(), body, thread=body.get("thread_ts"), **details))

    def edit(self, message, body):
        slack_rendering.validate(body)
        message.body = body
        message.edits += 1
        self.pings += slack_rendering.pings(body)
        self.written.append(message)

    def auth_test(self, _):
        return {"team_id": self.team, "team": "The Swamp", "user_id": BRAY, "bot_id": BRAY_BOT}

    def chat_postMessage(self, args):
        self._need("chat:write")
        channel = args["channel"].replace("U", "D", 1) if args["channel"] in self.members else args["channel"]
        self._need_membership(channel)
        if channel in self.archived:
            raise Rejected("is_archived")
        if channel in self.read_only:
            raise Rejected("restricted_action")
        name = args.get("username") if "chat:write.customize" in self.scopes else None
        return {"channel": channel, "ts": self.post(channel, args, name=name).ts}

    def chat_postEphemeral(self, args):
        self._need("chat:write")
        self._need_membership(args["channel"])
        return {"message_ts": self.post(args["channel"], args, only_for=args["user"]).ts}

    def chat_update(self, args):
        """Slack's method takes no name, and users report that a message loses the one that it had."""
        self.edit(message := self._own_message(args), args)
        message.name = None
        return {"ts": args["ts"]}

    def chat_delete(self, args):
        message = self._own_message(args)
        if not self.may_delete:
            raise Rejected("cant_delete_message")
        self.sent.remove(message)
        return {}

    def users_info(self, args):
        self._need("users:read")
        if args["user"] == BRAY:
            return {"user": {"id": BRAY, "name": "bray", "team_id": self.team, "is_bot": True}}
        if args["user"] not in self.members:
            raise Rejected("user_not_found")
        name = name_of(args["user"])
        profile = {"display_name": name, "real_name": name.title()}
        return {"user": {"id": args["user"], "name": name, "profile": profile, **self.members[args["user"]]}}

    def users_list(self, args):
        return self._cut("members", [self.users_info({"user": id_})["user"] for id_ in (BRAY, *self.members)], args)

    def files_delete(self, args):
        self._need("files:write")
        if not (file := self.files.pop(args["file"], None)):
            raise Rejected("file_not_found")
        if message := file.get("message"):
            del message.files[file["name"]]
            if not message.files:
                self.sent.remove(message)
        return {}

    def files_info(self, args):
        self._need("files:read")
        return {"file": {key: value for key, value in self.files[args["file"]].items() if key != "data"}}

    def files_getUploadURLExternal(self, args):
        self._need("files:write")
        id_ = self.new_id("F")
        self.files[id_] = {"name": args["filename"], "size": int(args["length"])}
        return {"file_id": id_, "upload_url": f"{self.origin}/upload/{id_}"}

    def files_completeUploadExternal(self, args):
        self._need("files:write")
        self._need_membership(args["channel_id"])
        shared = json.loads(args["files"])
        files = [self.files[file["id"]] for file in shared]
        if any(len(file.get("data", b"")) != file["size"] for file in files):
            raise Rejected("file_not_found")
        self.pings += [ping for file in shared for ping in slack_rendering.pings(file)]
        contents = {file["name"]: file["data"] for file in files}
        body = {"text": args.get("initial_comment", "")}
        message = self._record(
            Sent(args["channel_id"], self.new_ts(), body, None, args.get("thread_ts"), files=contents)
        )
        for file, entry in zip(files, shared, strict=True):
            file.update(message=message, title=entry.get("title"))
        return {"files": shared}

    def _record(self, message):
        self.pings += slack_rendering.pings(message.body)
        self.sent.append(message)
        self.written.append(message)
        return message

    def _own_message(self, args):
        self._need("chat:write")
        self._need_membership(args["channel"])
        for message in reversed(self.sent):
            if (message.channel, message.ts) == (args["channel"], args["ts"]) and not message.only_for:
                if message.by_url:
                    raise Rejected("cant_update_message")
                return message
        raise Rejected("message_not_found")
