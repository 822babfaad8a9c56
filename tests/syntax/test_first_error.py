"""These fail when tree-sitter words its log differently."""

import pytest

from polyshade.glsl.parse import GRAMMAR
from polyshade.syntax.first_error import lines_taken


@pytest.mark.parametrize(
    ("tokens", "taken"),
    [(") int a ;", 0), ("int a = 1 + ; int b ; int c ;", 5), ("int a int b ;", 2), ("int a = ( 1", 5), ("int a ;", 3)],
)
def test_the_log_tells_where_parsing_fails(tokens, taken):
    assert lines_taken(GRAMMAR.language, tokens.split()) == taken
