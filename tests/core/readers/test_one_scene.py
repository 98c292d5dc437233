"""However one scene is saved, it gives the same lines, with nothing added."""

import pytest

from core.limits import Limits
from tests.core.readers.scene import SCENE, srt, written
from tests.core.readers.uploads import epub, parquet, pdf, read, refusal, said, xlsx, zipped

SCREENPLAY = " " * 30 + "{NAME}\n" + " " * 20 + "{text}\n\n\n"
TABLE = "<table>{}</table>".format(
    written(
        '<tr><td epub:type="z3998:persona">{name}</td><td><p>{text}</p></td></tr>',
        ['<tr><td/><td><i epub:type="z3998:stage-direction"><b>Newt</b> swims by.</i></td></tr>'],
    )
)


def paged(marks):
    """A screenplay with a mark straight under the last speech of each page."""
    pages = (written(SCREENPLAY, scene=SCENE[start : start + 2]).rstrip("\n") for start in range(0, 8, 2))
    return "".join(f"{page}\n{' ' * 20}{mark}\n\n\n\n\n" for page, mark in zip(pages, marks, strict=True))


FORMS = {
    "underscores": written("{name}_: {text}\n"),
    "directions under a label": "who,text\n" + written('{name},"{text}"\n', ["Scene Setting,Mist lifts.\n"] * 2),
    "directions under any label": "who,text\n"
    + written('{name},"{text}"\n', [f"Xyz,{name} looks away.\n" for name in ("Heron", "Toad", "Newt")]),
    "headings with a colon": written("{NAME}: {text}\n\n", ["EXTERIOR: THE POND\n\n", "INTERIOR: A LOG\n\n"] * 2),
    "pauses in a play": written("{name}. {text}\n\n", ["Пауза. Идёт дождь.\n\n"] * 3),
    "action under a speech": written("{NAME}: {text}\n", ["        The reeds bend.\n", "        Rain falls.\n"]),
    "footers": paged(f"Pond / Reading Copy / p. {page}" for page in range(1, 5)),
    "footers with the page first": paged(f"Page {page} of 4 - for study only" for page in range(1, 5)),
    "revision headers": paged(
        f"POND - {colour} Rev. (0{n}/12/24)   {page}."
        for n, (colour, page) in enumerate([("Blue", 12), ("Pink", "13A"), ("Blue", 14), ("Green", 15)], 1)
    ),
    "labels between dashes": written("- {name} -\n{text}\n\n"),
    "R's table": '"act" "who" "says"\n' + written('"{n}" 1 "{name}" "{text}"\n'),
    "a long separator": written("L{n} +++$+++ m0 +++$+++ {NAME} +++$+++ {text}\n"),
    "a table pasted twice": "who,text\n" + written('{name},"{text}"\n') * 2,
    "labels inside cells": [f"{name}: {text}" for name, text in SCENE],
    "trailing commas": "[\n" + written('{{"character": "{name}", "quote": "{text}",}},\n') + "]",
    "JavaScript": "export const quotes = [\n" + written("{{who: '{name}', text: '{text}'}},\n") + "];",
    "keyed by speaker": {"title": "Pond", "dialogue": [{name: text} for name, text in SCENE]},
    "from and value": [{"id": "a", "conversations": [{"from": name, "value": text} for name, text in SCENE]}],
    "role and content": {
        "messages": [
            {"role": name, "content": [{"type": "text", "text": text}]}
            for name, text in [("system", "Be brief."), *SCENE]
        ]
    },
    "keyed, with ids and actions": [{"ACTION": "Mist lifts."}, *({name: text, "_id": "a1"} for name, text in SCENE)],
    "names in lists": [{"number": n, "names": [name], "utterances": [text]} for n, (name, text) in enumerate(SCENE)],
    "quoted speeches": written('{n} {name}: "{text}"\n'),
    "block quotes": written("> **{NAME}**\n> {text}\n\n"),
    "signed quotations": written("{n}. “{text}” — {name}, The Pond\n"),
    "a fortune file": written("{text}\n\t\t-- {name}\n%\n"),
    "parallel lists": [{"id": "a", "speakers": [s for s, _ in SCENE], "utterances": [t for _, t in SCENE]}],
    "Ren'Py": "".join(f'define {name[0]} = Character(_("{name}"))\n' for name in ("Heron", "Toad", "Newt"))
    + 'label start:\n    play music "dawn.ogg"\n    "Mist lifts."\n'
    + written(
        '    {name[0]} cross "{{i}}{text}{{/i}}{{w=0.5}}"\n', ['    menu:\n        "Wait.":\n            pass\n']
    ),
    "wikitext": "{{Tabs|next=Frost}}\n== Pond ==\n[[File:Stone.png|thumb|The stone]]\n"
    + written(":'''[[{name} (pond)|{name}]]''': ''[softly]'' {text}<ref>Pilot.</ref>\n")
    + "[[Category:Transcripts]]",
    "wikitext templates": written("{{{{L|{name}|{text}}}}}\n", ["{{L|''Mist lifts.''}}\n"]),
    "a wikitext table": "{| class=wikitable\n" + written("|-\n!{name}\n|{text}\n", ["|-\n|\n|Mist lifts.\n"]) + "|}",
    "a play set as a table": epub([TABLE]),
    "Final Draft": '<?xml version="1.0" encoding="UTF-8"?><FinalDraft><Content>'
    + written(
        '<Paragraph Type="Character"><Text>{NAME}</Text></Paragraph>'
        '<Paragraph Type="Parenthetical"><Text>(softly)</Text></Paragraph>'
        '<Paragraph Type="Dialogue">\n<Text>{text[0]}</Text>\n<Text>{text}</Text></Paragraph>',
        ['<Paragraph Type="Action"><Text>Mist lifts.</Text></Paragraph>'],
        [(name, f"\u200b{text}") for name, text in SCENE],
    )
    + "</Content><TitlePage><Paragraph><Text>POND</Text></Paragraph></TitlePage></FinalDraft>",
    "TEI": "<TEI>" + written("<sp><speaker>{name}</speaker><stage>softly</stage><l>{text}</l></sp>") + "</TEI>",
    "bracketed names in subtitles": srt("[reeds rustling]", *(f"[{name}]\n{text}" for name, text in SCENE)),
    "a spreadsheet": xlsx(Pond=[("Speaker", "Line"), *SCENE], Empty=[], Notes=[("Exported today",)]),
    "Parquet": parquet([{"speaker": name, "text": text, "audio": b"\0"} for name, text in SCENE]),
    "a PDF without spaces": pdf(
        [[row for name, text in SCENE for row in ((22, name.upper()), (10, text), (0, ""))]], word_gap=280
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_scene_comes_out_whole_and_alone(form):
    reading = read(FORMS[form])
    assert [(line.speaker, line.text) for line in reading.lines] == SCENE
    assert not (reading.doubts or reading.problems or any(line.author for line in reading.lines))


def test_a_part_may_be_named_by_a_long_office():
    office = "Second Porter from the Village Below the Hill"
    assert said(written("{name}: {text}\n").replace("Toad", office))[1] == (office, SCENE[1][1])


def test_a_narrator_and_a_quiet_character_are_not_taken_for_directions():
    extras = [
        "Narrator: Heron looked away.\nSnail: The water is cold.\n",
        "Narrator: Toad sat down.\nSnail: So cold.\n",
    ]
    assert {"Narrator", "Snail"} < {name for name, _ in said(written("{name}: {text}\n", extras * 2))}


def test_a_column_names_the_speakers_if_its_values_are_said_as_names():
    table = "beast,text\n" + written('{name},"{text} Ask Toad or Heron."\n')
    assert [name for name, _ in said(table)] == [name for name, _ in SCENE]


def test_a_column_that_may_name_speakers_is_pointed_out():
    reading = read("beast,text\n" + written('{name},"{text}"\n{name},"Well, {text}"\n'))
    assert reading.doubts == ["The column “beast” may name speakers. If so, choose it with --speaker-column."]


def test_a_game_may_define_its_characters_in_another_file():
    cast = "".join(f'define {name[0]} = Character("{name}")\n' for name in ("Heron", "Toad", "Newt"))
    story = 'screen map():\n    variant "small"\nlabel start:\n' + written('    {name[0]} "{text}"\n')
    assert said(zipped({"act1.rpy": story, "cast.rpy": cast})) == SCENE


def test_a_footer_without_a_number_is_found_by_its_rhythm():
    scenes = [[(name, f"{word}, {text}") for name, text in SCENE] for word in ("Oh", "Ah", "So", "No", "Now", "Well")]
    pages = (written(SCREENPLAY, scene=scene).rstrip() + f"\n{' ' * 20}For study purposes only\n\n" for scene in scenes)
    assert said("".join(pages)) == [speech for scene in scenes for speech in scene]


def test_a_short_line_that_is_said_again_later_is_kept():
    assert said("who,text\nHeron,No.\nToad,Yes.\nHeron,No.\n") == [("Heron", "No."), ("Toad", "Yes."), ("Heron", "No.")]


def test_each_sheet_of_a_workbook_is_a_table_of_its_own():
    book = xlsx(One=[("who", "text"), *SCENE[:4]], Two=[("line", "speaker"), *(row[::-1] for row in SCENE[4:])])
    assert said(book) == SCENE


def test_a_table_that_unpacks_to_too_much_is_refused():
    assert "unpacks to more than 1 MB" in refusal(parquet([{"text": "ha " * 1000}] * 1000), Limits(max_unpacked_mb=1))


def test_a_sheet_with_a_cell_in_its_far_corner_is_refused_without_harm():
    corners = '<row r="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    assert "as CSV" in refusal(xlsx(Pond=corners))
