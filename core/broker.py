"""The Celery settings that the bot and the workers must agree on."""

from celery import Celery


def celery_app(redis_url: str) -> Celery:
    url = redis_url.replace("unix://", "redis+socket://", 1)
    if url.startswith("redis+socket://"):
        url = url.replace("?db=", "?virtual_host=")
    app = Celery("bray", broker=url, set_as_current=False)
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
    if url.startswith("rediss://"):  # by default, Celery does not check the certificate
        app.conf.broker_use_ssl = {"ssl_cert_reqs": "required"}
    return app
