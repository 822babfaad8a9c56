"""A long fuzzing run: `python -m tests.fuzz --minutes 20 [FOLDER...]`, with more seed files from the folders.

It prints the first case of each kind of failure. `--target T --first N --minutes 0`, with the same folders, runs that
case alone and shows its texts.
"""

import argparse
import signal
import time
import traceback
from itertools import count
from pathlib import Path

from tests.fuzz.cases import SEEDS, TARGETS, Case, read_seeds

_SECONDS_A_CASE = 10


class Hang(BaseException):
    """No `except Exception` in the code under test can swallow it."""


def _interrupt(signal_number, frame):
    raise Hang(f"more than {_SECONDS_A_CASE} s of processor time")


def _failure(case):
    # Again each second, since tree-sitter drops what a callback raises.
    signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS_A_CASE, 1)
    try:
        case.run()
    except (Exception, Hang) as error:
        return error
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return None


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--first", type=int, default=0, help="the number of the first case")
    parser.add_argument("--target", action="append", choices=TARGETS)
    options = parser.parse_args()
    signal.signal(signal.SIGVTALRM, _interrupt)
    seeds = read_seeds([SEEDS, *options.folders])
    targets = options.target or list(TARGETS)
    deadline = time.monotonic() + 60 * options.minutes
    kinds = set()
    for number in count(options.first):
        for target in targets:
            case = Case(seeds, target, number)
            if not options.minutes:
                print(*map(ascii, case.texts), sep="\n")
            if error := _failure(case):
                frame = traceback.extract_tb(error.__traceback__)[-1]
                kind = (type(error), frame.filename, frame.lineno, str(error)[:30] * isinstance(error, AssertionError))
                if kind not in kinds:
                    kinds.add(kind)
                    print(f"--target {target} --first {number} ({case.file})")
                    print("".join(traceback.format_exception(error, limit=-4)), flush=True)
        if time.monotonic() >= deadline:
            break
    print(f"{(number - options.first + 1) * len(targets)} cases, {len(kinds)} kinds of failure")
    return 1 if kinds else 0


raise SystemExit(main())
