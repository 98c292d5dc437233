"""Time and peak memory of each reader, at a usual size and at ten times that; or its counts of speeches.

python -m benchmarks.readers DATA [--counts] [--megabytes N] [--only READER ...]

DATA is the folder of public files. Kinds with no large sample there are generated from South Park's lines.
"""

import argparse
import csv
import gzip
import html
import io
import json
import multiprocessing
import resource
import sys
import tempfile
import textwrap
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path

from core.limits import MB, Limits
from core.readers.options import ReadOptions
from core.readers.read import read_file
from tests.core.readers import uploads

Speeches = list[tuple[str, str]]

SOUTH_PARK = "corpora/southpark/Season-1.csv"
SHREK = {"Shrek": 264, "Donkey": 229, "Fiona": 142}
SHREK_SCREENPLAY = {"Shrek": 247, "Donkey": 204, "Fiona": 123}
# Model-labelled, with a CSV reader or a regular expression.
REFERENCE_COUNTS = {
    "corpora/shrek/shrek_fandom.csv": SHREK | {"Lord Farquaad": 59},
    "corpora/shrek/shrek_colon_labels_DERIVED.txt": SHREK,
    "corpora/shrek/shrek_screenplay_centred_crlf.txt": SHREK_SCREENPLAY,
    "corpora/shrek/shrek_screenplay_flush_left.txt": SHREK_SCREENPLAY | {"Shrek": 248, "Farquaad": 49},
    "corpora/books/earnest_play_en.txt": {"Jack": 218, "Algernon": 201, "Cecily": 152, "Gwendolen": 101},
    "formats/fountain/brick_and_steel.fountain": {"Steel": 9, "Brick": 4, "Cognito": 3},
    "formats/fountain/dialogue.fountain": {"Eve": 6, "Adam": 5},
}
SAMPLES = {
    "prose": "corpora/vlogbrothers.txt",
    "prose, Chinese": "corpora/books/hongloumeng_zh.txt",
    "novel": "benchmarks/novels/OliverTwist/novel.txt",
    "play": "corpora/t8.shakespeare.txt",
    "transcript": "corpora/shrek/shrek_colon_labels_DERIVED.txt",
    "screenplay": "corpora/shrek/shrek_screenplay_centred_crlf.txt",
    "Fountain": "formats/fountain/brick_and_steel.fountain",
    "SRT": "formats/srt/pysrt_windows-1252.srt",
    "WebVTT": "formats/vtt/youtube_auto_rolling_fr.vtt",
    "WhatsApp": "formats/whatsapp/whatsr_englishandroidampm.txt",
}


def rows(template: str, head: str = "") -> Callable[[Speeches], str]:
    return lambda speeches: head + "".join(template.format(name=name, text=text) for name, text in speeches)


def chunks(items: list, size: int) -> Iterator[list]:
    return (items[start : start + size] for start in range(0, len(items), size))


def as_csv(header: str, records: Iterable[Iterable[str]]) -> str:
    table = io.StringIO()
    csv.writer(table).writerows([header.split(","), *records])
    return table.getvalue()


def screenplay_rows(speeches: Speeches) -> list[tuple[int, str]]:
    laid_out = []
    for name, text in speeches:
        laid_out += [(22, name.upper()), *((10, row) for row in textwrap.wrap(text, 35)), (0, "")]
    return laid_out


def paragraphs(speeches: Speeches) -> str:
    return "".join(f"<p><b>{name}:</b> {html.escape(text)}</p>\n" for name, text in speeches)


def ass_subtitles(speeches: Speeches) -> str:
    starts = (time.strftime("%H:%M:%S.00", time.gmtime(second)) for second in range(len(speeches)))
    return "[Script Info]\n[Events]\n" + "".join(
        f"Dialogue: 0,{start},{start},Default,{name},0,0,0,,{text}\n"
        for start, (name, text) in zip(starts, speeches, strict=True)
    )


def discord_package(speeches: Speeches) -> bytes:
    messages = [{"ID": 9, "Timestamp": "2024-01-31 10:00:00", "Contents": text} for _, text in speeches]
    return uploads.zipped({"messages.json": messages, "Account/user.json": {"id": "812", "username": "zoe"}})


def slack_export(speeches: Speeches) -> bytes:
    days = {
        f"room{number}/2024-01-31.json": [uploads.slack_message(text, name) for name, text in day]
        for number, day in enumerate(chunks(speeches, 20))
    }
    return uploads.zipped({"channels.json": [{"name": path.split("/")[0]} for path in days], **days})


def telegram_export(speeches: Speeches) -> dict:
    return {"messages": [uploads.telegram_chat(f"{text} 🙂")["messages"][0] for _, text in speeches]}


GENERATORS: dict[str, Callable[[Speeches], object]] = {
    "ASS": ass_subtitles,
    "CSV": lambda speeches: as_csv("Season,Episode,Character,Line", (("1", "1", *speech) for speech in speeches)),
    "XLSX": lambda speeches: uploads.xlsx(Lines=[("who", "text"), *(map(html.escape, row) for row in speeches)]),
    "Parquet": lambda speeches: uploads.parquet([{"speaker": name, "text": text} for name, text in speeches]),
    "wikitext": rows(":'''[[{name}]]''': {text}\n"),
    "JSON": lambda speeches: [{"speaker": name, "text": text} for name, text in speeches],
    "JSON Lines": lambda speeches: "\n".join(json.dumps({"name": name, "text": text}) for name, text in speeches),
    "Discord JSON": lambda speeches: uploads.discord_export(
        [uploads.discord_message(text, name) for name, text in speeches]
    ),
    "Discord CSV": lambda speeches: as_csv(
        "AuthorID,Author,Date,Content", (("11", name, "2024-01-31T10:00:00Z", text) for name, text in speeches)
    ),
    "Discord TXT": rows("[1/31/2024 10:00 AM] {name}\n{text}\n\n"),
    "Discord package": discord_package,
    "Slack zip": slack_export,
    "Telegram": telegram_export,
    "IRC": rows("[10:00] <{name}> {text}\n"),
    "gzip": lambda speeches: gzip.compress(rows("{name}: {text}\n")(speeches).encode(), 1),
    "zip": lambda speeches: uploads.zipped(
        {f"{number}.txt": rows("{text}\n")(part) for number, part in enumerate(chunks(speeches, 50))}
    ),
    "HTML": lambda speeches: f"<html>{paragraphs(speeches)}</html>",
    "EPUB": lambda speeches: uploads.epub([paragraphs(part) for part in chunks(speeches, 300)]),
    "DOCX": lambda speeches: uploads.docx([("", html.escape(f"{name}: {text}")) for name, text in speeches]),
    # A tenth of the text: a feature film's screenplay has about 100 kB.
    "PDF": lambda speeches: uploads.pdf(list(chunks(screenplay_rows(speeches[: len(speeches) // 10]), 55))),
}


def make_input(reader: str, data: Path, size: int, path: Path) -> None:
    """About `size` bytes of the sample, or a file that holds that much speech."""
    if reader in SAMPLES:
        sample = (data / SAMPLES[reader]).read_bytes()
        whole = (sample + b"\n") * (size // len(sample) + 1)
        path.write_bytes(whole[: whole.rfind(b"\n", 0, size) + 1])
        return
    with (data / SOUTH_PARK).open(encoding="utf-8", newline="") as table:
        speeches = [
            (row["Character"].split()[0].strip(","), " ".join(row["Line"].split()))
            for row in csv.DictReader(table)
            if "(" not in row["Line"] and ")" not in row["Line"]
        ]
    count = size * len(speeches) // sum(len(text) for _, text in speeches)
    # Each round of the speeches is numbered, since a table's duplicated rows count once.
    numbered = ((name, f"Take {n // len(speeches)}, {text}") for n, (name, text) in enumerate(cycle(speeches)))
    path.write_bytes(uploads.as_bytes(GENERATORS[reader](list(islice(numbered, count)))))


def measure(path: Path) -> str:
    data = path.read_bytes()
    start = time.perf_counter()
    reading = read_file(path.name, data, ReadOptions(), Limits())
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return f"{len(data) / MB:.1f} | {len(reading.lines):,} | {seconds:.2f} | {peak / MB:.0f}"


def print_timings(data: Path, size: int, readers: list[str]) -> None:
    print("| Reader | File MB | Lines | Seconds | Peak MB | ×10: file MB | Lines | Seconds | Peak MB |")
    print("|---" + "|--:" * 8 + "|")
    # Each step has a fresh process, whose peak memory is its own.
    pool = multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1)
    with pool, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        for reader in readers:
            cells = []
            for scale in 1, 10:
                pool.apply(make_input, (reader, data, size * scale, path))
                cells.append(pool.apply(measure, (path,)))
            print(f"| {reader} | {' | '.join(cells)} |", flush=True)


def print_counts(data: Path) -> None:
    print("| File | Speaker | Read | Reference | Difference |\n|---|---|--:|--:|--:|")
    for name, reference in REFERENCE_COUNTS.items():
        reading = read_file(name, (data / name).read_bytes(), ReadOptions(), Limits())
        counts = Counter(line.speaker for line in reading.lines)
        for speaker, expected in reference.items():
            difference = counts[speaker] / expected - 1
            print(f"| {Path(name).name} | {speaker} | {counts[speaker]} | {expected} | {difference:+.1%} |")


def main() -> None:
    readers = [*SAMPLES, *GENERATORS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--counts", action="store_true", help="compare the main speakers' counts with the reference")
    parser.add_argument("--megabytes", type=float, default=1, help="the usual size (default: 1)")
    parser.add_argument("--only", nargs="+", choices=readers, default=readers, metavar="READER")
    arguments = parser.parse_args()
    if arguments.counts:
        print_counts(arguments.data)
    else:
        print_timings(arguments.data, int(arguments.megabytes * MB), arguments.only)


if __name__ == "__main__":
    main()
