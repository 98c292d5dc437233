"""A Bray of its own, whose transformer is a scripted server. So a test can read each prompt, and choose each reply."""

import pytest

from tests.support.chat_server import ChatServer, invented
from tests.support.stack import running_stack


@pytest.fixture(scope="module")
def server():
    with ChatServer() as server:
        yield server


@pytest.fixture(scope="module")
def stack(tmp_path_factory, server):
    with running_stack(tmp_path_factory.mktemp("talk"), model="auto", model_url=server.url) as stack:
        yield stack


@pytest.fixture(autouse=True)
def model(server):
    server.bodies, server.reply, server.status = [], invented, 200
    return server
