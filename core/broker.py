"""The Celery settings that the bot and the workers must agree on."""

from typing import Any
from urllib.parse import quote

from celery import Celery
from redis.connection import parse_url


def celery_app(redis_url: str) -> Celery:
    parts = parse_url(redis_url)
    app = Celery("bray", broker=_broker_url(parts), set_as_current=False)
    app.conf.update(
        # Results come back through the store, which is quicker and can be awaited.
        task_ignore_result=True,
        task_protocol=1,  # a third of the size of protocol 2, and Bray uses none of the rest
        task_publish_retry=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,  # raised when Redis has run out of memory or disk
        # The bot resends lost jobs, so Celery need not track unacknowledged ones. Also, a worker that loses Redis in
        # the middle of an acknowledgement stops receiving jobs.
        broker_transport_options={"socket_connect_timeout": 3, "max_retries": 0, "ack_emulation": False},
        worker_cancel_long_running_tasks_on_connection_loss=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
    )
    if redis_url.startswith("rediss://"):
        tls = {name: value for name, value in parts.items() if name.startswith("ssl_")}
        app.conf.broker_use_ssl = {"ssl_cert_reqs": "required"} | tls  # by default, Celery checks no certificate
    return app


def _broker_url(parts: dict[str, Any]) -> str:
    """Write the address that redis-py has parsed in Celery's form, which takes none of redis-py's options."""
    user, password = (quote(parts.get(name, ""), safe="") for name in ("username", "password"))
    login, database = f"{user}:{password}@" if user or password else "", parts.get("db", 0)
    if "path" in parts:
        return f"redis+socket://{login}{quote(parts['path'])}?virtual_host={database}"
    host = parts.get("host", "localhost")
    return f"redis://{login}{f'[{host}]' if ':' in host else host}:{parts.get('port', 6379)}/{database}"
