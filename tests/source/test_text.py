import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polyshade.source.change import change_between
from polyshade.source.lines import LineIndex
from polyshade.source.spelling import closest

seeded = settings(derandomize=True, deadline=None, database=None)


def test_only_lf_crlf_and_cr_end_a_line():
    assert LineIndex("a\nb\r\nc\rd\fe\u2028f").starts == [0, 2, 5, 7]


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 6), ("utf-16", 3), ("utf-32", 2)])
def test_columns_count_code_units(encoding, column):
    lines = LineIndex("\né\U0001f600x")
    assert lines.position(3, encoding) == (1, column)
    assert lines.offset(1, column, encoding) == 3


def test_a_position_past_the_end_is_that_end():
    lines = LineIndex("abc\r\nd")
    assert (lines.offset(0, 99), lines.offset(7, 0)) == (3, 6)


@seeded
@given(st.text("ab", max_size=8), st.text("ab", max_size=8))
def test_a_change_turns_the_old_text_into_the_new(old, new):
    start, old_end, new_end = change_between(old, new)
    assert old[:start] + new[start:new_end] + old[old_end:] == new
    assert old[:start] == new[:start] and (old == new or old[start : start + 1] != new[start : start + 1])


def test_did_you_mean():
    names = ["position", "normal", "Color"]
    assert [closest(word, names) for word in ("postion", "color", "tangent")] == ["position", "Color", None]
