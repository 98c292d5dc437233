"""Tab completion of commands, options, voices, corpora and paths."""

from collections.abc import AsyncGenerator, Iterable

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from bot.commands import COMMANDS
from bot.platforms.terminal.session import TerminalSession


class CommandCompleter(Completer):
    def __init__(self, session: TerminalSession) -> None:
        self._session = session

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        return ()  # voices come from a worker, so everything happens in the asynchronous form

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion]:
        *before, word = document.text_before_cursor.lstrip().split(" ")
        command = COMMANDS.get(before[0].lstrip("!?$%;+=^&").lower()) if before else None
        if not before:
            prefix = word[:1] if word and not word[0].isalnum() else "!"
            names = [prefix + name for name in COMMANDS if name.startswith(word.removeprefix(prefix))]
        elif not command:
            names = []
        elif word.startswith("-"):
            names = [f"--{option.name}" for option in command.options if f"--{option.name}".startswith(word)]
        elif command.name == "help":
            names = [name for name in COMMANDS if name.startswith(word)]
        elif command.takes_files and (len(before) > 1 or "/" in word):
            for completion in PathCompleter(expanduser=True).get_completions(Document(word), complete_event):
                yield completion
            return
        elif len(before) == 1 and command.arguments and command.arguments[0].completes:
            names = await self._session.router.suggest(command.arguments[0].completes, word, self._session.message())
        else:
            names = []
        for name in names:
            yield Completion(name, -len(word))
