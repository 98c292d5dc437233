"""One real Redis and one set of real workers for the whole run, and no connection off this machine."""

import os

import pytest
from hypothesis import settings as hypothesis_settings

from bot.connection import connect
from bot.routing.router import Router
from tests.support import loopback
from tests.support.processes import ROOT, Host
from tests.support.stack import running_stack
from tests.support.terminal_driver import TerminalDriver
from tests.support.traces import new_word

loopback.refuse_other_hosts()
for variable in list(os.environ):
    if variable.startswith("BRAY_") or variable.lower().endswith("_proxy"):
        del os.environ[variable]
os.environ["OMP_WAIT_POLICY"] = "PASSIVE"  # torch's idle threads would spin, and slow the other test process
os.environ["BRAY_MODEL"] = "off"  # tests of the transformer name the smallest model
os.environ["PYTHONPATH"] = os.pathsep.join([str(ROOT / "tests" / "support" / "child"), str(ROOT)])

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    with running_stack(tmp_path_factory.mktemp("bray")) as stack:
        yield stack


@pytest.fixture
def settings(stack):
    """Learning is on without a key, so that a test can search all that is stored."""
    return stack.settings.model_copy(update={"learn_from_chat": True})


@pytest.fixture
async def router(stack, settings):
    async with connect(settings, stack.url, stack.supervisor.ensure_worker) as services:
        yield Router(services)


@pytest.fixture
def terminal(router, settings):
    return TerminalDriver(router, settings)


@pytest.fixture
def word():
    return new_word()


@pytest.fixture
def host(tmp_path, stack):
    """It asks for `stack` so that the engine is compiled once, not by several processes at a time."""
    host = Host(tmp_path)
    yield host
    host.stop()
