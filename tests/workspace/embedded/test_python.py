import ast
import random

import pytest

from polyshade.source.span import Edit
from polyshade.workspace.embedded import is_host, regions
from tests.workspace.embedded.hosts import assert_underlined, diagnostics

IMPORTS = "import islpy as isl\nimport loopy as lp\n"


@pytest.mark.parametrize(
    "marked",
    [
        'isl.Set("{ [i] : i < «n» }")',
        'isl.Set("{ «[i] -> [j]» }")',
        'isl.Set(s="{ [i] : i < «n» }", context=c)',
        'isl.UnionMap.read_from_str(ctx, "{ «[i]» }")',
        'other.Map.read_from_str(ctx, "{ [i] -> [j] : j < «n» }")',
        'isl.Set(("{ [i] : "  # the bounds\n  \'0 <= i \' r"< «n» }"))',
        'isl.Set("{\\t[i] :\\n\\x69 < «\\156» }")',
        'isl.Set("{ [i] : i < «n\\\nm» }")',
        'isl.Set(r"{ [i] : i > 0 /\\ i < «n» }")',
        'isl.Set("{ [i] : i > 0 \\/ i < «n» }")',
        'isl.Set("""\n  { [i] :  # é😀\n    i < «n» }\n""".strip())',
        'isl.Set(textwrap.dedent("""\n  { [i] : i < «n» }"""))',
        "isl.Schedule('domain: \"{ A[i] : i < «n» }\"')",
        'isl.Schedule("domain: \\"{ A[i] }\\"\\n«chlid»:\\n  filter: \\"{ }\\"")',
        'isl.Set("{ [i] : " + "i < «n» }")',
        'isl.Set(f"{{ [i] : 0 <= i < {size} and i < «n» }}")',
        'isl.Set("{ [i] : i %% 2 = %d and i < «n» }" % 1)',
        'isl.Set("{{ [i] : i > {low} and i < «n» }}".format(low=1))',
        'text = "{ [i] : i < «n» }"\nprint(1)\nisl.Set(text)',
        'from islpy import Map as M\nM("{ [i] -> [j] : j < «n» }")',
        'from islpy import *\nSet("{ [i] : i < «n» }")',
        'import namedisl as nisl\nnisl.make_map("{ [i] -> [j] : j < «n» }")',
        'lp.make_kernel("[m] -> { [i] : i < «n» }", "a[i] = 0")',
        'lp.make_kernel(domains="{ [i] : «i * n» < 5 }")',
        'lp.assume(kernel, "n «==» 1")',
        'x = "{ [i] : i < «n» }"  # isl',
        '# isl\ntable["key"] = "{ [i] : i < «n» }"',
        'f(  # language=isl\n  "{ [i] : i < «n» }")',
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_mistake_is_found_at_its_columns(marked, saved):
    assert_underlined("a.PY", saved(f"{IMPORTS}{marked}\n"))


@pytest.mark.parametrize(
    "text",
    [
        'isl.Set(f"[{names}] -> {{ [{dims}] : {constraints} }}")',
        'isl.Set(f"{{ [i{k}] : 0 <= i{k} < {n!r:>{width}} }}")',
        'isl.Map("%s -> { S[%s] -> [%s] : i > 0 }" % parts)',
        'isl.Set("[%(p)s] -> { [i] : i < n }" % names)',
        'isl.Set("{{ [i] : {} and e < i }}".format("exists e : e > 0"))',
        'isl.Set("{ [i] : " + " and ".join(parts) + " }")',
        'isl.Set(prefix + "{ [i] : i < n }")',
        'isl.Aff("{ [i] " + rest)',
        'lp.make_kernel(["{ [i, j] : 0 <= i < n and 0 <= j < m }"], "")',
        'lp.make_kernel(domains, "", assumptions="n >= 1 and n mod 4 = 0")',
    ],
)
def test_holes_and_implicit_parameters_cause_no_error(text):
    assert_underlined("a.py", IMPORTS + text)


@pytest.mark.parametrize(
    "text",
    [
        'Set("{ oops")',
        'isl.Id("{ oops")',
        "isl.Set(unknown)",
        '# isl.Set("{ oops")',
        "'''isl.Set(\"{ oops\")'''",
        '# isl\npath = "not notation"',
        'text = "{ [i] :"\ntext += " i > 0 }"\nisl.Set(text)',
        'text = "{ oops"\nif fix:\n    text = "{ }"\nisl.Set(text)',
        'text = "{ oops"\nsets = [isl.Set(text) for text in texts]',
        'isl.Set("{ [i] : i < N }".replace("N", "5"))',
        'with pytest.raises(isl.Error):\n    isl.Set("{ oops")',
        'line.startswith("#version 330")',
    ],
)
def test_other_strings_are_left_alone(text):
    assert regions("a.py", IMPORTS + text) == []


def test_which_files_are_hosts():
    assert all(map(is_host, ["a.py", "A.CPP", "a.tsx", "a.html", "f___%for.jscop.transformed"]))
    assert not any(map(is_host, ["a.frag", "a.isl", "a.json", "py"]))


def test_values_agree_with_python_and_offsets_go_both_ways():
    seeded = random.Random(1)
    pieces = ["a", " ", "é", "😀", "{", "%", r"\n", r"\\", r"\"", r"\x41", r"\101", r"\u00e9", r"\N{BULLET}", "\\\n"]
    for _ in range(300):
        literals = []
        for _ in range(seeded.randint(1, 3)):
            quote = seeded.choice(['"', '"""', "'"])
            literals.append(seeded.choice(["", "r"]) + quote + "".join(seeded.choices(pieces, k=6)) + quote)
        text = f"isl.Set({' '.join(literals)})"
        [region] = regions("a.py", text)
        assert region.text == ast.literal_eval(" ".join(literals))
        for offset, character in enumerate(region.text):
            span = region.to_host(offset, offset + 1)
            assert text[span.start : span.end] == character or text[span.start] == "\\"
            assert region.from_host(span.start) == offset


def test_a_cursor_in_a_hole_or_between_literals_is_outside():
    text = 'isl.Set(f"{{ [i] : i < {size} "   "}")'
    [region] = regions("a.py", text)
    assert [region.from_host(text.index(part)) for part in ("Set", "size", '  "}')] == [None, None, None]


def fixed(text):
    [diagnostic] = diagnostics("a.py", text)
    return [text[: e.span.start] + e.text + text[e.span.end :] for fix in diagnostic.fixes for e in fix.edits]


def test_a_fix_is_spelt_as_the_literal_needs():
    assert fixed('isl.Set("{ [i] : i < n }")') == ['isl.Set("[n] -> { [i] : i < n }")']
    assert fixed('isl.Schedule("domain: { A[] }\\nchild: { leaf }")')[0].startswith('isl.Schedule("domain: \\"{')
    assert fixed('isl.Schedule(r"domain: { A[] }")') == []


def test_no_edit_crosses_a_quote():
    [region] = regions("a.py", 'isl.Set("{ [i" "j] }")')
    assert region.edit_to_host(Edit(region.span._replace(start=3, end=5), "k")) is None
