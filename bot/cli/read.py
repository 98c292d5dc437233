"""`bray read`: what Bray would learn from files. It needs no Redis and no worker."""

import asyncio
import sys
from argparse import ArgumentParser
from collections import Counter

import msgspec

from bot.cli.arguments import add_options, values_of
from bot.commands.train import READ_OPTIONS, too_large
from bot.platforms.terminal.files import open_path
from bot.processes.supervisor import Supervisor
from core.errors import Refusal
from core.limits import MB, Limits
from core.readers.options import ReadOptions
from core.readers.read import read_file
from core.readers.reading import Reading
from core.settings import load_settings
from core.text.numbers import counted
from core.text.plain import without_controls


class _Row(msgspec.Struct, gc=False):
    speaker: str | None
    text: str


def read(parser: ArgumentParser, arguments: list[str], supervisor: Supervisor) -> int:
    parser.add_argument("files", nargs="+", metavar="FILE", help="files or folders")
    add_options(parser, READ_OPTIONS)
    given, limits = parser.parse_intermixed_args(arguments), load_settings().limits
    values = {name.replace("-", "_"): value for name, value in values_of(given, READ_OPTIONS).items()}
    options, failed = msgspec.convert(values, ReadOptions), False
    for path in given.files:
        try:
            name, data = asyncio.run(_load(path, limits))
            reading = read_file(name, data, options, limits)
        except Refusal as refusal:
            summary, failed = str(refusal), True
        else:
            rows = (_Row(line.speaker, line.text) for line in reading.lines)
            sys.stdout.buffer.write(msgspec.json.Encoder().encode_lines(rows))
            sys.stdout.flush()
            summary = _summary(name, reading)
        print(without_controls(summary), file=sys.stderr)
    return int(failed)


async def _load(path: str, limits: Limits) -> tuple[str, bytes]:
    file, data = open_path(path, limits), bytearray()
    async for chunk in file.chunks():
        data += chunk
        if max(len(data), file.size) > limits.max_upload_mb * MB:
            raise too_large(file, limits.max_upload_mb)
    return file.name, bytes(data)


def _summary(name: str, reading: Reading) -> str:
    speakers = Counter(line.speaker for line in reading.lines if line.speaker)
    size = f"{counted(len(reading.lines), 'line')}, {counted(len(speakers), 'speaker')}"
    rows = [f"{name}: {', '.join(reading.formats)}, {size}."]
    for title, counts in (("Speakers", speakers), ("Skipped", reading.skipped)):
        if counts:
            rows.append(f"{title}: {', '.join(f'{what} ({count:,})' for what, count in counts.most_common(10))}.")
    return "\n".join([*rows, *reading.problems, *reading.doubts])
