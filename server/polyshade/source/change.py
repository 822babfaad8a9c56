"""The stretches in which two versions of a text differ."""

from collections.abc import Callable

from polyshade.source.records import NamedTuple

_STRIDE = 16_384
_ANCHOR = 400


class Change(NamedTuple):
    start: int
    old_end: int
    new_end: int


_last = [("", "", Change(0, 0, 0))]
"""On a keystroke many ask about the same two long texts."""


def _longest_agreement(limit: int, agrees: Callable[[int, int], bool]) -> int:
    # A loop over characters takes 20 ms on a large shader, and so do the page faults of very long slices.
    low = 0
    while low + _STRIDE < limit and agrees(low, low + _STRIDE):
        low += _STRIDE
    high = min(low + _STRIDE, limit)
    while low < high:
        middle = (low + high + 1) // 2
        if agrees(low, middle):
            low = middle
        else:
            high = middle - 1
    return low


def change_between(old: str, new: str) -> Change:
    if len(new) < _STRIDE:
        return _change_between(old, new)
    last_old, last_new, change = _last[0]
    if old is not last_old or new is not last_new:
        change = _change_between(old, new)
        _last[0] = old, new, change
    return change


def _change_between(old: str, new: str) -> Change:
    old_size, new_size = len(old), len(new)
    shorter = min(old_size, new_size)
    prefix = _longest_agreement(shorter, lambda a, b: old[a:b] == new[a:b])
    suffix = _longest_agreement(
        shorter - prefix, lambda a, b: old[old_size - b : old_size - a] == new[new_size - b : new_size - a]
    )
    return Change(prefix, old_size - suffix, new_size - suffix)


def replacements(old: str, new: str) -> list[tuple[int, int, str]]:
    """The start, end and new text of what changed: two stretches, the later first, if long common text parts them."""
    start, old_end, new_end = change_between(old, new)
    middle = (start + old_end) // 2
    found = new.find(old[middle : middle + _ANCHOR], start, new_end) if old_end - start > _STRIDE else -1
    if found < 0:
        return [(start, old_end, new[start:new_end])]
    halves = ((middle, old[middle:old_end], new[found:new_end]), (start, old[start:middle], new[start:found]))
    changes = [(base, change_between(before, after), after) for base, before, after in halves]
    return [(base + one.start, base + one.old_end, after[one.start : one.new_end]) for base, one, after in changes]
