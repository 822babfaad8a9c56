import random

import pytest

from polyshade.isl import dump, lexing, rules
from polyshade.isl.analysis import IslOptions, analyse
from polyshade.isl.checking import check
from tests.isl.long_texts import FORMS, objects, script, tree, union
from tests.isl.notation import Writer, mutated

TYPED = [
    "",
    "i",
    "1",
    " ",
    "\n",
    '"',
    "#",
    "\\\n",
    "\r\n",
    "é",
    "<",
    "}",
    "{",
    "(",
    ";",
    "-",
    ", i",
    " n",
    "% 2",
    "[0]",
]


def by_default(code, default):
    return default


def fresh(text, options):
    document = analyse("a.isl", text, options)
    return document.kind, [*document.diagnostics, *rules.lint(document, by_default)]


def assert_each_version(versions, reader=None):
    document, options = None, IslOptions(reader)
    for text in versions:
        document, findings = check("a.isl", text, options, by_default, document)
        assert (document.kind, findings) == fresh(text, options), text


def varied(seeded):
    """Pieces that differ in all that is gathered from several: spaces, kinds, parameters and findings."""
    heads = seeded.choice(
        [["A[i]"], ["A[i]"] * 12 + ["B[i]"], ["[i] -> [k]"] * 9 + ["[i] -> [n:5]", "[i] -> [m]"], ["[i] -> max(i, 1)"]]
    )
    tails = seeded.choice([[""], [" : false"], [" : 0 <= i < n"]]) * 20 + [" : i < m", " : i > 0 n < 5", " : 0 = 1"]
    return [seeded.choice(heads) + seeded.choice(tails) for _ in range(seeded.randint(8, 18))]


def long_text(seeded):
    pieces, writer = varied(seeded), Writer(seeded)
    braced = "[n, m] -> { " + seeded.choice(["; ", ";\\\n"]).join(pieces) + " }"
    functions = "; ".join(["A[i] -> [i]"] * 9)
    values = ["{ [i] }", "{ [i] -> [j] }", "A", "B", "A + B", "identity A", "dom B", "C"]
    nodes = ['filter: "{ A[i] }"'] * 9 + ['filter: "{ A[i] }"\n    child:\n      context: "{ [] }"', "leaf"]
    return seeded.choice([
        seeded.choice(FORMS)(14),
        seeded.choice(FORMS)(14),
        braced,
        f'domain: "{braced}"\nchild:\n  schedule: "[n, m] -> [{{ {functions} }}]"\n',
        f"{braced}\n{{ : }}\n{{ }}\n",
        f"X := {braced};\nprint dom X;\n",
        "".join(f"[n, m] -> {{ {piece} }}\n" for piece in pieces),
        "".join(f"{seeded.choice('AABBC')} := {seeded.choice(values[: 2 + n])};\n" for n in range(16)),
        'domain: "{ A[i] }"\nchild:\n  set:\n' + "".join(f"  - {seeded.choice(nodes)}\n" for _ in range(12)),
        "[ " + ", ".join(f"{{ user: {{ id: S{number} }} }}" for number in range(12)) + " ]",
        "\n".join(writer.object("UnionSet")[:200] for _ in range(9)),
    ])  # fmt: skip


def versions(seeded, text, count):
    yield text
    for _ in range(count):
        start = seeded.choice([seeded.randint(0, len(text)), seeded.randint(0, min(len(text), 40))])
        typed = text[:start] + seeded.choice(TYPED) + text[start + seeded.choice([0, 0, 1, 2, 40]) :]
        renamed = text.replace(*seeded.sample(["n", "m", "i", "k", "A", "B", "set", "sequence", "max", "min"], 2), 1)
        edited = seeded.choice([typed, typed, mutated(seeded, text), renamed])
        yield edited
        if seeded.random() < 0.7:
            yield text
        else:
            text = edited


@pytest.mark.parametrize("seed", range(30))
def test_typing_gives_what_a_fresh_reading_does(seed):
    seeded = random.Random(seed)
    text = long_text(seeded)
    reader = seeded.choice([None, None, "Set", "UnionMap"]) if text.count("{") == 1 else None
    assert_each_version(versions(seeded, text, 10), reader)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (union(20), "[n, m]", "[n, m, j]"),
        (union(20), "[n, m]", "[n]"),
        (union(20), "[n, m]", "x[n, m]"),
        (union(20).replace("S12[i, j]", "S12[i, j, m:9]"), "[n, m]", "[n]"),
        (union(20).replace("; ", ";").replace("\n", " "), "S1[", "# S1["),
        (union(20), "S0[i, j]", "S0[i] -> [j]"),
        (objects(20).replace(" + m", "").replace("0 <= j < i", "0 <= j < m", 1), "< m", "< i"),
        (script(20).replace("D17 + D16", "identity D0").replace("D8 + D7", "identity D0"), "S0[i, j]", "[i] -> [j]"),
        (script(20), "D12 :=", "E12 :="),
        (tree(20), "  - filter", "    - filter"),
        ("{ " + "; ".join(["[i] : 2*i % 3 = 0"] * 20) + " }", "[i] :", "[i] : :"),
    ],
)
def test_an_edit_can_change_what_is_found_far_from_it(text, old, new):
    edited = text.replace(old, new, 1)
    assert edited != text
    assert_each_version([text, edited, text])
    assert_each_version([edited, text, edited])


def around(odd, usual="A[i] : i < n", first=()):
    return "[n] -> { " + "; ".join([*first, *[usual] * 12, odd, *[usual] * 12]) + " }"


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (around("A[i] : exists e : i = 2e"), "[n]", "[n, e]"),
        (around("A[i] : i < n", "A[i] : i < 9", ["A[i] : i < n"] * 2), "i < n; A[i] : i < n", "i < 1; A[i] : i < 1"),
        (around("A[i] : i > 0 n < 3", first=["A[i] : i < q"]), "< q", "< n"),
        ("S := { [i] };\n" + "T := 1;\n" * 12 + "T := identity S;\n" + "T := 1;\n" * 12, "[i]", "[i] -> [i]"),
    ],
    ids=["declares", "traits", "soundness", "sorts"],
)
def test_one_member_deep_in_a_gap_is_read_when_it_comes_to_matter(text, old, new):
    edited = text.replace(old, new, 1)
    assert_each_version([text, edited, text])


def test_a_second_space_is_not_lost_in_a_gap():
    pieces = around("B[i] : i < n", first=["A[i]", "B[i]", "B[i]"])
    text = f'domain: "{{ }}"\nvalidity: "{{ }}"\ndomain: "{pieces}"'
    edited = text.replace("B[i]; B[i]", "A[i]; A[i]")
    assert_each_version([text, edited, edited.replace("\ndomain", "\ncontext")])


@pytest.mark.parametrize("form", FORMS)
def test_a_keystroke_reads_as_much_of_a_long_text_as_of_a_short_one(form, monkeypatch):
    sizes, parse = [], lexing.GRAMMAR.parse
    monkeypatch.setattr(lexing.GRAMMAR, "parse", lambda text, *rest: sizes.append(len(text)) or parse(text, *rest))

    def characters_read(count):
        text = form(count)
        document = check("a.isl", text, IslOptions(), by_default).document
        sizes.clear()
        for place in (0, len(text) // 2, len(text) - 70):
            cursor = text.index("j < ", place) if "j < " in text[place:] else text.index(", j", place)
            for typed in ("+", "2 +", "2 + ("):
                edited = text[:cursor] + typed + text[cursor:]
                document = check("a.isl", edited, IslOptions(), by_default, document).document
            document = check("a.isl", text, IslOptions(), by_default, document).document
        return sum(sizes)

    assert characters_read(200) < 1.3 * characters_read(50)


def test_tokens_and_nodes_are_those_of_the_whole_text():
    text = tree(20).replace("S9", "T9")
    earlier = check("a.isl", tree(20), IslOptions(), by_default).document
    document, whole = check("a.isl", text, IslOptions(), by_default, earlier).document, analyse("a.isl", text)
    assert (dump.tokens(document), dump.nodes(document)) == (dump.tokens(whole), dump.nodes(whole))
    assert document.roots[0].text == whole.roots[0].text


def test_a_rule_that_is_turned_on_sees_every_piece():
    text = "{ " + "; ".join(["[i] : 2*i % 3 = 0"] * 20) + " }"
    earlier = check("a.isl", text, IslOptions(), lambda *_: False).document
    assert len(check("a.isl", text, IslOptions(), by_default, earlier).findings) == 20
