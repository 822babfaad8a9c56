"""isl counts its allocations and pivots. Unlike time, their number is the same on every machine."""

from collections.abc import Iterator
from contextlib import contextmanager

from polyshade.polyhedra import isl

_BITS = 28


def steps_taken() -> int:
    """isl does not tell its count, but refuses to go on once that has reached a limit, so we bisect on the limit."""
    context = isl.DEFAULT_CONTEXT
    limit, refused = context.get_max_operations(), 0
    for bit in reversed(range(_BITS)):
        context.set_max_operations(refused + (1 << bit))
        if is_exhausted():
            refused += 1 << bit
    context.set_max_operations(limit)
    return refused


def is_exhausted() -> bool:
    try:
        isl.Val.zero(isl.DEFAULT_CONTEXT)
    except isl.Error:
        return True
    return False


@contextmanager
def effort(steps: int) -> Iterator[None]:
    """Makes isl give up early with an error. For what is only nice to know."""
    context = isl.DEFAULT_CONTEXT
    limit, own = context.get_max_operations(), steps_taken() + steps
    context.set_max_operations(min(own, limit or own))
    try:
        yield
        # Counting swallows the error and returns a partial sum; anything after it fails.
        isl.Val.zero(context)
    finally:
        context.set_max_operations(limit)
