"""The entry point: picks the command, and turns every way of ending into an exit status."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

# As a shell reports a process that SIGINT or SIGPIPE ended.
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(arguments: Sequence[str] | None = None) -> int:
    """Without `arguments` it takes those of the process, and treats the process as its own."""
    if arguments is None:
        _prepare_process()
    try:
        status = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return _PIPE_CLOSED
    except OSError as error:
        _drop_output()
        print(f"polyshade: {error}", file=sys.stderr)
        return 2
    except Exception:
        import traceback

        print(f"{traceback.format_exc()}polyshade: this is a fault in polyshade, not in your files", file=sys.stderr)
        return 2


def run_and_exit() -> NoReturn:
    sys.exit(main())


def _prepare_process() -> None:
    # Importing makes many objects and no garbage; a command that lives long turns collection on again.
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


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


def _drop_output() -> None:
    """What cannot be written would fail again, with a traceback, when the interpreter ends."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
