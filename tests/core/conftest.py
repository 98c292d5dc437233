import pytest

from core.index.speakers import build_voices
from tests.support.play import SPEECHES, TEXTS


@pytest.fixture(scope="session")
def play():
    return build_voices(TEXTS, [name for name, _ in SPEECHES], {})[0]
