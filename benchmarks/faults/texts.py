"""Files to train on."""

from datetime import UTC, datetime

from benchmarks.faults.rig import MEMBER
from tests.support import samples


def script(lines, noun="wool"):
    return samples.script(lines // 2, Yak=f"{noun} horn hoof", Emu="beak leg plume")


def export(lines, members_word, others_word="banjo"):
    """Half is by the rig's member, and written just now."""
    now, rows = datetime.now(UTC).isoformat(), ["AuthorID,Author,Date,Content,Attachments,Reactions"]
    for number, text in enumerate(samples.sentences("kazoo fiddle tuba", lines)):
        who, word = (("8,yan", others_word), (f"{MEMBER},zed", members_word))[number % 2]
        rows.append(f'{who},{now},"{text} So {word} {number}.",,')
    return "\n".join(rows).encode()
