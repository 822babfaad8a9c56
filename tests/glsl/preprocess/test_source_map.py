"""The ways between the expanded text and the written one, which the editor uses."""

import pytest

from polyshade.glsl.preprocess import cuts
from tests.glsl.preprocess.support import expand
from tests.glsl.support import FILE

SOURCE = """#version 450
#define GAIN power
#define TWICE(x) (x + x * GAIN)
#define CAT(a, b) a ## b
float first = TWICE(second) - CAT(vec, 3)(third);
#undef GAIN
#define GAIN 2
#include "a.h"
float last = GAIN;
"""
EXPANSION = expand(SOURCE, {"a.h": "int inner;"})


def written(span):
    return span and EXPANSION.sources[span.file][span.start : span.end]


def extent(text):
    start = EXPANSION.text.index(text)
    return start, start + len(text)


@pytest.mark.parametrize(
    ("expanded", "wanted", "verbatim"),
    [
        ("first", "first", True),
        ("eco", "eco", True),
        ("power", "TWICE(second)", False),
        ("first = (second", "first = TWICE(second)", False),
        ("vec3(third)", "CAT(vec, 3)(third)", False),
        ("inner;\nfloat", "inner;", False),
    ],
)
def test_locating(expanded, wanted, verbatim):
    located = EXPANSION.locate(*extent(expanded))
    assert (written(located.span), located.verbatim) == (wanted, verbatim)


def test_an_empty_range_goes_with_the_character_before_it():
    start, end = extent("first")
    at = SOURCE.index("first")
    assert [EXPANSION.locate(edge, edge).span[1:] for edge in (start, end)] == [(at, at), (at + 5, at + 5)]
    assert expand("#version 450").locate(0, 0).span == (FILE, 0, 0)


def test_text_across_blocks_is_still_verbatim(monkeypatch):
    monkeypatch.setattr(cuts, "BLOCK_SIZE", 4)
    source = "int a;\nint b;\nint c;\nint d;"
    assert expand(source).locate(0, len(source))[:3] == ((FILE, 0, len(source)), (), True)


def test_where_a_token_is_spelled():
    spellings = [EXPANSION.spelling(*extent(word)) for word in ("first", "second", "power", "vec3")]
    assert [span and span.start for span in spellings] == [*map(SOURCE.index, ("first", "second", "power")), None]


@pytest.mark.parametrize(("word", "count"), [("first", 1), ("second", 2), ("power", 1), ("version", 0), ("TWICE", 0)])
def test_where_a_word_went(word, count):
    offsets = EXPANSION.offsets_of(FILE, SOURCE.index(word))
    assert [EXPANSION.text[offset : offset + len(word)] for offset in offsets] == [word] * count


def test_each_use_knows_its_definition():
    macros = EXPANSION.macros
    assert [(one.name, one.body) for one in macros.definitions if one.name == "GAIN"] == [
        ("GAIN", "power"),
        ("GAIN", "2"),
    ]
    uses = [macros.use_at(FILE, SOURCE.index(text)) for text in ("GAIN)", "GAIN\n", "GAIN;")]
    assert [(use.definition.body, use.expansion) for use in uses] == [("power", None), ("power", None), ("2", "2")]
    assert macros.definition_at(FILE, SOURCE.index("x * GAIN")).name == "TWICE"
    assert macros.definition_at(FILE, SOURCE.index("first")) is None


def test_the_macros_in_force_at_a_place():
    def own(offset):
        return {name: one.body for name, one in EXPANSION.macros.visible(FILE, offset).items() if one.span}

    assert own(SOURCE.index("#define TWICE")) == {"GAIN": "power"}
    assert own(SOURCE.index("#define GAIN 2")).keys() == {"TWICE", "CAT"}
    assert own(len(SOURCE) + 9)["GAIN"] == "2"
