"""`!help`, written from the commands' own definitions."""

from collections.abc import Mapping

from bot.commands.call import Call
from bot.commands.definition import Command, Parameter, Rank
from bot.messages import Reply
from core.errors import Refusal
from core.text.names import did_you_mean, quoted

WHO = {Rank.MEMBER: "For everyone", Rank.TRAINER: "For admins and trainers", Rank.ADMIN: "For admins"}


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
    rows = ["I learn voices from scripts, books and chats, and say new things in them. Try: !speak Donkey"]
    for rank, who in WHO.items():
        rows += [
            "",
            f"{who}:",
            *(f"{usage(one)} · {one.summary}" for one in commands.values() if one.rank == rank),
        ]
    return "\n".join([*rows, "", "For options and examples: !help speak"])


def _details(command: Command) -> str:
    rows = [f"{command.summary}. {WHO[command.rank]}.", usage(command)]
    rows += [f"  {argument.name} · {argument.help}" for argument in command.arguments]
    rows += [f"  {flag(option)} · {option.help}" for option in command.options]
    return "\n".join([*rows, "Examples:", *(f"  !{example}" for example in command.examples)])
