import uuid

import pytest

from masguard.testing import ScriptedServer
from tests.service.bank import Bank, teller
from tests.service.redis_server import RedisServer


@pytest.fixture(scope="session")
def redis_server():
    with RedisServer() as server:
        yield server


@pytest.fixture(params=["folder", "redis"])
def store(request, tmp_path):
    if request.param == "folder":
        return str(tmp_path / uuid.uuid4().hex)
    server = request.getfixturevalue("redis_server")
    server.client.flushall()
    return server.url


@pytest.fixture
def bank():
    with ScriptedServer(teller) as server:
        yield Bank(server)
