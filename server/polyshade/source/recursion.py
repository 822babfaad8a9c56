"""The one place that touches Python's recursion limit."""

import sys

from polyshade.source.limits import NESTING

FRAMES = NESTING * 40
"""Flat chains are taken in loops, so only nesting recurses, by some thirty frames a level at worst."""


def make_room_for_nesting(frames: int = FRAMES) -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), frames))
