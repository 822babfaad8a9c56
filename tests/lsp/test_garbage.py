import subprocess
import sys

# In a process of its own, since the collector changes how all of Python collects.
SCRIPT = """
import asyncio, gc, weakref
from polyshade.lsp import garbage

class Ring:
    def __init__(self):
        self.next = self

async def main():
    garbage._QUIET_SECONDS = 0.05
    collector = garbage.Collector()
    for count in (5_000, 100_000):  # collected at once; frozen, then collected when all is quiet
        witness = weakref.ref([Ring() for _ in range(count)][0])
        assert witness()
        collector.tidy_soon()
        while witness():
            await asyncio.sleep(0.01)

asyncio.run(main())
"""


def test_cycles_are_freed_though_automatic_collection_is_all_but_off():
    subprocess.run([sys.executable, "-c", SCRIPT], check=True, timeout=120)
