"""The commands, each written once for every platform. Replies spell them with "!", whatever the prefix."""

from bot.commands import (
    ask,
    audit,
    card,
    config,
    corpora,
    export,
    game,
    jobs,
    learn,
    moderation,
    predict,
    privacy,
    purge,
    quote,
    scene,
    similar,
    speak,
    spin,
    stats,
    talk,
    train,
    voices,
    working,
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
        game.GAME,
        game.GUESS,
        quote.COMMAND,
        card.COMMAND,
        predict.COMMAND,
        spin.COMMAND,
        similar.COMMAND,
        working.TOKENS,
        working.SCORE,
        voices.COMMAND,
        stats.COMMAND,
        privacy.COMMAND,
        help_command(COMMANDS),
        train.COMMAND,
        *jobs.COMMANDS,
        *corpora.COMMANDS,
        export.COMMAND,
        learn.COMMAND,
        purge.COMMAND,
        *moderation.COMMANDS,
        audit.COMMAND,
        config.COMMAND,
    )
)
