import pytest
from redis import ResponseError

from core.store.async_store import NO_DISK
from core.store.store import Store


async def test_after_a_failure_to_write_nothing_is_acknowledged_until_the_file_is_rewritten(router, stack):
    redis = Store(stack.url).redis
    rewrites = redis.info()["aof_rewrites"]
    with pytest.raises(ResponseError):  # Redis counts it as it does a full disk's
        redis.eval("return redis.error_reply(ARGV[1])", 0, f"{NO_DISK} no space left")
    await router.services.store.durable()
    assert redis.info()["aof_rewrites"] > rewrites
