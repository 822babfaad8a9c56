import itertools
import random

import pytest

from polyshade.workspace.builds.branches.logic import FALSE, TRUE, Logic
from polyshade.workspace.builds.branches.trials import MOST_BUILDS, MOST_KERNELS


def shader(body, head=""):
    """The body starts on line 3 if the head is one line."""
    return f"#version 330\n{head or '//'}\nvoid main() {{ float depth = 0.5;\n{body}\ngl_FragDepth = depth; }}\n"


def told(files, name="a.frag"):
    found = files.diagnostics(name)
    return [(one.severity, one.code) for one in found if one.severity != "hint"]


def holes(files, name="a.frag"):
    report, text = files.workspace.check(files.path(name)), files.workspace.text(files.path(name))
    assert list(report.holes) == list(files.analyse(name).holes) or files.analyse(name).proved is None
    return [(text[hole.span.start : hole.span.end], hole.reason) for hole in report.holes]


SLIP = "depth = dpeth;"


@pytest.mark.parametrize(
    ("condition", "choice"),
    [
        ("#ifdef FOG", "FOG is defined"),
        ("#if defined(A) && !defined(B) && defined C", "A is defined and C is defined"),
        ("#if LIGHTS == 7", "LIGHTS is 7"),
        ("#if LIGHTS > 3 && LIGHTS < 5", "LIGHTS is 4"),
        ("#ifndef A\n#elif MODE == 2", "A is defined and MODE is 2"),
        ("#define FAST 3\n#if MODE == FAST", "MODE is 3"),
        ("#define LIT (SUN || LAMP)\n#if LIT && !SUN", "LAMP is 1"),
        ("#ifdef A\n#define B\n#endif\n#ifdef B", "A is defined"),
        ("#ifndef N\n#define N 1\n#endif\n#if N == 2", "N is 2"),
        ("#define HAS(x) has_ ## x\n#if HAS(fog)", "has_fog is 1"),
        ("#ifdef GL_ARB_gpu_shader5\n#else", "GL_ARB_gpu_shader5 is not defined"),
    ],
)
def test_a_fault_in_a_branch_that_nothing_takes_is_a_warning_that_names_the_macros(project, condition, choice):
    files = project({"a.frag": shader(f"{condition}\n{SLIP}\n#endif")})
    assert files.analyse("a.frag").diagnostics == []
    (found,) = files.diagnostics("a.frag")
    assert (found.severity, found.code) == ("warning", "unknown-name")
    assert found.message.endswith(f"(where {choice})")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("host.cpp", 'source = "#define FOG 1\\n" + source;'),
        ("src/host.py", 'options.append("FOG")'),
        ("host.ts", "material = { defines: { FOG: 1 } };"),
        ("build.sh", "glslc a.frag\nglslc -DFOG a.frag\n"),
        ("b.frag", "#define FOG\n"),
    ],
)
def test_it_is_an_error_where_the_project_takes_the_branch(project, name, text):
    files = project({"a.frag": shader(f"#ifdef FOG\n{SLIP}\n#endif"), name: text})
    assert told(files) == [("error", "unknown-name")]
    files.write(name, "")
    assert files.path("a.frag") in files.workspace.changed_on_disk([files.path(name)])
    assert told(files) == [("warning", "unknown-name")]


@pytest.mark.parametrize(
    ("head", "body"),
    [
        ("", f"#if 0\n{SLIP}\n#endif"),
        ("", f"#ifdef A\n#error no\n{SLIP}\n#endif"),
        ("#ifdef A\n#error no\n#endif", f"#ifdef A\n{SLIP}\n#endif"),
        ("#ifdef HOST\ntypedef float real;\n#endif", ""),
        ("#ifdef A\nuniform float a;\n#endif", "#ifdef B\ndepth = a;\n#endif"),
        ("", "#ifdef A\nfloat a = 1.0;\n#endif\n#ifdef B\nfloat a = 2.0;\n#endif"),
        ("#ifdef A\n#define real float\n#else\n#define real vec2\n#endif\nreal a;", "#ifdef B\ndepth = a;\n#endif"),
        ("", "#ifdef TINT\ndepth *= TINT.x + TINT(1);\n#endif"),
    ],
)
def test_what_some_choice_is_rid_of_or_nobody_compiles_is_left_alone(project, head, body):
    assert told(project({"a.frag": shader(body, head)})) == []


def test_a_branch_is_checked_with_the_branches_that_it_needs(project):
    head = "#ifndef A\nfloat b;\n#else\nuniform vec2 a;\n#endif"
    assert told(project({"a.frag": shader("#ifdef B\ndepth = a;\n#endif", head)})) == [("warning", "type-mismatch")]


def test_rules_hold_in_branches_too(project):
    files = project({"a.frag": shader("#ifdef A\nint i = 0; while (i < 8) { depth += 1.0; }\n#endif")})
    assert told(files) == [("warning", "endless-loop")]


def test_a_branch_that_no_choice_takes_is_a_hole(project):
    files = project({"a.frag": shader(f"#if MODE == 2\n{SLIP}\n#endif", "#define MODE 1")})
    assert told(files) == []
    assert holes(files) == [(SLIP, "no choice of the macros that are left open takes this branch")]


def test_the_settings_close_a_macro(project):
    files = project({"a.frag": shader(f"#ifndef A\n{SLIP}\n#endif"), "polyshade.toml": "defines = { A = 1 }"})
    assert told(files) == []
    assert [text for text, _ in holes(files)] == [SLIP]


def test_many_switches_need_one_build_and_a_long_chain_ends_at_the_limit(project):
    switches = "".join(f"#ifdef S{n}\ndepth += {n}.0;\n#endif\n" for n in range(200))
    chain = "#ifdef C0\n" + "".join(f"depth += {n}.0;\n#elif defined(C{n + 1})\n" for n in range(40)) + "#endif"
    files = project({"a.frag": shader(switches), "b.frag": shader(chain)})
    assert (holes(files), len(files.analyse("a.frag").branch_units())) == ([], 1)
    assert [f"more than {MOST_BUILDS} builds" in reason for _, reason in holes(files, "b.frag")] == [True] * 16


def test_a_headers_branch_is_checked_through_the_shader_that_comes_nearest(project):
    header = "#if defined(WATER) && defined(FOAM)\nfloat foam() { return waves; }\n#endif\n"
    water = '#define WATER\nuniform vec2 waves;\n#include "lib.glsl"'
    files = project({"lib.glsl": header, "a.frag": shader("", '#include "lib.glsl"'), "b.frag": shader("", water)})
    (found,) = files.diagnostics("lib.glsl")
    assert found.code == "type-mismatch" and found.message.endswith("(where FOAM is defined)")


FIELDS = "#ifdef FOR_SHADER\nuniform float a, b, c, d, e, f;\n#endif"


@pytest.mark.parametrize(
    ("more", "found"),
    [
        ({}, [("warning", "missing-macro")]),
        ({"polyshade.toml": "target = 'opengl'"}, [("error", "missing-macro")]),
        ({"host.c": 'define("FOR_SHADER");'}, []),
        ({"Makefile": "all:\n\tglslangValidator -DFOR_SHADER a.frag\n"}, []),
    ],
)
def test_many_errors_for_want_of_a_macro_are_one_finding(project, more, found):
    files = project({"a.frag": shader("depth = a + b + c + d + e + f;", FIELDS), **more})
    assert told(files) == found
    assert all("FOR_SHADER" in one.message and "'defines'" in one.message for one in files.diagnostics("a.frag"))


def test_a_missing_macro_hides_no_other_fault(project):
    files = project({"a.frag": shader(f"depth = vec2(a);\n{SLIP}", FIELDS), "host.c": 'define("FOR_SHADER");'})
    assert told(files) == [("error", "type-mismatch"), ("error", "unknown-name")]


@pytest.mark.parametrize(
    ("tested", "more", "is_slip"),
    [
        ("SHADWOS", {"b.frag": "#define SHADOWS\n"}, True),
        ("SHADOW", {"host.js": "define('SHADOWS')"}, True),
        ("SHADWOS", {"b.frag": "#define SHADOWS\n", "far/away/host.rs": 'define("SHADWOS")'}, False),
        ("SHADWOS // SHADWOS is an option", {"b.frag": "#define SHADOWS\n"}, False),
        ("USE_UV2", {"b.frag": "#define USE_UV1\n"}, False),
        ("BLUR_X_PASS", {"b.frag": "#define BLUR_Y_PASS\n"}, False),
    ],
)
def test_a_misspelt_macro(project, tested, more, is_slip):
    files = project({"a.frag": shader(f"#ifdef {tested}\n#endif"), **more})
    assert told(files) == [("warning", "misspelt-macro")] * is_slip


def test_formulas_agree_with_their_truth_tables():
    chance = random.Random(3)
    logic = Logic()
    variables = [logic.variable() for _ in range(4)]
    rows = [dict(zip(range(1, 5), values, strict=True)) for values in itertools.product((False, True), repeat=4)]
    known = [(formula, {n for n, row in enumerate(rows) if row[variable]}) for variable, formula in variables]
    known += [(TRUE, set(range(16))), (FALSE, set())]
    ways = [(logic.both, set.intersection), (logic.either, set.union), (logic.without, set.difference)]
    for _ in range(600):
        (join, on_sets), (left, lefts), (right, rights) = chance.choice(ways), *chance.choices(known, k=2)
        formula, true_rows = join(left, right), on_sets(lefts, rights)
        known.append((formula, true_rows))
        given = {chance.randint(1, 4): chance.random() < 0.5}
        solution = logic.solution(formula, given)
        fitting = {n for n, row in enumerate(rows) if (given | (solution or {})).items() <= row.items()}
        assert fitting.isdisjoint(true_rows) if solution is None else fitting <= true_rows
        assert solution is None or all(solution.get(variable, value) == value for variable, value in given.items())


def test_a_branch_may_use_a_qualifier_that_another_defines(project):
    head = "#ifdef A\n#define FINE highp\n#endif\n#ifdef B\nuniform FINE float x;\n#endif"
    assert told(project({"a.frag": shader("", head)})) == []


def test_a_build_that_only_hides_a_fault_does_not_refute_it(project):
    body = "depth = faceforward(depth, depth);\n#if @new\n#extension GL_NEW_thing : enable\n#endif"
    files = project({"a.frag": shader(body, "#if @new\n#extension GL_NEW_thing : enable\n#endif")})
    assert ("error", "no-matching-overload") in told(files)


def test_no_jumble_of_directives_breaks_the_choice_of_builds(project):
    lines = ["#ifdef A", "#ifndef B", "#if A > 1 && !defined(B)", "#elif F(A, 2)", "#else", "#endif", "#endif", "#if"]
    lines += [
        "#if (A",
        "#if defined",
        "#if 1 / A",
        "#define A B",
        "#define B A + 1",
        "#define F(x, y) x ## y",
        "#define",
    ]
    lines += ["#undef A", "#error no", '#include "b.glsl"', "#insert b", "float a = b;", "float b;", "}", "#if @a"]
    chance = random.Random(5)
    files = project({"b.glsl": "#pragma once\n#if B\nfloat c = d;\n#endif\n"})
    for _ in range(150):
        text = chance.choice(["\n", "\r\n"]).join(chance.choices(lines, k=9))
        files.workspace.set_buffer(files.path("a.frag"), chance.choice(["", "#version 300 es\n"]) + text)
        for name in ("a.frag", "b.glsl"):
            report = files.workspace.check(files.path(name))
            assert not [one.message for one in report.diagnostics if one.code == "internal-error"], text


def modes_of_a_kernel(first):
    stores = [first, *["cells[me] = 1u;"] * (MOST_KERNELS + 1)]
    modes = "".join(f"#elif MODE == {n + 1}\n{store}\n" for n, store in enumerate(stores))
    head = "#version 430\nlayout(local_size_x = 8) in;\nshared uint cells[8];\n"
    return f"{head}void main() {{\nuint me = gl_LocalInvocationIndex;\n#if MODE == 0\n{modes}#endif\n}}\n"


def test_branches_of_a_kernel_past_the_limit_say_that_races_were_not_sought(project):
    files = project({"a.comp": modes_of_a_kernel("cells[me] = 2u;")})
    assert [reason.startswith("races were not sought") for _, reason in holes(files, "a.comp")] == [True, True]


def test_a_race_in_a_branch_lifts_that_limit(project):
    files = project({"a.comp": modes_of_a_kernel("cells[0] = me;")})
    assert told(files, "a.comp") == [("warning", "shared-memory-race")]
    assert holes(files, "a.comp") == []


@pytest.mark.parametrize(
    "head",
    [
        "#define PC 1\n#if PC\nfloat gain;\n#endif\n#if CONSOLE\nfloat gain;\n#endif",
        "#if CONSOLE\nhalf4 tint() { return h4tex2D(0); }\n#endif",
        "#ifdef LOAD\nfloat at(LOAD(texels) x) { return 1.0; }\n#endif",
    ],
)
def test_a_fault_that_comes_from_our_own_choice_is_a_hole(project, head):
    files = project({"a.frag": shader("", head)})
    assert told(files) == []
    assert holes(files)
