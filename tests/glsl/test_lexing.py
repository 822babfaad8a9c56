import pytest

from polyshade.glsl import lexing


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("a // b\nc /* d\ne */ f", ["// b", "/* d\ne */"]),
        ("// a \\\r\n b\r\nc", ["// a \\\r\n b"]),
        ("// a \\ b\rc", ["// a \\ b"]),
        ('"// no" /*/ open', ["/*/ open"]),
        ('"open // yes', ["// yes"]),
        ("/* // */ a // /* b\nc */", ["/* // */", "// /* b"]),
    ],
)
def test_comments(text, found):
    assert [comment[0] for comment in lexing.comments(text)] == found


def test_old_versions_do_not_continue_a_comment():
    assert [comment[0] for comment in lexing.comments("// a \\\nb", continued=False)] == ["// a \\"]


def test_an_unclosed_comment():
    assert [lexing.is_unclosed(comment) for comment in ("/*/", "/**/", "// a", "/* a")] == [True, False, False, True]


def test_blanking_keeps_offsets_and_lines():
    text = '#define A \\\n 1 /* a\r\n */ 2\nb "//" // c\n'
    assert lexing.without_comments(text) == '#define A \\\n 1     \r\n    2\nb "//"     \n'
    assert lexing.code_of(text) == '           \n       \r\n     \nb "//"     \n'


def test_directives():
    text = '\ufeff#version 450 // c\r/* a\n*/ # if A /* b\n*/ && \\\nB\nx #no\n// #no\ny /**/ #no\n#include "a//b"\n#'
    found = [(line.word, line.rest.split(), text[line.start]) for line in lexing.directives(text)]
    assert found == [
        ("version", ["450"], "#"),
        ("if", ["A", "&&", "B"], "#"),
        ("include", ['"a//b"'], "#"),
        ("", [], "#"),
    ]


def test_words():
    assert lexing.words("a.b_1+2.0 é\udc80x") == ["a", "b_1", "2", "0", "x"]
    assert list(lexing.find_word('a ab /* a */ "a" a', "a")) == [0, 17]
