"""The commands, each written once for every platform. Replies spell them with "!", whatever the prefix."""

from bot.commands import config, corpora, jobs, predict, similar, speak, spin, stats, train, voices
from bot.commands.definition import Command
from bot.commands.help import help_command

COMMANDS: dict[str, Command] = {}
COMMANDS.update(
    (command.name, command)
    for command in (
        speak.COMMAND,
        *predict.COMMANDS,
        *spin.COMMANDS,
        *similar.COMMANDS,
        voices.COMMAND,
        stats.COMMAND,
        help_command(COMMANDS),
        train.COMMAND,
        *jobs.COMMANDS,
        *corpora.COMMANDS,
        config.COMMAND,
    )
)
