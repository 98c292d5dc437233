"""Small uploads of every kind, and helpers that read them."""

import io
import json
import zipfile

import pytest

from core.errors import Refusal
from core.limits import Limits
from core.readers.options import ReadOptions
from core.readers.read import read_file

PNG = b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(40)
BANNER = "=" * 62


def read(data, limits=None, **options):
    return read_file("upload", as_bytes(data), ReadOptions(**options), limits or Limits())


def said(data, **options):
    return [(line.speaker, line.text) for line in read(data, **options).lines]


def refusal(data, limits=None, **options):
    with pytest.raises(Refusal) as caught:
        read(data, limits, **options)
    return str(caught.value)


def as_bytes(data):
    if isinstance(data, list | dict):
        data = json.dumps(data, indent=1, ensure_ascii=False)
    return data.encode() if isinstance(data, str) else data


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), as_bytes(data), compression)
    return packed.getvalue()


def pdf(pages, word_gap=None):
    """Build a PDF in Courier. Each page is a list of (column, text) rows. A `word_gap` replaces each space."""

    def shown(text):
        return f"[({text.replace(' ', f') -{word_gap} (')})] TJ" if word_gap else f"({text}) Tj"

    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for rows in pages:
        drawn = "".join(
            f"BT /F 12 Tf 1 0 0 1 {108 + 7.2 * column:.1f} {720 - 12 * row} Tm {shown(text)} ET\n"
            for row, (column, text) in enumerate(rows)
            if text
        )
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
        objects.append(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects)} 0 R>>"
        )
    kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"
    pieces, table, size = ["%PDF-1.4\n"], ["0000000000 65535 f \n"], 9
    for number, body in enumerate(objects, 1):
        table.append(f"{size:010} 00000 n \n")
        pieces.append(f"{number} 0 obj\n{body}\nendobj\n")
        size += len(pieces[-1])
    end = f"xref\n0 {len(table)}\n{''.join(table)}trailer<</Size {len(table)}/Root 1 0 R>>\n"
    return f"{''.join(pieces)}{end}startxref\n{size}\n%%EOF".encode("latin-1", "replace")


def xlsx(**sheets):
    """Build a workbook. Each sheet is a list of rows, or its XML."""

    def sheet_xml(rows):
        cells = ("".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in row) for row in rows)
        body = rows if isinstance(rows, str) else "".join(f"<row>{row}</row>" for row in cells)
        return f"<worksheet><sheetData>{body}</sheetData></worksheet>"

    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    links = "".join(f'<Relationship Id="{n}" Type="{kind}/worksheet" Target="worksheets/{n}.xml"/>' for n in sheets)
    book = f'<Relationship Id="book" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": f"<Relationships>{book}</Relationships>",
            "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>{listed}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"xl/worksheets/{name}.xml": sheet_xml(rows) for name, rows in sheets.items()},
        }
    )


def parquet(records):
    import pyarrow.parquet

    packed = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), packed)
    return packed.getvalue()


def docx(paragraphs, styles=""):
    """Build a DOCX file from (properties as XML, text) pairs."""
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    body = "".join(f"<w:p><w:pPr>{look}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>" for look, text in paragraphs)
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {space}>{styles}</w:styles>",
        }
    )


def epub(chapters, extra=None):
    """Build an EPUB whose file names sort in the reverse of the spine's order."""
    names = [f"part {len(chapters) - number}.xhtml" for number in range(len(chapters))]
    items = "".join(f'<item id="c{n}" href="{name.replace(" ", "%20")}"/>' for n, name in enumerate(names))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(names)))
    pages = {
        f"book/{name}": f'<?xml version="1.0"?><html><head><title/></head><body>{chapter}</body></html>'
        for name, chapter in sorted(zip(names, chapters, strict=True))
    }
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": '<container><rootfile full-path="book/all.opf"/></container>',
            "book/all.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
            **pages,
            **(extra or {}),
        }
    )


def discord_message(content, name="zoë", user="11", **more):
    author = {"id": user, "name": name, "isBot": more.pop("bot", False)}
    message = {"id": "900", "type": "Default", "timestamp": "2024-01-31T10:00:00+01:00"}
    return {**message, "content": content, "author": author, **more}


def discord_export(messages, kind="GuildTextChat"):
    return {"guild": {"name": "Pond"}, "channel": {"id": "5", "type": kind}, "messages": messages}


def slack_message(text, user="U1", **more):
    return {"type": "message", "user": user, "text": text, "ts": "1706695200.000100", **more}


def telegram_chat(text, kind="personal_chat", **more):
    message = {"id": 7, "type": "message", "date_unixtime": "1706695200", "from": "Zoë", "from_id": "user11"}
    return {"name": "Pond", "type": kind, "messages": [{**message, "text": text, **more}]}


_SAID = "The café by the pond is open."
CHATS = {
    "DiscordChatExporter JSON": as_bytes(discord_export([discord_message(_SAID)])).decode(),
    "DiscordChatExporter CSV": (
        f'AuthorID,Author,Date,Content,Attachments,Reactions\n"11","zoë","2024-01-31T10:00:00Z","{_SAID}","",""\n'
    ),
    "DiscordChatExporter text": (
        f"{BANNER}\nGuild: Pond\nChannel: general\n{BANNER}\n\n[1/31/2024 10:00 AM] zoë\n{_SAID}\n"
    ),
    "Slack export": as_bytes([slack_message(_SAID)]).decode(),
    "Telegram export": as_bytes(telegram_chat(_SAID)).decode(),
    "WhatsApp chat": f"1/31/24, 10:00 AM - Zoë: {_SAID}\n",
    "IRC log": f"[10:00] <zoe> {_SAID}\n",
}
TEXTS = CHATS | {
    "CSV table": f'speaker,text\nHeron,{_SAID}\nToad,"Good, I am hungry."\n',
    "JSON table": as_bytes([{"speaker": "Heron", "text": _SAID}]).decode(),
    "subtitles": f"1\n00:00:01,000 --> 00:00:02,000\n{_SAID}\n\n2\n00:00:03,000 --> 00:00:04,000\nGood.\n",
    "Fountain screenplay": f"Title: Pond\nAuthor: Nobody\n\nEXT. POND - DAY\n\nHERON\n{_SAID}\n\nTOAD\nGood.\n",
    "screenplay": f"{' ' * 22}HERON\n{' ' * 10}{_SAID}\n\n{' ' * 22}TOAD\n{' ' * 10}Good.\n\nThey wait.\n\n" * 4,
    "play": f"Heron.  {_SAID}\n\nToad.  Good, I am hungry.  [Hops.]\n\n" * 6,
    "transcript": f"HERON: {_SAID}\nTOAD: Good, I am hungry.\n" * 4,
    "prose": f"{_SAID} The heron went there every day, and the toad went with her.\n",
}
