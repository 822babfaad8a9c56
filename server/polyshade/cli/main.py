"""The entry point: picks the command, and turns every way of ending into an exit status."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn, TextIO

# As a shell reports a process that SIGINT or SIGPIPE ended.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Without `arguments` it takes those of the process, and treats the process as its own."""
    if arguments is not None:
        return _guarded(arguments)
    # Nearly all that a short run makes stays in use; whatever runs long collects for itself.
    gc.disable()
    # A stream that was closed at the start is `None`.
    sys.stdout, sys.stderr = sys.stdout or _nowhere(), sys.stderr or _nowhere()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    status = 2
    # Registered first, so run last: it spares the interpreter from freeing every object one by one.
    atexit.register(lambda: _leave(status))
    status = _guarded(sys.argv[1:])
    return status


def _nowhere() -> TextIO:
    return open(os.devnull, "w", encoding="utf-8")


def _guarded(arguments: Sequence[str]) -> int:
    try:
        status = _run(arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except OSError as error:
        print(f"polyshade: {error}", file=sys.stderr)
        return 2
    except ModuleNotFoundError as error:
        print(f"polyshade: the installation lacks the module '{error.name}'; install polyshade again", file=sys.stderr)
        return 2
    except Exception:
        import traceback

        print(f"{traceback.format_exc()}polyshade: this is a fault in polyshade, not in your files", file=sys.stderr)
        return 2


def _run(arguments: Sequence[str]) -> int:
    from polyshade.cli.arguments import parse
    from polyshade.cli.failure import Failure, complain

    try:
        options = parse(arguments)
    except SystemExit as leaving:
        return 2 if leaving.code else 0
    try:
        status: int = import_module(f"polyshade.cli.commands.{options.command}").run(options)
    except Failure as failure:
        complain(str(failure))
        return 2
    return status


def _leave(status: int) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(status)
