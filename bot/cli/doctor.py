"""`bray doctor` checks the whole set-up. `bray health` checks the bot or a queue's worker, for container probes."""

import asyncio
import contextlib
import time
from argparse import ArgumentParser
from collections.abc import Iterator

from bot.cli import stack
from bot.cli.platforms import configured
from bot.cli.serve import BOT
from bot.connection import open_async_store
from bot.dispatch.workers import WorkerBug
from bot.platforms.platform import Finding
from bot.processes.local_redis import redis_folder
from bot.processes.redis_files import damaged_copies
from bot.processes.supervisor import Supervisor
from bot.services import Services
from core.engines.specs import ENGINES, MARKOV, TRANSFORMER, Spec
from core.errors import NotYet, Refusal
from core.jobs import QUEUES, Origin
from core.jobs.health import FindDevice
from core.settings import Settings, load_settings
from core.store.async_store import Durability
from core.text.plain import without_controls

_START_SECONDS = 60


def doctor(parser: ArgumentParser, arguments: list[str], supervisor: Supervisor) -> int:
    parser.parse_args(arguments)
    findings = asyncio.run(_examine(load_settings(), supervisor))
    for finding in findings:
        print(without_controls(f"{'FAULT' if finding.fix else 'ok':5}  {finding.subject}: {finding.state}"))
        if finding.fix:
            print(without_controls(f"       Fix: {finding.fix}"))
    return int(any(finding.fix for finding in findings))


def health(parser: ArgumentParser, arguments: list[str], supervisor: Supervisor) -> int:
    parser.add_argument("roles", nargs="+", choices=(BOT, *QUEUES))
    roles, settings = parser.parse_args(arguments).roles, load_settings()

    async def missing() -> list[str]:
        with stack.redis_url(settings) as url:
            async with contextlib.aclosing(await open_async_store(url, settings.key)) as store:
                return [role for role in roles if not await store.jobs.alive(role, here=True)]

    if absent := asyncio.run(missing()):
        raise Refusal(f"Not running on this host: {', '.join(absent)}. To find out why: bray doctor")
    return 0


async def _examine(settings: Settings, supervisor: Supervisor) -> list[Finding]:
    platforms = configured(settings)
    findings = [finding for platform in platforms for finding in await platform.check(settings)]
    if not platforms:
        findings.append(Finding("Platforms", "no token is set, so Bray talks only in the terminal"))
    findings += [
        Finding("Damaged Redis files", f"no erasure reaches the copy in {copy}", "Delete it once Bray works again.")
        for copy in damaged_copies(redis_folder(settings.data_dir))
    ]
    # When Bray runs its own Redis it also runs its own workers, so start them and check that they come up.
    own = None if settings.redis_url else supervisor
    try:
        async with stack.services(settings, own) as services:
            return [*findings, *redis_findings(await services.store.durability()), *await _workers(services, own)]
    except Refusal as refusal:
        return [*findings, Finding("Redis", "cannot be used", str(refusal))]


def redis_findings(found: Durability) -> Iterator[Finding]:
    subject = "Redis persistence"
    if found.logged is None:
        yield Finding(subject, "not reported, so see that its host keeps an append-only file")
    elif not found.logged:
        yield Finding(subject, "a restart loses what was learned", "Start Redis with --appendonly yes.")
    elif not found.synced:
        fix = "Start Redis with --appendfsync everysec. If it has that, give it a faster disk."
        yield Finding(subject, "changes do not reach the disk in time, and each waits for that in vain", fix)
    else:
        yield Finding(subject, "the append-only file is on")
    if not found.rewrites:
        fix = "Allow BGREWRITEAOF for the user in BRAY_REDIS_URL, or use a Redis whose host offers that command."
        yield Finding(
            "Redis erasure", "erased text may linger in the append-only file, which Bray may not rewrite", fix
        )
    if found.eviction is None:
        yield Finding("Redis eviction", "not reported, so see that its host has it off")
    elif found.eviction == "noeviction":
        yield Finding("Redis eviction", "off")
    else:
        fix = "Start Redis with --maxmemory-policy noeviction."
        yield Finding("Redis eviction", f"{found.eviction} may drop corpora", fix)


async def _workers(services: Services, own: Supervisor | None) -> list[Finding]:
    findings = []
    if own:
        own.start(*QUEUES)
    for queue in QUEUES:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_START_SECONDS):
                while own and own.ensure_worker(queue) and not await services.store.jobs.alive(queue):  # noqa: ASYNC110
                    await asyncio.sleep(0.1)
        if await services.store.jobs.alive(queue):
            findings.append(Finding(f"Queue {queue}", "has a worker"))
        else:
            findings.append(Finding(f"Queue {queue}", "has no worker", f"Run: bray worker --queues {queue}"))
    for spec in ENGINES.values():
        if spec is not MARKOV and await services.store.jobs.alive(spec.queue):
            findings.append(await (_model(services) if spec is TRANSFORMER else _device(services, spec)))
    return findings


async def _model(services: Services) -> Finding:
    """Report the transformer's model and its speed, waiting a while for it to load."""
    subject, deadline = "Transformer", time.monotonic() + _START_SECONDS
    while True:
        try:
            device = await services.workers.ask(FindDevice(Origin("local", ()), TRANSFORMER.name))
            return Finding(subject, device.model or "is off, so the Markov model answers for it")
        except NotYet as loading:
            if time.monotonic() > deadline:
                return Finding(subject, f"is not ready yet. {loading}")
        except Refusal as refusal:
            return Finding(subject, str(refusal), "Mend that, or set BRAY_MODEL to another model or to off.")
        except WorkerBug as bug:
            return Finding(subject, "could not be checked", f"Look for {bug} in its worker's log.")
        await asyncio.sleep(0.5)


async def _device(services: Services, spec: Spec) -> Finding:
    try:
        device = await services.workers.ask(FindDevice(Origin("local", ()), spec.name))
    except Refusal as refusal:
        return Finding("GPU", "cannot be used", str(refusal))
    except WorkerBug as bug:
        return Finding("GPU", "could not be checked", f"Look for {bug} in the {spec.label} worker's log.")
    if not device.name:
        return Finding(f"Engine {spec.name}", "is off, so the Markov model answers for it")
    return Finding("GPU", f"none; the {spec.label} worker has the CPU" if device.name == "CPU" else device.name)
