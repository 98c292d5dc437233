import pytest

from tests.support.channels import Village


@pytest.fixture
def village(router, settings, stack):
    return Village(router, settings, stack.url)


@pytest.fixture
async def learning(village):
    village.remember("general", "kazoo banjo tuba")
    assert "the history is read" in (await village.post("!learn on")).body
    return village
