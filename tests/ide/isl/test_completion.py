import pytest

from polyshade.ide.isl import vocabulary
from polyshade.isl.read.iscc_words import RESERVED
from polyshade.isl.read.schema import VALUE_TYPES
from polyshade.isl.token import KEYWORDS
from tests.ide.isl.cursor import at

DOMAIN = 'domain: "[n] -> { A[i] : 0 <= i < n; B[j] }"\n'
BAND = 'schedule: "[{ A[i] -> [i] }]"'


def labels(marked):
    found, offset = at(marked)
    return {item.label for item in found.completions(offset).items}


@pytest.mark.parametrize(
    ("marked", "offered", "left_out"),
    [
        ("[n] -> { A[k]; B[i, j] : ¦ }", "n i j exists floor", "k and A"),
        ("[size] -> { [i] : i < si¦", "size i min", "si exists"),
        ("{ [i] : i > 0 a¦ }", "and or", "exists floor"),
        ("{ [i] : exists a : i = ¦ }", "a i", "and"),
        ("{ [i] : (exists a : i = a) and ¦ }", "i", "a"),
        ("{ [i] : exists (a : i = a) and ¦ }", "i", "a"),
        ("{ S[i] -> T[i]; ¦ }", "S T", "i"),
        (DOMAIN + 'child:\n  filter: "{ ¦ }"', "A B", "n filter"),
        (DOMAIN + 'child:\n  filter: "{ A[k] : ¦', "k", "i filter"),
        (DOMAIN + 'child:\n  filter: "[¦] -> { A[i] }"', "n", "i"),
        (DOMAIN + f'child:\n  {BAND}\n  options: "{{ ¦ }}"', "separate unroll atomic", "options"),
        ("domain: { A[i] }\nvalidity: { A[i] -> A[j] : j > ¦ }", "i j", "proximity"),
        ("D := { [i] };\nE := ¦", "D lexmin card", "print cross E"),
        ("D := { [i] };\n¦", "D print codegen", "cross"),
        ("D := { [i] };\nD c¦", "cross", "D card"),
        ("D := { [i] : ¦ };", "i exists", "D card"),
        ("iterator: { id: c0 }\ninit: { op: ¦", "add min", "init"),
        ("iterator: { id: c0 }\ninit: { id: ¦", "c0", "add"),
        ("¦", "domain sink", "child"),
        ("dom¦", "domain", "child"),
        (DOMAIN + "¦", "child validity", "domain filter"),
    ],
)
def test_offers(marked, offered, left_out):
    found = labels(marked)
    assert set(offered.split()) <= found
    assert not found & set(left_out.split())


@pytest.mark.parametrize(
    ("marked", "keys"),
    [
        (DOMAIN + f"child:\n  {BAND}\n  ¦", "permutable coincident options child"),
        (DOMAIN + f"child:\n  {BAND}\n  permutable: 1\n  co¦", "coincident options child"),
        (DOMAIN + 'child:\n  sequence:\n  - filter: "{ A[i] }"\n    ¦', "child"),
        (
            DOMAIN + f'child:\n  set:\n  - filter: "{{ A[i] }}"\n    child:\n      {BAND}\n  - filter: "{{ }}"\n    ¦',
            "child",
        ),
        (f'{{ domain: "{{ A[i] }}", child: {{ {BAND}, permutable: 1, ¦ }} }}', "coincident options child"),
        ("sink: { A[i] -> M[i] }\nmust_source: { }\n¦", "may_source kill schedule schedule_map"),
        ("iterator: { id: c0 }\n¦", "init value"),
        ("iterator: { ¦", "op id val"),
        (DOMAIN + f"child:\n  {BAND}\n  permutable: ¦", ""),
        (DOMAIN + "# a ¦", ""),
        (DOMAIN + 'child:\n  mark: "a¦"', ""),
        ("{ [i] : i > 1¦ }", ""),
    ],
)
def test_offers_exactly(marked, keys):
    assert labels(marked) == set(keys.split())


@pytest.mark.parametrize("below", ["child:\n  ¦", "child:\n  se¦", "child:\n  sequence:\n  - ¦", "child: { ¦"])
def test_a_new_node_starts_with_a_key_that_fixes_its_kind(below):
    found = labels(DOMAIN + below)
    assert {"filter", "schedule", "sequence", "mark"} <= found
    assert not found & {"child", "validity"}


def test_a_completion_replaces_the_word_being_typed():
    found, offset = at("[size] -> { [i] : i < si¦z }")
    assert {item.span[1:] for item in found.completions(offset).items} == {(22, 25)}


@pytest.mark.parametrize(
    ("marked", "parameter"),
    [("{ [i] : floord(¦", "e"), ("{ [i] : floord(min(i, 2), ¦", "divisor"), ("{ [i] : max(1, 2, (i + ¦", "b, ...")],
)
def test_signature_help(marked, parameter):
    found, offset = at(marked)
    shown = found.signature_help(offset)
    start, end = shown.signatures[0].parameters[shown.active_parameter]
    assert shown.signatures[0].label[start:end] == parameter


def test_no_signature_help_after_the_call():
    found, offset = at("{ [i] : floor(i/2) > ¦")
    assert found.signature_help(offset) is None


def test_every_word_has_a_meaning():
    assert set(KEYWORDS.values()) == {*vocabulary.KEYWORDS, *vocabulary.FUNCTIONS}
    infixes = {"+", "-", "*", ".", "%", "@", "->", "=", "==", "<", "<=", ">", ">=", "<<", "<<=", ">>", ">>="}
    assert {*vocabulary.SCRIPT_WORDS, *vocabulary.SCRIPT_OPERATORS} >= RESERVED | infixes
    for family, keys in VALUE_TYPES.items():
        assert keys.keys() <= vocabulary.keys_of(family).keys()
