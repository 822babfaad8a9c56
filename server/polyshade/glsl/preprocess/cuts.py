"""Where a file is cut into blocks. The result never depends on the cuts; only the amount of reuse does."""

import re
from bisect import bisect_left, bisect_right

from polyshade.source.change import change_between

BLOCK_SIZE = 1024

# The two lines of an include guard stay together, since the first is judged by the second.
_LINE_END = re.compile(r"(?<![\\\r])(?>\r\n?|\n)(?!\s{0,200}+#\s*+define\s++\w++[ \t]*+[\r\n/])")
_STATEMENT_END = re.compile(r"[;}]\r?\n")


def cut(text: str, start: int, end: int) -> list[int]:
    """The ends of the blocks from `start` to `end`."""
    cuts = []
    # A block ends after `#version` anyway, and this one is the same in most files.
    if start == 0 and text.startswith("#version") and (first := _LINE_END.search(text)) and first.end() < end:
        start = first.end()
        cuts.append(start)
    # Each block costs a look at every keystroke, so a long text has longer ones.
    size = BLOCK_SIZE * (1 + len(text) // 80_000)
    while end - start > 2 * size:
        start += size
        match = _STATEMENT_END.search(text, start, min(start + size, end)) or _LINE_END.search(text, start)
        if match is None or match.end() >= end:
            break
        start = match.end()
        cuts.append(start)
    return [*cuts, end]


def recut(text: str, old_text: str, old_cuts: list[int]) -> list[int]:
    """Cuts that leave the unchanged blocks of an earlier text as they were."""
    if text == old_text:
        return old_cuts
    start, old_end, new_end = change_between(old_text, text)
    before = old_cuts[: bisect_left(old_cuts, start)]
    # A cut depends on the three characters before it: a backslash, CR and LF.
    after = [end + new_end - old_end for end in old_cuts[bisect_right(old_cuts, old_end + 3) :]] or [len(text)]
    return before + cut(text, before[-1] if before else 0, after[0]) + after[1:]
