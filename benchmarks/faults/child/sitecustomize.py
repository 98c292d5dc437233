"""Loaded by a rig's processes. While the file `poison` holds a word, building a model of it kills the builder.

That is how the kernel treats a job that takes too much memory.
"""

import os
import runpy
import signal
import sys
from pathlib import Path

runpy.run_path(str(Path(__file__).parents[3] / "tests" / "support" / "child" / "sitecustomize.py"))

if sys.orig_argv[-2:] == ["worker", "build"]:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from core.index import speakers

    def build_voices(texts, *rest, build=speakers.build_voices):
        if Path("poison").exists() and Path("poison").read_text() in " ".join(texts):
            os.kill(os.getpid(), signal.SIGKILL)
        return build(texts, *rest)

    speakers.build_voices = build_voices
