"""One short scene, and helpers that write it out in the forms that people upload."""

SCENE = [
    ("Heron", "Did you move my stone?"),
    ("Toad", "I needed it, as a table."),
    ("Heron", "You have no chairs."),
    ("Newt", "May I have the crumbs?"),
    ("Toad", "I ate them myself."),
    ("Heron", "Then give me back my stone."),
    ("Newt", "I think it has sunk."),
    ("Toad", "We shall all stand, then."),
]


def written(template, between=(), scene=SCENE):
    """Write each speech with a template of `name`, `NAME`, `text` and `n`. One of `between` follows every second."""
    extras = iter(between)
    return "".join(
        template.format(name=name, NAME=name.upper(), text=text, n=n) + (next(extras, "") if n % 2 else "")
        for n, (name, text) in enumerate(scene)
    )


def srt(*cues):
    return "".join(f"{n + 1}\n00:{n:02}:01,000 --> 00:{n:02}:59,900\n{cue}\n\n" for n, cue in enumerate(cues))
