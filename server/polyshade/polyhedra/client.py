"""Starts the worker, puts queries to it one at a time, and remembers the answers."""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

from polyshade.polyhedra import budget
from polyshade.polyhedra.answer import Answer, QueryFailed, out_of_steps, out_of_time
from polyshade.source import shortfalls
from polyshade.source.cache import Cache
from polyshade.source.limits import ISL_SECONDS, ISL_STEPS
from polyshade.source.records import NamedTuple

Request = tuple[str, str, tuple[object, ...], dict[str, object]]
"""A query's module, name, arguments and keywords."""

MEMORY_BYTES = 1 << 30
_CACHE_BYTES = 32 << 20
_ENTRY_BYTES = 300
_STEPS_FOR_ASKING = 500
# The worker counts its own processor time, so that a busy machine changes no answer. Windows has only the clock.
_HAS_ALARM = hasattr(signal, "setitimer")
_WALL_SECONDS_FOR_ONE = 6
# Unlike `-m`, this keeps the current folder, which holds the user's files, off the import path.
_BOOT = "import sys; sys.path[:] = sys.argv[2:]; from polyshade.polyhedra.worker import main; main(int(sys.argv[1]))"


class _Priced(NamedTuple):
    answer: Answer[Any]
    steps: int = 0
    size: int = 0


class Client:
    def __init__(
        self, seconds: float = ISL_SECONDS, memory_bytes: int = MEMORY_BYTES, cache_bytes: int = _CACHE_BYTES
    ) -> None:
        self._seconds = seconds
        self._memory_bytes = memory_bytes
        self._cache: Cache[bytes, _Priced] = Cache(cache_bytes, lambda key, kept: len(key) + kept.size + _ENTRY_BYTES)
        self._available: bool | None = None
        self._begin()

    def _begin(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()

    def available(self) -> bool:
        if self._available is None:
            self._available = find_spec("islpy") is not None
        return self._available

    def ask(self, request: Request) -> Answer[Any]:
        account = budget.current.get()
        patience = account.patience if account else 1
        steps, seconds = ISL_STEPS * patience, self._seconds * patience
        key = pickle.dumps((steps, seconds, request))
        if account is None:
            answer = self._priced(key, steps, seconds).answer
        elif account.allows(key):
            answer, cost, _ = self._priced(key, steps, seconds)
            account.charge(key, cost + _STEPS_FOR_ASKING)
        else:
            answer = out_of_steps(account.steps, "in all")
        if answer.failure in ("budget", "crash"):
            shortfalls.note()
            if account:
                account.unanswered.append(answer)
        return answer

    def _priced(self, key: bytes, steps: int, seconds: float) -> _Priced:
        if known := self._cache.get(key):
            return known
        with self._turn:
            if known := self._cache.get(key):
                return known
            if not self.available():
                return _Priced(Answer(None, "missing"))
            if not self._running() and not self._start():
                return _Priced(Answer(None, "crash" if self._available else "missing"))
            reply = self._exchange(key, seconds)
            if not isinstance(reply, bytes):
                return self._cache.put(key, _Priced(reply, steps))
            answer, cost = pickle.loads(reply)
            if isinstance(answer, str):
                raise QueryFailed(answer)
            return self._cache.put(key, _Priced(answer, cost, len(reply)))

    def _running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def _start(self) -> bool:
        self.stop()
        command = [sys.executable, "-P", "-c", _BOOT, str(self._memory_bytes), *filter(None, sys.path)]
        try:
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        except OSError:
            return False
        if self._exchange(b"", ISL_SECONDS) != b"ready":
            self.stop()
            self._available = False
        return self._process is not None

    def _exchange(self, request: bytes, seconds: float) -> bytes | Answer[Any]:
        """The worker's reply, or why there is none."""
        process = self._process
        assert process and process.stdin and process.stdout
        watchdog = threading.Timer(seconds * _WALL_SECONDS_FOR_ONE, process.kill)
        watchdog.daemon = True
        if not _HAS_ALARM:
            watchdog.start()
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            reply: bytes = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            status = process.wait()
            late = status == -signal.SIGPROF if _HAS_ALARM else watchdog.finished.wait(0.01)
            self.stop()
            return out_of_time(seconds) if late else Answer(None, "crash")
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
