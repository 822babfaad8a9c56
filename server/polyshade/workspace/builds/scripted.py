"""What the build scripts around a shader tell its compiler."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

from polyshade.glsl.dialect import Stage, Target
from polyshade.source.records import NamedTuple
from polyshade.workspace.builds.reader import SCRIPTS, Reader
from polyshade.workspace.builds.scripts import compiler_calls, is_script
from polyshade.workspace.settings import Defines

if TYPE_CHECKING:
    from polyshade.workspace.builds.scripts import Call

Value = TypeVar("Value")

SCRIPT_FOLDERS = ("cmake", "CMake", "scripts", "tools")
_MOST_SCRIPTS = 200


class Scripted(NamedTuple):
    """What all calls for a file agree on. A macro that only some define stays open."""

    defines: Defines = ()
    include_folders: tuple[str, ...] = ()
    target: Target | None = None
    stage: Stage | None = None
    reason: str = ""


def scripted_for(file: str, reader: Reader) -> Scripted:
    found = [
        (script, call)
        for script in islice(_scripts(reader), _MOST_SCRIPTS)
        for call in compiler_calls(script, reader.source(script).text)
    ]
    naming = [(script, call) for script, call in found if any(_may_be(file, name) for name in call.files)]
    found = naming or [(script, call) for script, call in found if not call.files]
    if not found:
        return Scripted()
    calls: list[Call] = [call for _, call in found]
    return Scripted(
        tuple(define for define in calls[0].defines if all(define in call.defines for call in calls)),
        tuple(dict.fromkeys(folder for call in calls for folder in call.include_folders)),
        _agreed([call.target for call in calls]),
        _agreed([call.stage for call in calls]) if naming else None,
        f"from {reader.shown(found[0][0])}",
    )


def _may_be(file: str, written: str) -> bool:
    """Projects keep shaders of one name for several APIs, in folders apart."""
    return file.replace(os.sep, "/").endswith(f"/{written}")


def concerns_scripts(path: str) -> bool:
    name = os.path.basename(path)
    return is_script(name) or name in SCRIPT_FOLDERS


def _agreed(values: Sequence[Value | None]) -> Value | None:
    return values[0] if len(set(values)) == 1 else None


@lru_cache(maxsize=256)
def _script_names(names: frozenset[str]) -> list[str]:
    return sorted(filter(is_script, names))


def _scripts(reader: Reader) -> Iterator[str]:
    """In the shader's folder and those above it, and in the usual folders for scripts there."""
    for outer in reader.folders:
        names = reader.names_in(outer, SCRIPTS)
        for folder in (outer, *[os.path.join(outer, name) for name in SCRIPT_FOLDERS if name in names]):
            yield from (os.path.join(folder, name) for name in _script_names(reader.names_in(folder, SCRIPTS)))
