"""How many of a novel's quotations get a speaker, and how many of those are right.

python -m benchmarks.novels FOLDER [NOVEL ...] [--errors]

FOLDER holds novels of the Project Dialogism Novel Corpus, whose annotators labelled every quotation. Each has
novel.txt, characters.csv and quotations.csv. Quotations of under five words are left out. A speaker is right only if
Bray's name for them is one that the annotators list, give or take a title. "In any name" takes each
voice to be whoever says most of its lines. The share that is tagged with a name is
the most that reading tags alone could give.
"""

import argparse
import ast
import csv
import time
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from core.limits import Limits
from core.lines import Line
from core.readers.options import ReadOptions
from core.readers.read import read_file
from core.text.names import is_title, name_key

FEWEST_WORDS = 5
MATCHED_LETTERS = 40


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def untitled(name: str) -> str:
    return name_key("".join(word for word in name.split() if not is_title(word)))


def characters_called(name: str, aliases: dict[str, list[str]]) -> set[str]:
    """Return the characters who have exactly this name, or else the only one who has it under another title."""
    key = name_key(name)
    exact = {one for one, names in aliases.items() if {key, f"the{key}"} & set(map(name_key, names))}
    loose = {one for one, names in aliases.items() if untitled(name) in map(untitled, names)}
    return exact or (loose if len(loose) == 1 else set())


def attributions(quotations: list[dict[str, str]], lines: list[Line]) -> Iterator[str | None]:
    """Yield the speaker of the line in which each quotation begins."""
    letters = [name_key(line.text) for line in lines]
    book, ends, position = "".join(letters), list(accumulate(map(len, letters))), 0
    for quotation in quotations:
        opening = name_key(quotation["quoteText"])[:MATCHED_LETTERS]
        found = book.find(opening, position)
        found = found if found >= 0 else book.find(opening)
        position = max(found, 0) or position
        yield lines[bisect_right(ends, found)].speaker if found >= 0 else None


def measure(folder: Path, show_errors: bool) -> str:
    data = (folder / "novel.txt").read_bytes()
    start = time.process_time()
    lines = read_file("novel.txt", data, ReadOptions(), Limits()).lines
    seconds = time.process_time() - start
    aliases = {
        row["Main Name"]: [row["Main Name"], *ast.literal_eval(row["Aliases"])]
        for row in table(folder / "characters.csv")
    }
    called = {name: characters_called(name, aliases) for name in {line.speaker for line in lines} if name}
    quotations = [row for row in table(folder / "quotations.csv") if len(row["quoteText"].split()) >= FEWEST_WORDS]
    given = [(row, name) for row, name in zip(quotations, attributions(quotations, lines), strict=True) if name]
    wrong = [(row, name) for row, name in given if row["speaker"] not in called[name]]
    for row, name in wrong if show_errors else ():
        print(f"{name}, not {row['speaker']} ({row['quoteType']}): {' '.join(row['quoteText'].split())[:70]}")
    pairs = Counter((name, row["speaker"]) for row, name in given)
    consistent = sum({name: count for (name, _), count in reversed(pairs.most_common())}.values())
    explicit = sum(row["quoteType"] == "Explicit" for row in quotations)
    shares = (
        explicit / len(quotations),
        len(given) / len(quotations),
        1 - len(wrong) / len(given),
        consistent / len(given),
    )
    cells = " | ".join(f"{share:.1%}" for share in shares)
    return f"| {folder.name} | {len(quotations):,} | {cells} | {seconds * 100_000 / len(data.split()):.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("novels", nargs="*", metavar="NOVEL", help="by default, all")
    parser.add_argument("--errors", action="store_true", help="list the quotations that were given to the wrong person")
    arguments = parser.parse_args()
    print("| Novel | Quotations | Name in tag | Given a speaker | Rightly | In any name | CPU s per 100,000 words |")
    print("|---" + "|--:" * 6 + "|")
    for name in arguments.novels or sorted(path.name for path in arguments.folder.iterdir() if path.is_dir()):
        print(measure(arguments.folder / name, arguments.errors), flush=True)


if __name__ == "__main__":
    main()
