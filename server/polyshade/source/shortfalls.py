"""Counts the times that work was cut short by processor time or a crash. Such a result may differ in the next run."""

_count = 0


def note() -> None:
    global _count
    _count += 1


def so_far() -> int:
    return _count
