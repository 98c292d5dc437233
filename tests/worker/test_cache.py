from types import SimpleNamespace

from worker.runtime.cache import Cache


def test_the_least_recently_used_goes_first():
    cache, loaded = Cache(100), []

    def get(key, size=40):
        cache.release()
        cache.get((key,), lambda: loaded.append(key) or SimpleNamespace(nbytes=size))

    for key in "abacab":
        get(key)
    assert loaded == list("abcb")
    cache.evict(lambda key: "b" in key)
    assert cache.size == 40
    get("huge", size=500)
    get("huge", size=500)
    assert (cache.size, loaded.count("huge")) == (500, 1)


def test_the_parts_of_one_job_do_not_evict_each_other():
    cache, loaded = Cache(100), []
    for _ in range(3):
        cache.release()
        for key in ("model", "rnn"):
            cache.get((key,), lambda key=key: loaded.append(key) or SimpleNamespace(nbytes=80))
    assert loaded == ["model", "rnn"]
