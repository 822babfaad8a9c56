"""Tells a slip of the fingers from two names that merely look alike."""

from polyshade.source.change import change_between


def is_stumble(written: str, meant: str) -> bool:
    """Two letters swapped or one doubled, which is never how two names of one family differ."""
    start, written_end, meant_end = change_between(written, meant)
    typed, wanted = written[start:written_end], meant[start:meant_end]
    is_swap = len(typed) == 2 and typed == wanted[::-1]
    is_doubling = len(typed + wanted) == 1 and start > 0 and typed + wanted == meant[start - 1]
    is_letters = (typed + wanted).replace("_", "a").isalpha()
    return (is_swap or is_doubling) and is_letters and len(meant) > 3 and not _is_axes(written, start)


def is_slip(written: str, meant: str) -> bool:
    """Names of one family differ at an end or by a digit, like `uColor` and `vColor` or `uv1Scale` and `uv2Scale`."""
    if written == meant or abs(len(written) - len(meant)) > 1 or len(meant) < 3:
        return False
    if written[0] not in meant[:2] or written[-1] not in meant[-2:]:
        return False  # most pairs end here
    start, written_end, meant_end = change_between(written, meant)
    typed, wanted = written[start:written_end], meant[start:meant_end]
    if is_stumble(written, meant):
        return True
    if len(typed) > 1 or len(wanted) > 1 or not (typed + wanted).replace("_", "a").isalpha():
        return False
    is_inside = start > 0 and meant_end < len(meant) and len(meant) > 4
    is_same_case = (typed + wanted).lower() == typed + wanted or meant.isupper() or typed.lower() == wanted.lower()
    return is_inside and is_same_case and not _is_word_alone(written, meant, start)


def _is_axes(name: str, start: int) -> bool:
    """`sizeXY` and `sizeYX`, `dxx` and `dx`."""
    return set(name[max(start - 1, 0) + bool(name[start + 1 :]) :].lower()) <= set("xyzw")


def _is_word_alone(written: str, meant: str, start: int) -> bool:
    """The letter is a part of its own, as in `blur_x_size`."""
    return any(name[start - 1] == "_" and name[start + 1 : start + 2] == "_" for name in (written, meant))
