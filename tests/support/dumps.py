"""Redis dumps of released formats: for each key, its type and its value in base64."""

import gzip
import json
from base64 import b64decode

from tests.support.processes import ROOT


def load_dump(redis, name):
    """All in one step, as if Redis had started from it. What a running store has of its own is left alone."""
    pipe = redis.pipeline()
    for key, (kind, value) in json.loads(gzip.decompress((ROOT / "tests/data" / name).read_bytes())).items():
        match kind:
            case "string":
                pipe.set(key, b64decode(value), nx=True)
            case "list":
                pipe.rpush(key, *map(b64decode, value))
            case "set":
                pipe.sadd(key, *map(b64decode, value))
            case "hash":
                pipe.hset(key, mapping={field: b64decode(one) for field, one in value.items()})
            case "zset":
                pipe.zadd(key, {b64decode(one): score for one, score in value.items()})
    pipe.execute()
