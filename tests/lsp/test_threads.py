import asyncio
import threading
from itertools import count

from polyshade.lsp.threads import Lane
from polyshade.source.pacing import paced


async def test_a_cancelled_job_frees_its_lane():
    lane, started = Lane("test"), threading.Event()

    def endless():
        for _ in paced(count()):
            started.set()

    job = asyncio.create_task(lane.run(endless))
    await asyncio.to_thread(started.wait)
    job.cancel()
    assert await asyncio.wait_for(lane.run(lambda: "next"), 60) == "next"
