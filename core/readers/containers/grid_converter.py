"""A program that converts the spreadsheet or Parquet file on its standard input to text.

Its arguments are the most bytes to write, bytes of memory, and seconds. It writes each table as a null character, a row
with the table's name, and the table. It stops soon after passing the first limit, and aborts at the others.
"""

import contextlib
import csv
import io
import json
import os
import resource
import sys
from collections.abc import Iterator

_BATCH_ROWS = 1000


def sheet_rows(data: bytes) -> Iterator[str]:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book, row = CalamineWorkbook.from_filelike(io.BytesIO(data)), io.StringIO()
    writer = csv.writer(row, lineterminator="\n")
    for sheet in book.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible and (cells := book.get_sheet_by_name(sheet.name)).height:
            yield f"\0{' '.join(sheet.name.replace('/', ' ').split())}\n"
            for values in cells.iter_rows():
                writer.writerow(int(one) if isinstance(one, float) and one.is_integer() else one for one in values)
                yield row.getvalue().replace("\0", "")
                row.truncate(row.seek(0))


def parquet_rows(data: bytes) -> Iterator[str]:
    os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "system"  # the default one reserves more than the memory limit
    import pyarrow.parquet

    def as_text(value: object) -> str:
        return "" if isinstance(value, bytes) else str(value)  # a picture or a recording, or else a date

    yield "\0\n"
    for batch in pyarrow.parquet.ParquetFile(pyarrow.BufferReader(data)).iter_batches(_BATCH_ROWS, use_threads=False):
        for record in batch.to_pylist():
            yield json.dumps(record, ensure_ascii=False, default=as_text) + "\n"


def main(room: int, memory: int, seconds: int) -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # pyarrow imports numpy, which sets memory aside for each thread
    for limit, most in (resource.RLIMIT_CORE, 0), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_DATA, memory):
        with contextlib.suppress(ValueError):  # macOS has no limit on memory
            resource.setrlimit(limit, (most, most))
    data = sys.stdin.buffer.read()
    try:
        for row in parquet_rows(data) if data.startswith(b"PAR1") else sheet_rows(data):
            room -= sys.stdout.buffer.write(row.encode(errors="replace"))
            if room < 0:
                return
    except MemoryError:
        os.abort()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
