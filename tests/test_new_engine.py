"""A prompted engine takes a folder and one row in specs.py. This adds two, and runs the real `bray` with them."""

import os
import shutil

from tests.support import samples
from tests.support.processes import ROOT


def test_a_folder_and_a_row_are_enough(host):
    engines = host.folder / "engines"  # searched before the real folder, in every process
    engines.mkdir()
    shutil.copy(ROOT / "core/engines/specs.py", engines)
    (host.folder / "sitecustomize.py").write_text(
        f"import runpy\nrunpy.run_path({str(ROOT / 'tests/support/child/sitecustomize.py')!r})\n"
        f"import core.engines\ncore.engines.__path__.insert(0, {str(engines)!r})\n"
    )
    sources = {
        "parrot": (ROOT / "tests/support/prompted.py").read_text(),
        "absent": "def load(device, model): return None",
    }
    for name, source in sources.items():
        (engines / name).mkdir()
        (engines / name / "__init__.py").write_text(source)
        row = f'        MARKOV,\n        Spec("{name}", "{name}", "{name}", long_wait=60),\n'
        (engines / "specs.py").write_text((engines / "specs.py").read_text().replace("        MARKOV,\n", row))
    (host.folder / "chat.txt").write_bytes(samples.whatsapp())

    *_, line, scene, from_chat, absent, tool = host.chat(
        "!train fam chat.txt",
        "!speak Donkey --engine parrot",
        "!scene Donkey Cat --engine parrot",
        "!speak fam --engine parrot",
        "!speak Donkey --engine absent",
        "!predict Donkey I --engine parrot",
        PYTHONPATH=f"{host.folder}{os.pathsep}{host.env['PYTHONPATH']}",
    )
    assert (line["text"].split()[0], line["note"]) == ("Frankly", "")
    assert "Frankly" in scene["text"] and scene["note"] == ""
    for reply in (from_chat, absent):
        assert reply["ok"] and "Frankly" not in reply["text"] and "this is the Markov model" in reply["note"]
    assert "must be one of markov, rnn" in tool["text"]
