"""`!help`, written from the commands' own definitions."""

from collections.abc import Iterable, Mapping

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter, Rank
from bot.messages import Reply
from core.errors import Refusal
from core.text.names import did_you_mean, quoted

WHO = {Rank.MEMBER: "For everyone", Rank.TRAINER: "For admins and trainers", Rank.ADMIN: "For admins"}
_GROUPS = {  # the commands, and an example
    "Hear a voice": ("speak scene voices", "speak Donkey"),
    "Talk with one": ("ask talk", "ask Cat what is for dinner?"),
    "Play together": ("game guess", "game who"),
    "Find a line and share it": ("quote card", "quote Dog"),
    "Play with words": ("spin similar predict", "predict Donkey I have"),
    "See how it works": ("tokens score stats", "speak Donkey --explain"),
}


def help_command(commands: Mapping[str, Command]) -> Command:
    async def run(call: Call) -> Reply:
        name = call.get("command", "").lower().removeprefix(call.config.prefix).lstrip("!/")
        if not name:
            return Reply(_overview(commands))
        if name not in commands:
            raise Refusal(
                f"I have no command called {quoted(name)}. {did_you_mean(name, commands, '!help lists them.')}"
            )
        return Reply(_details(commands[name]))

    about = Parameter("command", "The command to explain")
    return Command("help", "List the commands, or explain one", ("help", "help speak"), run, (about,))


def usage(command: Command) -> str:
    return " ".join([f"!{command.name}", *(one.name if one.required else f"[{one.name}]" for one in command.arguments)])


def flag(option: Parameter) -> str:
    value = option.looks or "|".join(option.choices) or {bool: "", str: "NAME"}.get(option.kind, "N")
    return f"--{option.name} {value}".strip()


def _overview(commands: Mapping[str, Command]) -> str:
    """Group the members' commands by what they are for. Of the others, give only the names."""
    rows = ["I learn voices from scripts, books and chats, and say new things in them."]
    grouped = {name for names, _ in _GROUPS.values() for name in names.split()}
    for heading, (names, example) in _GROUPS.items():
        rows += ["", f"{heading}: {_listed(names.split())}", f"Try: !{example}"]
    rows.append("")
    for rank, who in WHO.items():
        rows.append(
            f"{who}: {_listed(name for name, one in commands.items() if one.rank == rank and name not in grouped)}"
        )
    return "\n".join([*rows, "", "For what a command does, with options and examples: !help speak"])


def _listed(names: Iterable[str]) -> str:
    return " ".join(f"!{name}" for name in names)


def _details(command: Command) -> str:
    rows = [f"{command.summary}. {WHO[command.rank]}.", usage(command)]
    rows += [f"  {argument.name} · {argument.help}" for argument in command.arguments]
    rows += [f"  {flag(option)} · {option.help}" for option in command.options]
    return "\n".join([*rows, "Examples:", *(f"  !{example}" for example in command.examples)])
