import threading

from masguard.core.caching import BATCH, Cache, Memo, lazy


def test_a_memo_computes_once_and_stays_within_its_budget():
    asked = []
    memo = Memo(lambda key: asked.append(key) or key.upper(), 10_000)
    assert [memo["a"], memo["a"], memo["x" * 5000][0], memo["x" * 5000][0]] == ["A", "A", "X", "X"]
    assert list(map(len, asked)) == [1, 5000, 5000]
    for number in range(1000):
        assert memo[f"key {number:0200}"].startswith("KEY")
        assert sum(map(len, memo)) <= 10_000


def test_fill_computes_each_missing_key_once_even_if_the_cache_overflows():
    cache, batches = Cache(2000), []
    cache.keep("known", "kept")
    keys = ["known", *map(str, range(BATCH + 10)), "7", "known"]
    values = cache.fill(keys, lambda batch: batches.append(batch) or [f"<{key}>" for key in batch])
    assert values == ["kept", *(f"<{key}>" for key in keys[1:-1]), "kept"]
    assert list(map(len, batches)) == [BATCH, 10]


def test_one_objects_lazy_value_does_not_wait_for_anothers():
    started, release = threading.Event(), threading.Event()

    class Thing:
        def __init__(self, waits):
            self.waits = waits

        @lazy
        def value(self):
            started.set()
            return [release.wait(20) if self.waits else "quick"]

    (thread := threading.Thread(target=lambda: Thing(True).value)).start()
    started.wait()
    quick = Thing(False)
    assert quick.value is quick.value and thread.is_alive()
    release.set()
    thread.join()
