from types import SimpleNamespace

import pytest

from bot import budget


async def test_after_its_burst_a_budget_keeps_to_its_rate_and_saves_up_no_more_than_a_burst(monkeypatch):
    now = 0

    async def sleep(seconds):
        nonlocal now
        now += seconds

    monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=lambda: now))
    monkeypatch.setattr(budget, "asyncio", SimpleNamespace(sleep=sleep))
    requests = budget.Budget(per_minute=30, burst=10)
    await sleep(3600)
    for _ in range(10 + 30):
        await requests.take()
    assert now == pytest.approx(3600 + 60)
