"""An error lands on the text that the user wrote, and reuse of earlier work changes nothing."""

import random

import pytest

from polyshade.glsl.preprocess import cuts, known_uses
from tests.glsl.preprocess.support import expand, tokens
from tests.glsl.support import FILE, analyse, check


def written(unit, span):
    return unit.expansion.sources[span.file][span.start : span.end]


def test_an_error_in_an_argument_is_on_the_argument():
    unit = analyse("#version 450\n#define SQ(x) ((x) * (x))\nfloat a = SQ(1.0 + nope);")
    [found] = unit.diagnostics()
    assert written(unit, found.span) == "nope"


def test_an_error_in_a_body_is_on_the_use_and_names_the_definitions():
    unit = analyse("#version 450\n#define INNER nope\n#define OUTER(x) x + INNER\nfloat a = OUTER(1.0);")
    [found] = unit.diagnostics()
    assert written(unit, found.span) == "OUTER(1.0)"
    assert [written(unit, related.span) for related in found.related] == ["INNER", "OUTER"]
    assert found.fixes == ()


def test_an_error_in_a_header_is_in_the_header():
    unit = analyse('#version 450\n#include "a.h"', files={"a.h": "/* \u00e9 */ float a = \\\n nope;"})
    [found] = unit.diagnostics()
    assert (found.span.file, written(unit, found.span)) == ("a.h", "nope")
    assert [written(unit, related.span) for related in found.related] == ["a.h"]


def test_lines_are_physical_whatever_a_line_directive_says():
    check("#version 450\n#line 100\nfloat a = nope; // error: unknown-name")


def test_a_faulty_macro_use_or_character_gives_one_error():
    check("""
        #version 450
        #define ADD(a, b) ((a) + (b))
        void main() {
            float a = ADD(1.0); // error: macro-arguments
            float b = 1.0 @ 2.0; // error: invalid-character
            float c = 'x'; // error: invalid-character
            float d\u00e9but = 1.0; // error: invalid-character
            gl_FragDepth = ADD(a, b; // error: macro-arguments
        }
    """)


LINES = [
    *["#define A 1", "#define F(x, y) x + y A", "#undef A", "#define A F(", "#if A", "#ifdef F", "#else", "#endif"],
    *["#line 9", '#include "a.h"', "/* open", "close */", "F(1,", "2);", "F", "(A, __LINE__);", "int a = A; \\", "$"],
    *["#define G(x) x##B", "G(A) G(C);", "#define CB D", "#undef CB", "#if C + CB", "#line C", "#undef B", "B D;"],
]


def observed(expansion):
    text = expansion.text
    places = [expansion.locate(at, at + 1)[:2] for at in range(len(text)) if text[at].isalnum()]
    return tokens(text), expansion.diagnostics, expansion.inactive, places, set(expansion.macros.uses)


@pytest.mark.parametrize("seed", range(10))
def test_the_result_depends_on_neither_blocks_nor_earlier_runs(seed, monkeypatch):
    rng = random.Random(seed)
    files = {"a.h": "#ifndef B\n#define B A\n#endif\nB;"}
    lines = rng.choices(LINES, k=30)
    earlier = []
    for _ in range(20):
        at = rng.randrange(len(lines))
        lines[at : at + rng.randrange(2)] = rng.choices(LINES, k=rng.randrange(3))
        source = "\n".join(["#version 450", *lines])
        options = {
            "defines": tuple((name, rng.choice(["1", "A", "F"])) for name in rng.sample(["A", "C", "D", "AB"], 2)),
            "pinned": rng.choice([(), (("A", None),), (("B", "2"),)]),
        }
        whole = expand(source, files, **options)
        with monkeypatch.context() as patch:
            patch.setattr(cuts, "BLOCK_SIZE", 8)
            patch.setattr(known_uses, "_LEAST_SHARED_COST", 0)
            earlier = [expand(source, files, earlier, **options)]
        assert observed(earlier[0]) == observed(whole), source


def test_a_use_is_shared_only_where_the_macros_within_it_agree():
    source = "#define OUTER(x) INNER(x) + INNER(x) + INNER(x) + INNER(x)\n#define INNER(x) {}\nint {} = OUTER(ONE);"
    first = expand(source.format("x", "a"))
    same = expand(source.format("x", "b"), earlier=[first])
    assert same.placed[0].block.segments[1].expanded is first.placed[0].block.segments[1].expanded
    assert expand(source.format("-x", "c"), earlier=[first]).text.count("-ONE") == 4
    assert expand("#define ONE 1\n" + source.format("x", "d"), earlier=[first]).text.count("1") == 4


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_long_blank_start_keeps_places_and_line_numbers(line_end):
    source = f"   {line_end}" * 1000 + "  int a = __LINE__;"
    expansion = expand(source)
    assert tokens(expansion.text) == ["int", "a", "=", "1001", ";"]
    at = expansion.text.index("a")
    assert expansion.locate(at, at + 1).span.start == source.index("a")
    assert expansion.placed_at(FILE, 10)


def test_builds_share_the_blocks_that_their_macros_do_not_touch():
    files = {"plain.h": "#define ONE 1\nint a = ONE;\n", "tuned.h": "int b = LEVEL;\n"}
    source = '#version 450\n#include "tuned.h"\n#include "plain.h"\n'
    first = expand(source, files, defines=(("LEVEL", "1"),))
    unrelated = expand("#version 450\n", earlier=[first])
    second = expand(source, files, [unrelated], defines=(("LEVEL", "2"),))
    shared = [new.visit.file for old, new in zip(first.placed, second.placed, strict=True) if old.block is new.block]
    assert shared == ["plain.h"]
