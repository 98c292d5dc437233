"""The limits that Discord puts on a request's body."""

import re

INVALID_BODY = 50035
MESSAGE_COMMAND = 3
_NAME = re.compile(r"[-_a-z0-9]{1,32}")


class Rejection(Exception):
    def __init__(self, status, code, message="", **extra):
        self.status, self.body = status, {"code": code, "message": message, **extra}


def require(condition, what):
    if not condition:
        raise Rejection(400, INVALID_BODY, f"Invalid Form Body: {what}")


def check_message(content, files, buttons):
    if not (content.strip() or files):
        raise Rejection(400, 50006, "Cannot send an empty message")
    if any(len(data) > 10 << 20 for data in files.values()):
        raise Rejection(413, 40005, "Request entity too large")
    require(len(content.encode("utf-16-le")) <= 2 * 2000, "content")
    require(len(files) <= 10, "files")
    require(all(len(id) <= 100 for id in buttons.values()), "custom_id")
    require(len(buttons) <= 25 and all(1 <= len(label) <= 80 for label in buttons), "label")


def check_webhook_name(name):
    require(1 <= len(name.strip()) <= 80, "name length")
    require(not re.search("clyde|discord|[@#:]|```|^(everyone|here)$", name.lower()), "name")


def check_choices(choices):
    require(len(choices) <= 25 and all(1 <= len(choice["name"]) <= 100 for choice in choices), "choices")


def check_commands(commands):
    require(len(commands) <= 100, "commands")
    for command in commands:
        options = command.get("options", [])
        if command["type"] == MESSAGE_COMMAND:
            require(len(command["name"]) <= 32 and not (options or command.get("description")), command["name"])
            continue
        for item in (command, *options):
            require(_NAME.fullmatch(item["name"]) and 1 <= len(item["description"]) <= 100, item["name"])
        required = [option.get("required", False) for option in options]
        require(required == sorted(required, reverse=True), "required options go first")
        require(len({option["name"] for option in options}) == len(options) <= 25, "options")
        for option in options:
            check_choices(option.get("choices", []))
            require(not (option.get("choices") and option.get("autocomplete")), "choices with autocomplete")
            kinds = {4: int, 10: int | float}.get(option["type"], ())
            require(
                all(isinstance(option[end], kinds) for end in ("min_value", "max_value") if end in option),
                "range",
            )
