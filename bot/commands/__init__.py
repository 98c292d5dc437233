"""The commands, each written once for every platform. Replies spell them with "!", whatever the prefix."""

from bot.commands import (
    ask,
    audit,
    config,
    corpora,
    jobs,
    learn,
    moderation,
    predict,
    privacy,
    purge,
    scene,
    similar,
    speak,
    spin,
    stats,
    talk,
    train,
    voices,
)
from bot.commands.definition import Command
from bot.commands.help import help_command

COMMANDS: dict[str, Command] = {}
COMMANDS.update(
    (command.name, command)
    for command in (
        speak.COMMAND,
        ask.COMMAND,
        talk.COMMAND,
        scene.COMMAND,
        predict.COMMAND,
        spin.COMMAND,
        similar.COMMAND,
        voices.COMMAND,
        stats.COMMAND,
        privacy.COMMAND,
        help_command(COMMANDS),
        train.COMMAND,
        *jobs.COMMANDS,
        *corpora.COMMANDS,
        learn.COMMAND,
        purge.COMMAND,
        *moderation.COMMANDS,
        audit.COMMAND,
        config.COMMAND,
    )
)
