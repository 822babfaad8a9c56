import pytest

from polyshade.source.limits import LimitExceeded
from tests.glsl.preprocess.support import assert_expands, check, expand


def test_a_header_shares_macros_with_its_includer():
    files = {"a.h": "#define B A\nx", "b.h": "\ufeffy B"}
    source = '#version 450\n#define A 1\n#include "a.h"\n#include <b.h>\n#define H "a.h"\n#include H\nB\n#include a.h'
    assert_expands(source, "x y 1 x 1 x", files=files)


@pytest.mark.parametrize("header", ["#pragma once\n{}\n", "#ifndef A_H\n#define A_H\n{}\n#endif"])
def test_a_guarded_header_is_read_once_even_in_a_cycle(header):
    assert_expands('#include "a.h"\n#include "a.h"', "x", files={"a.h": header.format('#include "a.h"\nx')})


def test_a_cycle_without_a_guard_names_the_remedy():
    with pytest.raises(LimitExceeded, match="includes itself; give it an include guard") as raised:
        expand('#include "a.h"', files={"a.h": '#include "a.h"'})
    assert raised.value.diagnostic.span.file == "main.glsl"


def test_a_missing_header_may_have_declared_anything():
    expansion = check("""
        #version 450
        #include "gone.h" // error: include-not-found "'gone.h'"
        #include 42 // error: invalid-directive "expected a file name"
    """)
    assert expansion.open_world


def test_an_error_in_a_header_has_its_include_chain():
    files = {"a.h": '\n#include "b.h"', "b.h": "#if 1\n"}
    [found] = expand('#version 450\n#include "a.h"', files=files).diagnostics
    assert (found.code, found.span.file) == ("unbalanced-conditional", "b.h")
    assert [related.span.file for related in found.related] == ["a.h", "main.glsl"]


def test_a_prelude_comes_after_the_version_line():
    preludes = (("engine.glsl", "#define N __VERSION__\np"),)
    assert_expands("#version 330\nN", "p 330", preludes=preludes)
