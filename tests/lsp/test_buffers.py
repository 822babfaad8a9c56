import random

from polyshade.lsp.buffers import replaced
from polyshade.source.lines import LineIndex


def test_an_edited_index_equals_a_fresh_one():
    dice = random.Random(7)
    lines = LineIndex("")
    for _ in range(3000):
        start = dice.randint(0, len(lines.text))
        end = min(start + dice.randint(0, 5), len(lines.text))
        lines = replaced(lines, start, end, "".join(dice.choices("ab\n\r\f", k=dice.randint(0, 4))))
        assert lines.starts == LineIndex(lines.text).starts
