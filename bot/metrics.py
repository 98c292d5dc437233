"""Prometheus metrics, served by the bot for itself and every worker. No label holds a name or any text."""

import contextlib
from collections.abc import Iterator
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector
from redis import RedisError

from bot.routing.router import Router
from core.errors import Refusal
from core.jobs import QUEUES, Job
from core.store.store import Store

_BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10, 60, 600)


@contextlib.contextmanager
def serving_metrics(router: Router, url: str, host: str, port: int) -> Iterator[None]:
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_Workers(Store(url)))
    labels = ("command", "outcome")
    latency = Histogram("bray_request_seconds", "From message to reply", labels, buckets=_BUCKETS, registry=registry)
    jobs = Counter("bray_jobs", "Jobs that the bot asked for", ("queue", "kind", "outcome"), registry=registry)

    def on_job(job: Job[Any], outcome: str) -> None:
        jobs.labels(job.queue, job.kind, outcome).inc()

    router.on_request = lambda command, outcome, seconds: latency.labels(command, outcome).observe(seconds)
    router.services.workers.on_job = on_job
    try:
        server, _ = start_http_server(port, host, registry)
    except OSError as error:
        raise Refusal(
            f"I cannot serve metrics on {host}:{port} ({error.strerror}). Change BRAY_METRICS_PORT."
        ) from None
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()


class _Workers(Collector):
    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> Iterator[Metric]:
        try:
            depths, worker_stats = [self._store.queued(queue) for queue in QUEUES], self._store.worker_stats()
            memory = self._store.redis.info("memory")["used_memory"]
        except RedisError:
            yield GaugeMetricFamily("bray_redis_up", "Whether Redis answers", 0)
            return
        yield GaugeMetricFamily("bray_redis_up", "Whether Redis answers", 1)
        yield GaugeMetricFamily("bray_redis_bytes", "Memory that Redis uses", memory)
        depth = GaugeMetricFamily("bray_queue_depth", "Jobs that wait for a worker", labels=["queue"])
        alive = GaugeMetricFamily("bray_workers", "Workers that are alive", labels=["queue"])
        for queue, waiting in zip(QUEUES, depths, strict=True):
            depth.add_metric([queue], waiting)
            alive.add_metric([queue], sum(one.queue == queue for one in worker_stats))
        labels = ["queue", "worker"]
        size = GaugeMetricFamily("bray_cache_bytes", "Models that a worker has loaded", labels=labels)
        hits = CounterMetricFamily("bray_cache_hits", "Uses of what was loaded already", labels=labels)
        misses = CounterMetricFamily("bray_cache_misses", "Loads", labels=labels)
        for one in worker_stats:
            for family, value in ((size, one.cached), (hits, one.hits), (misses, one.misses)):
                family.add_metric([one.queue, one.worker], value)
        yield from (depth, alive, size, hits, misses)
