"""Times `check` where the cache has an earlier run, and on a neural upscaler's many passes in one file."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import median

from tests.benchmarks.processes import POLYSHADE, Cost, cost


def repeated(folder: Path, tree: str, files: Sequence[str], runs: int) -> Iterator[tuple[str, Cost, Cost]]:
    """The work, our cost and glslc's. `files` are those of `tree`."""
    check = [POLYSHADE, "check", tree]
    cost(check, folder)
    rounds = []
    for number in range(runs):
        theirs, unchanged = cost(["glslc", "-c", *files], folder), cost(check, folder)
        edited = folder / files[number % len(files)]
        edited.write_text(edited.read_text().replace("vec3(0.5)", "vec3(0.5 + 0.0)") + "// edited\n")
        rounds.append((theirs, unchanged, cost(check, folder)))
    theirs, unchanged, one_edited = (
        Cost(*map(median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)
    )
    yield "unchanged", unchanged, theirs
    yield "one edited", one_edited, theirs


def upscaler(passes: int, seed: int = 0) -> str:
    """A shader for mpv, of 7 kB a pass."""
    random = Random(seed)

    def statement(tap: int) -> str:
        weights = ", ".join(f"{random.uniform(-0.5, 0.5):.8f}" for _ in range(16))
        return f"    sum += mat4({weights}) * tap({tap % 3 - 1}.0, {tap // 3 % 3 - 1}.0);\n"

    def one(number: int) -> str:
        source = f"layer{number - 1}" if number else "MAIN"
        head = f"//!DESC layer {number}\n//!HOOK MAIN\n//!BIND {source}\n//!SAVE layer{number}\n"
        head += f"#define tap(x, y) max({source}_texOff(vec2(x, y)), 0.0)\n"
        body = "".join(map(statement, range(27)))
        return f"{head}vec4 hook() {{\n    vec4 sum = vec4(0.0);\n{body}    return sum;\n}}\n"

    return "".join(map(one, range(passes)))
