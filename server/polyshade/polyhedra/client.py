"""Starts the worker, puts queries to it one at a time, and remembers the answers."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections import OrderedDict
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from polyshade.polyhedra import Answer, QueryFailed
from polyshade.source.limits import ISL_SECONDS

Request = tuple[str, str, tuple[object, ...], dict[str, object]]
"""A query's module, name, arguments and keywords."""

MEMORY_BYTES = 1 << 30
_CACHE_BYTES = 32 << 20
_ENTRY_BYTES = 300
_START_SECONDS = 30.0
# The worker counts its own processor time, so that a busy machine changes no answer. The clock is a last resort.
_PATIENCE = 5 if hasattr(signal, "setitimer") else 1
# Unlike `-m`, this keeps the current folder, which holds the user's files, off the import path.
_BOOT = "import sys; sys.path[:] = sys.argv[3:]; from polyshade.polyhedra.worker import main; main(*sys.argv[1:3])"


class Client:
    def __init__(
        self, seconds: float = ISL_SECONDS, memory_bytes: int = MEMORY_BYTES, cache_bytes: int = _CACHE_BYTES
    ) -> None:
        self._seconds = seconds
        self._memory_bytes = memory_bytes
        self._cache_bytes = cache_bytes
        self._available: bool | None = None
        self._begin()

    def _begin(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()
        self._cache_lock = threading.Lock()
        self._cache: OrderedDict[bytes, tuple[Answer[Any], int]] = OrderedDict()
        self._cached_bytes = 0

    def available(self) -> bool:
        if self._available is None:
            self._available = find_spec("islpy") is not None
        return self._available

    def ask(self, request: Request) -> Answer[Any]:
        key = pickle.dumps(request)
        if known := self._recall(key):
            return known
        with self._turn:
            if known := self._recall(key):
                return known
            if not self.available():
                return Answer(None, "missing")
            if not self._running() and not self._start():
                return Answer(None, "crash" if self._available else "missing")
            reply = self._exchange(key, self._seconds * _PATIENCE)
            answer: Answer[Any] | str = pickle.loads(reply) if isinstance(reply, bytes) else reply
            if isinstance(answer, str):
                raise QueryFailed(answer)
            self._remember(key, answer, len(key) + len(reply) + _ENTRY_BYTES)
            return answer

    def _recall(self, key: bytes) -> Answer[Any] | None:
        with self._cache_lock:
            if key not in self._cache:
                return None
            self._cache.move_to_end(key)
            return self._cache[key][0]

    def _remember(self, key: bytes, answer: Answer[Any], size: int) -> None:
        with self._cache_lock:
            self._cache[key] = answer, size
            self._cached_bytes += size
            while self._cached_bytes > self._cache_bytes:
                self._cached_bytes -= self._cache.popitem(last=False)[1][1]

    def _running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def _start(self) -> bool:
        self.stop()
        budget = (str(self._seconds), str(self._memory_bytes))
        command = [sys.executable, "-P", "-c", _BOOT, *budget, *filter(None, sys.path)]
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        except OSError:
            return False
        if self._exchange(b"", _START_SECONDS) != b"ready":
            self.stop()
            self._available = False
        return self._process is not None

    def _exchange(self, request: bytes, seconds: float) -> bytes | Answer[Any]:
        """The worker's reply, or why there is none."""
        process = self._process
        assert process and process.stdin and process.stdout
        watchdog = threading.Timer(seconds, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            reply: bytes = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            status = process.wait()
            late = status == -getattr(signal, "SIGPROF", 0) or watchdog.finished.wait(0.01)
            self.stop()
            return Answer(None, "budget" if late else "crash")
        except BaseException:
            # Its reply would be taken for that to the next query.
            self.stop()
            raise
        finally:
            watchdog.cancel()
        return reply

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError), process:
                pass

    def disown(self) -> None:
        """In a forked child, which must not speak to its parent's worker."""
        if self._process:
            self._process.returncode = 0
        self._begin()


shared = Client()
atexit.register(shared.stop)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=shared.disown)
