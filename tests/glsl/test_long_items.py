"""An edit of a long item checks only the statements and elements around it, with the result of a fresh run."""

import random
import re

import pytest

from polyshade.glsl import pieces
from polyshade.glsl.check import moved_trees, runs
from polyshade.glsl.check.float_lists import WrittenFloats
from polyshade.glsl.check.moving import MovedLiterals, slots_of
from polyshade.glsl.findings import Place
from polyshade.glsl.nodes import Node
from polyshade.glsl.parse import eliding, items
from polyshade.glsl.rules import lint
from polyshade.glsl.symbols import Function, Struct, Variable
from polyshade.glsl.trees import OnDemand
from tests.benchmarks.shaders import layers, long_function, table
from tests.glsl.support import analyse, diagnostics

SOURCE = """#version 450
struct Light { vec3 color; float power; };
uniform Light sun;
uniform float weights[4];
out vec4 color;
const vec2 STEPS[] = vec2[](vec2(0.0, 1.0), vec2(-1.0, 2.0), vec2(3, 4), vec2(5.0), vec2(6.0), vec2(7.0), vec2(8.0));
const int GRID[][2] = {{1, 2}, {3, 4}, {5, 6}, {7, 8}, {9, 10}, {11, 12}, {13, 14}, {15, 1 / 2}};
float gain(float x, out float rest) { rest = x; return x * sun.power; }
float total(int n) {
    const int taps = 4;
    float sum = 0.0, rest;
    int unused = 1 / 0;
    vec3 tint = sun.color.zyx;
    sum += gain(sum, rest) + float(GRID[1][0]);
    for (int i = 0; i < taps; i++) {
        float weight = weights[i];
        sum += weight * STEPS[i].x;
        if (sum > 1.0) break;
        tint *= weight;
        float later;
        sum -= later;
        { float sum = 2.0; tint += sum; }
        tint.x = n > 1 ? -sum : rest;
    }
    switch (n) {
        case 0: sum++; tint.y = 1.0; sum--; sum++; tint.z = 2.0; break;
        default: sum = gl_FragCoord.x; sum *= 2; return sum; sum = 3.0;
    }
    struct Pair { float a, b; };
    Pair pair = Pair(sum, rest);
    float row[taps];
    row[n] = pair.a;
    do { sum /= 2; } while (sum > tint.r);
    for (int j = 0; j < 2; j++) row[j] = 1.0;
    color = vec4(tint, row[3]) * mat4(1.0) * vec4(1.0, -2.0, 3, 4.0) + vec4(0.5, -0.5, 1.0, 2.0);
    return sum + host(tint);
}
void main() { color.a = total(2); }
"""
INSERTIONS = [
    *";{}(),.= 1x",
    *["", "", "\n", "sum", "0.5, ", "float sum;", "int tint = 1;", "float weight;", "return 1.0;", "break;", "else "],
    *["const ", "if (n > 0) ", "float host;", "float weights[2];", "vec2(1.0), ", "taps", "\n#pragma unroll\n"],
]


def plain(value):
    """With all that tells two results apart, but for the identity of their objects."""
    if isinstance(value, Node):
        return type(value), [plain(getattr(value, name)) for name in slots_of(type(value))]
    if isinstance(value, Variable):
        return [plain(getattr(value, name)) for name in slots_of(Variable) if name != "block"]
    if isinstance(value, (Function, Struct)):
        return value.name, plain(value.place)
    if isinstance(value, Place):
        return value[1:]
    if isinstance(value, (list, tuple, MovedLiterals, WrittenFloats, OnDemand)):
        return [*map(plain, value)]
    return sorted(value) if isinstance(value, frozenset) else getattr(value, "description", value)


def linted(unit):
    found = lint(unit, lambda _, is_default: is_default)
    assert "internal-error" not in [one.code for one in found]
    return found


def outcome(unit):
    found = [linted(unit), diagnostics(unit), sorted(unit.globals)]
    for offset, item in unit.items:
        found += [offset, sorted(item.reads), sorted(item.absent), sorted(item.writes)]
        found += plain([item.nodes, item.body, item.declarations, item.references, item.callees, item.excused])
        own = [one for one in item.declarations if one.place]
        assert all(one.place.origin is item.origin for one in own)
        # Rules tell variables by identity.
        locals = [used for _, _, used in item.references if getattr(used, "kind", "") == "local"]
        found.append([used in own for used in locals])
    return found


def edited(text, chance):
    if chance.random() < 0.4:
        lines = text.split("\n")
        taken = lines[chance.randrange(1, len(lines))]
        at = chance.randrange(1, len(lines))
        lines[at : at + chance.randrange(2)] = [taken] * chance.randrange(2)
        return "\n".join(lines)
    start = chance.choice([found.start() for found in re.finditer(r"\b|(?<=[;{])", text)][4:])
    return text[:start] + chance.choice(INSERTIONS) + text[start + chance.choice([0, 0, 1, 3]) :]


@pytest.mark.parametrize("seed", range(6))
def test_after_random_edits_the_result_equals_that_without_runs(seed, monkeypatch):
    chance = random.Random(seed)
    partial = bool(seed % 2)
    source = SOURCE if partial else SOURCE.replace("host(tint)", "rest")
    text, earlier = source, []
    for _ in range(16):
        text = edited(source if chance.random() < 0.4 else text, chance)
        with monkeypatch.context() as patch:
            patch.setattr(pieces, "LONG_ITEM", 0)
            patch.setattr(runs, "RUN_CHARACTERS", chance.choice([30, 80, 200]))
            patch.setattr(eliding, "LONG", 20)
            patch.setattr(items, "LONG", 20)
            before = [outcome(unit) for unit in earlier]
            unit = analyse(text, earlier=earlier, partial=partial)
        assert outcome(unit) == outcome(analyse(text, partial=partial)), text
        assert [outcome(unit) for unit in earlier] == before, "the earlier unit changed"
        earlier = [unit]


WARNED = {
    "crossed-clamp": "base.x = clamp(uv.x, 1.0, 0.0);",
    "division-by-zero": "base.x /= 0.0;",
    "integer-division": "base.x *= 1 / 3;",
    "outside-domain": "base.x *= sqrt(-2.0);",
    "unreachable-code": "if (uv.x > 0.5) { return; base = n; }",
    "uninitialized-variable": "{ float unset; base *= unset; }",
    "unused-variable": "float idle = 1.0;",
}
HARMLESS = ["base *= 2.0;", "", "vec3 last = base; base += last;"]


def with_line(text, line, share):
    at = text.index("\n    base = ", int(len(text) * share))
    return f"{text[:at]}\n    {line}{text[at:]}"


@pytest.mark.parametrize(("code", "line"), [*WARNED.items(), ("unreachable-code", "return;")])
def test_rules_find_the_same_in_statements_that_were_moved_unseen(code, line, monkeypatch):
    source = with_line(long_function(200), line, 0.7)
    unit = analyse(source)
    for typed in HARMLESS:
        text = with_line(source, typed, 0.4)
        unit = analyse(text, earlier=[unit])
        found = linted(unit)
    assert code in [one.code for one in found]
    monkeypatch.setattr(pieces, "LONG_ITEM", len(text))
    assert outcome(unit) == outcome(analyse(text))


@pytest.mark.parametrize("typed", ["base *= 2.0;", "base *= ", "float idle = 1.0;"])
def test_quick_findings_copy_few_nodes(typed, monkeypatch):
    source = long_function(1500)
    unit = analyse(source)
    copied, move = [], moved_trees.move_nodes
    monkeypatch.setattr(moved_trees, "move_nodes", lambda nodes, *rest: (copied.extend(nodes), move(nodes, *rest)))
    unit = analyse(with_line(source, typed, 0.2), earlier=[unit])
    unit.diagnostics()
    linted(unit)
    quick = len(copied)
    assert len([*unit.bodies()[-1].references]) > 1500
    assert quick * 4 < len(copied)


@pytest.mark.parametrize(
    ("source", "before", "typed"),
    [
        (long_function(400), "    base = ", "float fresh = dot(base, n);"),
        (table(120), "    mat4(", "mat4(vec4(0.5), vec4(1), vec4(2), vec4(3)),"),
        (layers(120), "    color += ", "if (uv.x > 0.5) color *= 2.0;"),
    ],
    ids=["function", "table", "layers"],
)
def test_typing_checks_a_small_part_of_a_long_item(source, before, typed, monkeypatch):
    unit = analyse(source)
    checked, shares = [], []
    monkeypatch.setattr(runs.pacing, "step", checked.append)
    at = source.index(before, len(source) // 2)
    for size in range(1, len(typed) + 1):
        checked.clear()
        unit = analyse(f"{source[:at]}    {typed[:size]}\n{source[at:]}", earlier=[unit])
        shares.append(sum(length for length in checked if length <= runs.RUN_CHARACTERS) / len(source))
    assert 0 < sorted(shares)[len(shares) * 3 // 4] < 0.25
    assert unit.diagnostics() == []
