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
        (branch.condition, branch.reached, branch.taken, branch.parent and branches.index(branch.parent))
        for branch in branches
    ] == [
        ("!defined(FAST)", True, True, None),
        ("0", True, False, 0),
        ("1", True, True, 0),
        ("HIGH && defined(SOFT)", True, False, None),
        ("defined(DEEP)", False, False, 3),
        ("1", True, False, None),
    ]
    assert branches[0].group == [branches[0], branches[3], branches[5]]
    assert [len(branch.errors) for branch in branches] == [0, 0, 1, 0, 1, 0]
    assert SOURCE[branches[5].body.start : branches[5].body.end] == "c\n"


def test_a_condition_depends_on_the_names_in_its_macros():
    tested = expand(SOURCE, FILES).branches[3].tested
    assert [(name, span and SOURCE[span.start : span.end], bool(macro)) for name, span, macro in tested] == [
        ("HIGH", "HIGH", True),
        ("SOFT", "SOFT", False),
        ("LEVEL", None, False),
    ]


def test_a_condition_under_other_macros():
    fast, *_, high, _, otherwise = expand(SOURCE, FILES).branches
    assert (fast.holds({}), fast.holds({"FAST": ""}), otherwise.holds({})) == (True, False, True)
    choices = [{}, {"LEVEL": "3", "SOFT": ""}, {"LEVEL": "3", "SOFT": "", "HIGH": None}, {"HIGH": ""}, {"HIGH": "1 1"}]
    assert [high.holds(choice) for choice in choices] == [False, True, False, None, None]
