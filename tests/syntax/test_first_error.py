"""These fail when tree-sitter words its log differently, or reports errors differently while it parses."""

import pytest

from polyshade.glsl.parse import GRAMMAR
from polyshade.syntax import parsing
from polyshade.syntax.first_error import lines_taken


@pytest.mark.parametrize(
    ("tokens", "taken"),
    [(") int a ;", 0), ("int a = 1 + ; int b ; int c ;", 5), ("int a int b ;", 2), ("int a = ( 1", 5), ("int a ;", 3)],
)
def test_the_log_tells_where_parsing_fails(tokens, taken):
    assert lines_taken(GRAMMAR.language, tokens.split()) == taken


def test_only_a_text_with_errors_is_given_up(monkeypatch):
    monkeypatch.setattr(parsing, "_PATIENCE", -1000)
    sound = "int a = b[1] * (c);\n" * 500
    with pytest.raises(parsing.Garbled):
        GRAMMAR.parse_within(1000, sound + ") if , " * 500)
    assert GRAMMAR.parse_within(1000, sound).tree.root_node.child_count == 500
