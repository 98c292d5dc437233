"""The chat at a keyboard, with history and completion. A long job goes on while you keep typing."""

import asyncio
import contextlib
from pathlib import Path

from prompt_toolkit import PromptSession, print_formatted_text
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.history import FileHistory
from prompt_toolkit.patch_stdout import patch_stdout

from bot.messages import Post
from bot.platforms.terminal.completion import CommandCompleter
from bot.platforms.terminal.session import TerminalSession, save_files

_HOLD_PROMPT_SECONDS = 2


async def converse(session: TerminalSession, history: Path) -> None:
    prompt_session = PromptSession[str](
        history=_private_history(history), completer=CommandCompleter(session), complete_while_typing=False
    )
    running: dict[asyncio.Task[None], str] = {}  # each running command's progress text

    async def say(line: str) -> None:
        task = asyncio.current_task()
        assert task

        def on_progress(text: str) -> None:
            running[task] = text
            prompt_session.app.invalidate()

        on_progress("")
        try:
            _show(await session.say(line, on_progress, print))
        finally:
            del running[task]
            prompt_session.app.invalidate()

    print("Bray is listening. Try !speak Donkey, or !help. Tab completes, and Ctrl-D leaves.")
    with patch_stdout(), contextlib.suppress(EOFError, KeyboardInterrupt):
        try:
            while True:
                line = await prompt_session.prompt_async(
                    "> ", rprompt=lambda: "  ".join(running.values()), handle_sigint=False
                )
                if line.strip():
                    await asyncio.wait([asyncio.create_task(say(line))], timeout=_HOLD_PROMPT_SECONDS)
        except EOFError:
            if running:
                print("Finishing what is running. Ctrl-C abandons it.")
                await asyncio.wait(running)
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)


def _private_history(path: Path) -> FileHistory:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o600)
    return FileHistory(path)


def _show(post: Post | None) -> None:
    if not post:
        print_formatted_text(
            FormattedText([("ansibrightblack", "That is no command of mine. Type help to list them.")])
        )
        return
    label = [("bold ansicyan", post.voice + (":\n" if "\n" in post.body else ": "))] if post.voice else []
    remarks = [("ansibrightblack", f"\n{remark}") for remark in (post.note, *save_files(post)) if remark]
    print_formatted_text(FormattedText([*label, ("" if post.ok else "ansiyellow", post.body), *remarks]))
