"""Times `polyshade prove` on each kernel of a folder."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from tests.benchmarks.processes import POLYSHADE

EXAMPLES = Path(__file__).parents[2] / "examples" / "glsl"


def seconds_by_kernel(folder: Path, flags: Sequence[str]) -> dict[str, float]:
    """The processor time of a whole process for each, with that of its isl worker."""

    def prove(path: str) -> str:
        command = [POLYSHADE, "prove", "--format", "json", *flags, path]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        if done.returncode not in (0, 1):
            sys.exit(f"prove {path} failed:\n{done.stderr[:2000]}")
        return done.stdout

    def spent() -> float:
        return os.times().children_user + os.times().children_system

    found = {}
    for file in dict.fromkeys(entry["file"] for entry in json.loads(prove("."))):
        before = spent()
        prove(file)
        found[file] = spent() - before
    return found
