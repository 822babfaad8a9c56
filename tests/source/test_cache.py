import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from polyshade.source.cache import Cache, derived, new_memo


def keys(cache):
    return "".join(key for key, _ in cache.items())


def test_the_least_recently_used_entry_goes():
    cache = Cache(2)
    cache.put("a", 1)
    cache.put("b", 2)
    assert cache.get("a") == 1
    assert cache.peek("b") == 2
    cache.put("c", 3)
    assert keys(cache) == "ac"


def test_weights_bound_it_and_the_newest_stays():
    cache = Cache(10, lambda key, value: len(value))
    for key, size in zip("abac", (4, 4, 5, 1), strict=True):
        cache.put(key, "x" * size)
    assert keys(cache) == "bac"
    cache.put("d", "x" * 50)
    assert keys(cache) == "d"
    assert cache.discard("d") == "x" * 50
    cache.put("e", "x" * 9)
    cache.clear()
    cache.put("f", "x" * 5)
    cache.put("g", "x" * 5)
    assert keys(cache) == "fg"


def test_threads_that_miss_together_get_one_value():
    cache = Cache(4)
    together = threading.Barrier(4)

    def compute():
        together.wait()
        return object()

    with ThreadPoolExecutor(4) as pool:
        values = list(pool.map(lambda _: cache.remember("key", compute), range(4)))
    assert len(set(values)) == 1


def test_the_bound_holds_under_many_threads():
    cache = Cache(8)
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)

    def hammer(step):
        return all(cache.remember(n * step % 31, lambda n=n: n * step % 31) == n * step % 31 for n in range(3000))

    try:
        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(hammer, range(1, 5)))
    finally:
        sys.setswitchinterval(interval)
    assert len(cache) == 8


def test_a_derived_value_is_kept_with_its_owner():
    class Owner:
        def __init__(self):
            self.memo = new_memo()

    fresh = derived(lambda owner: [])
    one, other = Owner(), Owner()
    assert fresh(one) is fresh(one)
    assert fresh(one) is not fresh(other)
