"""The process in which islpy runs. It ends when its input closes, or when a query runs out of time."""

import os
import pickle
import re
import signal
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from typing import Any

import islpy

from polyshade.polyhedra.answer import Answer, out_of_steps
from polyshade.polyhedra.steps import is_exhausted, steps_taken
from polyshade.source.recursion import make_room_for_nesting

_WARN, _CONTINUE = 0, 1
_LASTING_CONTEXT = islpy.DEFAULT_CONTEXT
_OUT_OF_MEMORY: Answer[Any] = Answer(None, "budget", "memory")
_LOCATION = re.compile(r"^(syntax error \(\d+, \d+\)|\S+\.[ch]:\d+): ")


def main(memory_bytes: int) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    complaints = _capture_output()
    _limit(memory_bytes)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.set_int_max_str_digits(0)
    make_room_for_nesting(20_000)
    with suppress(EOFError, BrokenPipeError):
        while True:
            request = pickle.load(sys.stdin.buffer)
            pickle.dump(_reply(request, complaints) if request else b"ready", replies)
            replies.flush()


def _capture_output() -> int:
    reading, writing = os.pipe()
    for end in (reading, writing):
        os.set_blocking(end, False)
    os.dup2(writing, 1)
    os.dup2(writing, 2)
    return reading


def _limit(memory_bytes: int) -> None:
    if sys.platform != "win32":
        import resource

        for kind, amount in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, memory_bytes)):
            # macOS refuses a limit on memory, and anyone may have set a lower one.
            with suppress(ValueError, OSError):
                resource.setrlimit(kind, (amount, amount))


def _set_alarm(seconds: float) -> None:
    """The signal has no handler, so it ends the process even inside isl, and even after the parent has gone."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _drain(complaints: int) -> str:
    with suppress(BlockingIOError):
        return os.read(complaints, 1 << 20).decode(errors="replace")
    return ""


def _reply(request: bytes, complaints: int) -> bytes:
    """A pickled `Answer`, or the traceback of a bug, with the steps that it took."""
    _drain(complaints)
    answer: Answer[Any] | str
    try:
        steps, seconds, (module, name, arguments, keywords) = pickle.loads(request)
        query = getattr(import_module(module), name)
    except Exception:
        return pickle.dumps((traceback.format_exc(limit=-3), 0))
    _enter_context(query.is_lasting, steps)
    _set_alarm(seconds)
    try:
        return _priced(Answer(query.function(*arguments, **keywords)), steps)
    except MemoryError:
        answer = _OUT_OF_MEMORY
    except islpy.Error as error:
        answer = _refusal(_drain(complaints) or str(error))
    except Exception:
        answer = traceback.format_exc(limit=-3)
    finally:
        _set_alarm(0)
    return _priced(answer, steps)


def _enter_context(is_lasting: bool, steps: int) -> None:
    """A context reuses freed memory, which saves steps. In a new one, the count owes nothing to earlier queries."""
    context = islpy.DEFAULT_CONTEXT = _LASTING_CONTEXT if is_lasting else islpy.Context()
    # isl says what is wrong only on descriptor 2; its exceptions hold a later, vaguer error.
    context.set_on_error(_WARN)
    context.reset_operations()
    context.set_max_operations(steps)


def _priced(answer: Answer[Any] | str, steps: int) -> bytes:
    """Once its steps are spent, isl may give any error or a partial result."""
    islpy.DEFAULT_CONTEXT.set_on_error(_CONTINUE)
    return pickle.dumps((out_of_steps(steps), steps) if is_exhausted() else (answer, steps_taken()))


def _refusal(said: str) -> Answer[Any]:
    if "allocation failure" in said:
        return _OUT_OF_MEMORY
    return Answer(None, "refused", _LOCATION.sub("", said.partition("\n")[0]))
