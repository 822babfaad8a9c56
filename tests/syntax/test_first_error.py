"""These fail when tree-sitter words its log differently, or reports progress differently."""

import pytest

from polyshade.glsl.parse import GRAMMAR
from polyshade.syntax.first_error import lines_taken


@pytest.mark.parametrize(
    ("tokens", "taken"),
    [(") int a ;", 0), ("int a = 1 + ; int b ; int c ;", 5), ("int a int b ;", 2), ("int a = ( 1", 5), ("int a ;", 3)],
)
def test_the_log_tells_where_parsing_fails(tokens, taken):
    assert lines_taken(GRAMMAR.language, tokens.split()) == taken


def test_a_long_parse_stops_at_an_error_and_only_there():
    sound = "int a = b[1] * (c);\n" * 1000
    assert GRAMMAR.parse_sound(sound).tree.root_node.child_count == 1000
    assert GRAMMAR.parse_sound(sound + "int ) (" + sound) is None
    assert GRAMMAR.parse_sound(sound).tree.root_node.end_byte == len(sound)
