"""Finds the file that holds the dependences for an isl text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from polyshade.workspace.files.sources import Sources

if TYPE_CHECKING:
    from polyshade.isl.document import Beside


def companion_of(file: str, sources: Sources, reads: set[str]) -> Beside | None:
    """Adds the file that it looked for to `reads`."""
    from polyshade.isl.document import Beside

    name, host = file.lower(), None
    if name.endswith(".st"):
        other = file[:-1] + ("C" if file.endswith("T") else "c")
    elif name.endswith((".jscop", ".jscop.transformed")):
        other, host = file[: name.rindex(".jscop") + len(".jscop")], sources.get(file).text
    else:
        return None
    reads.add(other)
    source = sources.get(other)
    if not source.problem:
        return Beside(other, source.text, host)
    # Without its original, a transformed JSCoP still tells which of its loops are parallel.
    return None if host is None else Beside(file, host, host)
