"""Runs glslang on many shaders at once, since starting it costs far more than compiling one."""

import re
import subprocess
from pathlib import Path

# glslc is glslang too, and unlike it makes SPIR-V of several files without linking them.
_GLSLC = ["glslc", "-c", "-fauto-bind-uniforms"]
# A stage that lacks `main` or its layout is not yet a program, which is no fault of one shader.
_UNFINISHED = re.compile("entry point|At least one shader must")
COMMANDS = {
    "opengl": ["glslang", "-d"],
    "vulkan": [*_GLSLC, "--target-env=vulkan1.3"],
    "opengl-spirv": [*_GLSLC, "--target-env=opengl"],
}


def first_errors(paths, target):
    """The first error of each shader that has one. The paths are absolute, and in one folder that may be written."""
    command = [*COMMANDS[target], *paths]
    run = subprocess.run(command, capture_output=True, text=True, errors="replace", cwd=Path(paths[0]).parent)
    if run.returncode < 0:
        if len(paths) == 1:
            return {paths[0]: "the compiler crashed"}
        return first_errors(paths[: len(paths) // 2], target) | first_errors(paths[len(paths) // 2 :], target)
    errors, current, known = {}, paths[0], set(paths)
    for line in (run.stdout + run.stderr).splitlines():
        named = line.partition(":")[0]
        current = named if named in known else current
        if (line.startswith("ERROR") or ": error: " in line) and not _UNFINISHED.search(line):
            errors.setdefault(current, line.removeprefix(f"{current}:"))
    return errors
