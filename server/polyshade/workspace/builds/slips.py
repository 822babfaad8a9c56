"""Tells a slip of the fingers from two names that merely look alike."""

from polyshade.source.change import change_between


def is_slip(written: str, meant: str) -> bool:
    """Names of one family differ at an end or by a digit, like `uColor` and `vColor` or `uv1Scale` and `uv2Scale`."""
    if written == meant or abs(len(written) - len(meant)) > 1 or len(meant) < 3:
        return False
    start, written_end, meant_end = change_between(written, meant)
    typed, wanted = written[start:written_end], meant[start:meant_end]
    if not (typed + wanted).replace("_", "a").isalpha():
        return False
    if len(typed) == 2 and typed == wanted[::-1]:
        return len(meant) > 3 and not _is_axes(written, start)
    if len(typed) > 1 or len(wanted) > 1:
        return False
    if not (typed and wanted) and start and (typed or wanted) == meant[start - 1]:
        return len(meant) > 3 and not _is_axes(written, start)  # a letter doubled, or one of two left out
    is_inside = start > 0 and meant_end < len(meant) and len(meant) > 4
    is_same_case = (typed + wanted).lower() == typed + wanted or meant.isupper() or typed.lower() == wanted.lower()
    return is_inside and is_same_case and not _is_word_alone(written, meant, start)


def _is_axes(name: str, start: int) -> bool:
    """`sizeXY` and `sizeYX`, `dxx` and `dx`."""
    return set(name[max(start - 1, 0) + bool(name[start + 1 :]) :].lower()) <= set("xyzw")


def _is_word_alone(written: str, meant: str, start: int) -> bool:
    """The letter is a part of its own, as in `blur_x_size`."""
    return any(name[start - 1] == "_" and name[start + 1 : start + 2] == "_" for name in (written, meant))
