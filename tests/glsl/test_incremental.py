import random

import pytest

from polyshade.glsl.printing import dump
from tests.glsl.support import analyse, diagnostics

HEADER = {"light.glsl": "struct Light { vec3 color; float power; };\nfloat gain(Light l) { return l.power; }\n"}
SOURCE = """#version 450
#include "light.glsl"
#define TAPS 4
#define SQUARE(x) ((x) * (x))
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
uniform Light sun;
const int HALF = TAPS / 2;
float weight(int i);
float total() {
    float sums[TAPS];
    for (int i = 0; i < TAPS; i++) sums[i] = weight(i - HALF); /* all taps */
    return sums[HALF];
}
#if TAPS > 2
float weight(int i) { return SQUARE(uv.x) + i; }
#endif
void main() {
    color = vec4(sun.color * gain(sun), total());
}
"""
INSERTIONS = [*";{}(),.=\n 1x", "int ", "/*", "*/", "//", "TAPS", "uv", "float uv;", "\n#undef TAPS\n", "\n#else\n"]


def outcome(unit):
    return diagnostics(unit), [(offset, dump(node)) for offset, item in unit.items for node in item.nodes]


@pytest.mark.parametrize("seed", range(12))
def test_after_random_edits_the_result_equals_a_fresh_one(seed):
    chance = random.Random(seed)
    text = SOURCE
    unit = analyse(text, files=HEADER)
    for _ in range(25):
        if chance.random() < 0.3:
            text = SOURCE
        start = chance.randrange(len(text))
        text = text[:start] + chance.choice(["", *INSERTIONS]) + text[start + chance.choice([0, 0, 1, 6]) :]
        unit = analyse(text, files=HEADER, earlier=[unit])
        assert outcome(unit) == outcome(analyse(text, files=HEADER)), text


def rechecked(old, new):
    unit = analyse(SOURCE.replace(old, new), files=HEADER, earlier=[analyse(SOURCE, files=HEADER)])
    return [item.body.function.name if item.body else item.text.strip() for item in unit.checked_afresh]


def test_editing_a_body_checks_only_that_body():
    assert rechecked("return sums[HALF];", "return sums[HALF] * 2.0;") == ["total"]


def test_a_half_typed_statement_checks_only_its_body():
    assert rechecked("return sums[HALF];", "sums[0] = uv.\n    return sums[HALF];") == ["total"]


def test_editing_a_declaration_checks_only_its_users():
    assert rechecked("TAPS / 2", "TAPS / 4") == ["const int HALF = 4 / 4;", "total"]


def test_moving_text_checks_nothing():
    assert rechecked("uniform Light", "\n\n// the only light\nuniform Light") == []


def test_headers_are_checked_once_for_all_builds():
    files = {"a.h": "float plain() { return 1.0; }\nfloat tuned() { return float(LEVEL); }\n"}
    source = '#version 450\n#include "a.h"\n'
    unit = analyse("#version 450\n")
    counts = []
    for level in "1212":
        unit = analyse(
            "#version 450\n", earlier=[analyse(source, files=files, earlier=[unit], defines=(("LEVEL", level),))]
        )
        counts.append(len(unit.shared.find("float tuned() { return float(1); }")))
    unit = analyse(source, files=files, earlier=[unit], defines=(("LEVEL", "1"),))
    assert (counts, unit.checked_afresh) == ([1, 1, 1, 1], [])


def test_items_of_one_text_are_each_judged_in_their_place():
    before = "#version 450\nvoid main() 1.0); }\n"
    after = before.replace("\n", "\n}\n", 1)
    assert analyse(after, earlier=[analyse(before)]).diagnostics() == analyse(after).diagnostics()


def test_findings_follow_their_functions_when_these_swap_places():
    first, second = "float f() { return a; }\n", "float g() { return b; }\n"
    unit = analyse(f"#version 450\n{first}{second}")
    assert len(unit.diagnostics()) == 2
    swapped = f"#version 450\n{second}{first}"
    assert analyse(swapped, earlier=[unit]).diagnostics() == analyse(swapped).diagnostics()


def test_edits_that_move_up_and_down_see_the_globals_and_slips_before_them():
    lines = [f"const int c{number} = {f'c{number - 1} + ' * bool(number)}1;" for number in range(8)]
    unit = analyse("\n".join(["#version 450", *lines]))
    edits = [(5, "int c5 = ;"), (5, "const int c5 = c6;"), (7, "int c7 = c5 c4;"), (2, ""), (6, "int c6 = c2;")]
    for number, line in edits:
        lines[number] = line
        text = "\n".join(["#version 450", *lines])
        unit, fresh = analyse(text, earlier=[unit]), analyse(text)
        assert unit.diagnostics() == fresh.diagnostics()
        assert ([*unit.globals], unit.broken) == ([*fresh.globals], fresh.broken)
