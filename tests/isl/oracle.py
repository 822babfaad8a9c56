"""Asks islpy whether texts are valid. It runs as a program of its own, since islpy can crash and writes to stderr."""

import json
import os
import subprocess
import sys
import tempfile


def verdicts(cases):
    """For each reader and text: True, False, or None where isl crashed or gave up."""
    found = []
    while len(found) < len(cases):
        asked = json.dumps(cases[len(found) :])
        run = subprocess.run([sys.executable, "-P", __file__], input=asked, capture_output=True, text=True, check=False)
        assert not run.stderr, run.stderr
        found += [json.loads(line) for line in run.stdout.split()] + [None] * (run.returncode != 0)
    return found


def _answer(cases):
    import islpy

    with tempfile.TemporaryFile() as log:
        os.dup2(log.fileno(), 2)
        for reader, text in cases:
            context = islpy.Context()
            context.set_on_error(0)
            context.set_max_operations(200_000)
            start = log.tell()
            try:
                read = getattr(islpy, reader).read_from_str(context, text) is not None
            except islpy.Error:
                read = False
            log.seek(start)
            complaint = log.read()
            print(json.dumps(None if b"number of operations" in complaint else read and not complaint), flush=True)


if __name__ == "__main__":
    _answer(json.load(sys.stdin))
