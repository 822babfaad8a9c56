from tests.glsl.preprocess.support import expand

SOURCE = """#version 450
#define HIGH (LEVEL > 2)
#ifndef FAST
#include "inner.glsl"
#elif HIGH && defined(SOFT) // why
#  ifdef DEEP
#    error too deep
#  endif
#else
c
#endif
"""
FILES = {"inner.glsl": "#if 0\na\n#else\n#error reached\n#endif\n"}


def test_each_branch_is_recorded_with_its_place_in_the_tree():
    branches = expand(SOURCE, FILES).branches
    assert [
        (branch.word, branch.reached, branch.taken, branch.parent and branches.index(branch.parent))
        for branch in branches
    ] == [
        ("ifndef", True, True, None),
        ("if", True, False, 0),
        ("else", True, True, 0),
        ("elif", True, False, None),
        ("ifdef", False, False, 3),
        ("else", True, False, None),
    ]
    assert branches[0].group == [branches[0], branches[3], branches[5]]
    assert SOURCE[branches[5].body.start : branches[5].body.end] == "c\n"


def test_a_condition_depends_on_the_names_in_its_macros():
    tested = expand(SOURCE, FILES).branches[3].tested
    assert [(name, span and SOURCE[span.start : span.end], bool(macro)) for name, span, macro in tested] == [
        ("HIGH", "HIGH", True),
        ("SOFT", "SOFT", False),
        ("LEVEL", None, False),
    ]
