"""Redis as operators and hosts really set it up: access rules, TLS, other databases, and fewer features."""

import contextlib
import subprocess

import pytest
import redis

from bot.cli.doctor import redis_findings
from bot.connection import open_async_store
from core.broker import celery_app
from core.errors import Refusal
from core.store.aof import request_aof_rewrite, rewrite_aof_if_due
from core.store.store import Store
from tests.support.processes import Host, free_port, wait_for


@pytest.fixture
def start(tmp_path):
    """A function that starts a Redis with these options, and returns a client on its socket and its TCP address."""
    host = Host(tmp_path)

    def started(*options):
        port, socket = str(free_port()), f"/tmp/bray-test-{free_port()}.sock"
        listening = ("--bind", "127.0.0.1", "--port", port, "--unixsocket", socket)
        host.start(*listening, "--appendonly", "yes", *options, program="redis-server")
        client = redis.Redis(unix_socket_path=socket)

        def answers():
            with contextlib.suppress(redis.ConnectionError):
                return client.ping()

        wait_for(answers)
        return client, f"127.0.0.1:{port}"

    yield started
    host.stop()


def report(monkeypatch, change):
    """Have every client see `INFO` as `change` returns it."""
    info = redis.Redis.info

    async def async_info(*arguments):
        return change(await info(*arguments))

    monkeypatch.setattr(redis.Redis, "info", lambda *arguments: change(info(*arguments)))
    monkeypatch.setattr(redis.asyncio.Redis, "info", async_info)


async def examine(url):
    async with contextlib.aclosing(await open_async_store(url, None)) as store:
        return {one.subject: f"{one.state}. {one.fix}" for one in redis_findings(await store.durability())}


def send_a_job(url):
    with celery_app(url) as app, app.connection_for_write() as connection:
        app.send_task("task", queue="queue", producer=app.amqp.Producer(connection))


async def test_a_redis_that_is_too_old_is_refused_at_the_start(start, monkeypatch):
    client, address = start()
    report(monkeypatch, lambda info: info | {"redis_version": "6.2.14"})
    with pytest.raises(Refusal, match=r"Redis 6.2.14, and Bray needs 7.0"):
        await examine(f"redis://{address}")
    assert client.keys() == []


async def test_a_redis_that_reports_little_and_rewrites_nothing_works_and_doctor_says_so(start, monkeypatch):
    _, address = start("--rename-command", "BGREWRITEAOF", "")
    report(monkeypatch, lambda info: {name: info[name] for name in ("used_memory", "redis_version") if name in info})
    found, store = await examine(f"redis://{address}"), Store(f"redis://{address}")
    assert store.read(store.stage(b"text")) == b"text"
    request_aof_rewrite(store.redis, 0)
    assert rewrite_aof_if_due(store.redis)
    assert "erased text may linger" in found["Redis erasure"]
    assert "not reported" in found["Redis persistence"]


async def test_a_redis_that_never_syncs_does_not_hang_and_doctor_names_the_fix(start, monkeypatch):
    client, address = start("--appendfsync", "no")
    if not client.execute_command("COMMAND LIST", "FILTERBY", "PATTERN", "waitaof"):
        pytest.skip("Redis waits for its disk only from 7.2 on")
    monkeypatch.setattr("core.store.async_store._FSYNC_MILLISECONDS", 50)
    assert "--appendfsync everysec" in (await examine(f"redis://{address}"))["Redis persistence"]


async def test_each_refusal_is_named(start):
    client, address = start()
    client.execute_command("ACL SETUSER bray on >hay ~* &* +@all -@dangerous")
    for url, cause in [
        (f"redis://bray:hay@{address}", r"access rules.*\+info"),
        (f"redis://bray:straw@{address}", "refused the password"),
        (f"redis://{address}/99", "DB index is out of range"),
    ]:
        with pytest.raises(Refusal, match=cause):
            await examine(url)
    client.execute_command("ACL SETUSER bray +info +bgrewriteaof")
    assert "Redis erasure" not in await examine(f"redis://bray:hay@{address}")


async def test_an_untrusted_certificate_is_named_and_the_advice_works(start, tmp_path):
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out ca.pem -subj /CN=redis"
    command = ["openssl", *request.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    port, files = str(free_port()), ("--tls-cert-file", "ca.pem", "--tls-key-file", "key.pem")
    client, _ = start("--tls-port", port, "--tls-auth-clients", "no", *files)
    with pytest.raises(Refusal, match=r"certificate is not trusted.*ssl_ca_certs"):
        await examine(url := f"rediss://127.0.0.1:{port}")
    with pytest.raises(Exception, match="CERTIFICATE_VERIFY_FAILED"):
        send_a_job(url)
    await examine(url := f"{url}?ssl_ca_certs={tmp_path}/ca.pem")
    send_a_job(url)
    assert client.llen("queue") == 1


def test_jobs_go_to_the_stores_database_however_the_url_names_it(start):
    client, address = start()
    client.execute_command("ACL SETUSER bray on >p@ss/word ~* &* +@all")
    login, socket = "bray:p%40ss%2Fword", client.config_get("unixsocket")["unixsocket"]
    urls = [
        f"redis://{address}/2",
        f"redis://{address}?db=2",
        f"redis://{login}@{address}?health_check_interval=30&db=2",
        f"unix://{socket}?db=2",
        f"unix://{login}@{socket}?client_name=bray&db=2",
    ]
    for url in urls:
        send_a_job(url)
    assert [Store(url).queued("queue") for url in urls] == [len(urls)] * len(urls)
