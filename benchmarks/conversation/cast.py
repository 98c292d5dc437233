"""Voices and a model for the conversation benchmarks, loaded with `core` alone."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import platformdirs

from core.engines.hardware import find_hardware
from core.engines.standalone import StandaloneVoice
from core.engines.transformer.local import LocalModel
from core.engines.transformer.weights import fetch
from core.index.speakers import build_voices
from core.limits import Limits
from core.lines import Line
from core.readers.options import ReadOptions
from core.readers.read import read_file


class Pair(NamedTuple):
    """Two characters of one corpus, and its real lines."""

    voices: dict[str, StandaloneVoice]
    lines: Sequence[Line]


def lines_in(path: Path) -> list[Line]:
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [line for file in files for line in read_file(file.name, file.read_bytes(), ReadOptions(), Limits()).lines]


def read_pair(given: str) -> Pair:
    """Read `TITLE=PATH:NAME,NAME`. The path is a file or a folder of files."""
    title, _, rest = given.partition("=")
    path, _, names = rest.rpartition(":")
    lines = lines_in(Path(path))
    index, speakers, _ = build_voices([line.text for line in lines], [line.speaker for line in lines], {})
    cast = [speaker.name for speaker in speakers]
    return Pair({name: StandaloneVoice(index, cast.index(name), cast, title=title) for name in names.split(",")}, lines)


def folder_of(name: str) -> Path:
    return fetch(name, platformdirs.user_cache_path("bray") / "models", lambda done, size: None)


def load_model(name: str, *, quantise: bool = True) -> LocalModel:
    return LocalModel(folder_of(name), find_hardware(), quantise=quantise)
