"""Long lists, a page at a time."""

from collections.abc import Sequence

from bot.commands.definition import Parameter
from core.errors import Refusal
from core.text.numbers import counted

PAGE = Parameter("page", "Which page of a long list", int, 1, 10_000)


def page_of[T](rows: Sequence[T], page: int, size: int, command: str) -> list[T | str]:
    pages = max(1, -(-len(rows) // size))
    if page > pages:
        raise Refusal(f"That list has {counted(pages, 'page')}. Try: !{command} --page {pages}")
    shown: list[T | str] = list(rows[(page - 1) * size : page * size])
    if pages > 1:
        shown.append(f"Page {page} of {pages}." + (f" Next: !{command} --page {page + 1}" if page < pages else ""))
    return shown
