"""Keeps Python's cycle collector off the keystrokes.

A full collection with a large shader open takes ten times as long as analysing an edit. So collections run only
between messages, and look only at young objects: older ones are frozen until the editor has been quiet for a while.
"""

import asyncio
import gc
import time

_WORTH_COLLECTING = 3_000
_TOO_MANY_TO_SCAN = 60_000
_LONGEST_SCAN_SECONDS = 0.003
_FROZEN_AT_MOST = 1_500_000
_AFTER_WORK_SECONDS = 0.005
_QUIET_SECONDS = 15.0


class Collector:
    def __init__(self) -> None:
        self._frozen = 0
        """Objects frozen since the last full collection; some may be garbage by now."""
        self._young = 0
        """Objects that have outlived a collection and are not frozen yet."""
        self._due = False
        self._quiet: asyncio.TimerHandle | None = None
        # The automatic collector remains as a net under a long job that makes much garbage.
        gc.set_threshold(2_000_000, 1, 1)
        gc.freeze()

    def tidy_soon(self) -> None:
        """Call when work was taken on. The collection follows once its answer is out."""
        if not self._due:
            self._due = True
            asyncio.get_running_loop().call_later(_AFTER_WORK_SECONDS, self._tidy)

    def _tidy(self) -> None:
        self._due = False
        # Not `gc.get_objects`: it would take hold of tuples that another thread is still filling, and break them.
        growth = gc.get_count()[0]
        if growth > _TOO_MANY_TO_SCAN:
            self._freeze(growth)
        elif growth > _WORTH_COLLECTING:
            started = time.thread_time()
            self._young += max(growth - gc.collect(), 0)
            if time.thread_time() - started > _LONGEST_SCAN_SECONDS:
                self._freeze(0)
        if self._quiet:
            self._quiet.cancel()
        if self._frozen > _FROZEN_AT_MOST:
            self._collect_all()
        elif self._frozen:
            self._quiet = asyncio.get_running_loop().call_later(_QUIET_SECONDS, self._collect_all)

    def _freeze(self, growth: int) -> None:
        gc.freeze()
        self._frozen += self._young + growth
        self._young = 0

    def _collect_all(self) -> None:
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        self._frozen = self._young = 0
