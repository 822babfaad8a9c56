"""islpy is not installed, or does not load, so everything that needs isl itself is off.

Syntax, names, kinds and outlines are still checked, and so are the rules that look only at the text. Off are empty
sets, redundant constraints, what schedule trees lose, generated loops, plots and the meaning in hovers. Install it with
`pip install islpy`, for the Python that runs polyshade. It has no wheel for Windows; there, use WSL.
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.nodes import Object
from polyshade.isl.rules._rule import ObjectRule
from polyshade.polyhedra import Answer
from polyshade.source.diagnostic import Diagnostic

_MESSAGE = (
    "islpy is not available, so checks of meaning (empty sets, schedules), generated loops, plots and "
    "meaning in hovers are off; syntax, names and outlines still work"
)


def check(document: Document, whole: Object, reading: Answer[str]) -> Iterator[Diagnostic]:
    if reading.failure == "missing":
        yield Diagnostic("islpy-missing", "hint", _MESSAGE, whole.span._replace(end=whole.span.start + 1))


RULE = ObjectRule(check)
