"""The commands, each written once for every platform. Replies spell them with "!", whatever the prefix."""

from bot.commands import (
    audit,
    config,
    conversation,
    corpora,
    jobs,
    learn,
    moderation,
    predict,
    privacy,
    purge,
    similar,
    speak,
    spin,
    stats,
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
        conversation.COMMAND,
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
