import pytest

from polyshade.isl import dump
from polyshade.isl.nodes import Group
from polyshade.isl.sniff import looks_like_isl
from tests.isl.reading import check, read

DOMAIN = 'domain: "{ A[i] : 0 <= i < 9 }"\n'
BAND = 'schedule: "[{ A[i] -> [i] }]"'

FORMS = [
    ("object", "# a set\n[n] -> { [i] }"),
    ("objects", "{ [i] }\n{ [j] }"),
    ("codegen_input", "{ A[i] -> [i] }\n{ : }\n{ }"),
    ("pip", "0 3\n-1\n1 4\n1 1 0 0\nMaximize"),
    ("schedule", f"{DOMAIN}child:\n{BAND}\n    permutable: 1\ncoincident: [ 1 ]"),
    ("schedule", f'{{ "domain": "{{ A[i] }}", child: {{ mark: m, child: {{ {BAND} }} }} }}'),
    ("schedule", f'{DOMAIN}child:\n  context: "{{ [] }}"\n  child:\n    guard: "{{ [] }}"\n    child:\n      leaf'),
    ("schedule", f'{DOMAIN}child:\n  contraction: "{{ B[i] -> A[i] }}"\n  expansion: "{{ A[i] -> B[i] }}"'),
    ("schedule_constraints", "validity: { A[i] -> A[i + 1] }\ndomain: { A[i] }"),
    ("access_info", f"sink: {{ A[i] -> M[i] }}\nschedule:\n  {DOMAIN}"),
    ("flow_result", 'must_dependence: "{ }"\nmay_no_source: "{ A[i] -> M[i] }"'),
    ("ast", "- user: { op: call, args: [ { id: S } ] }\n- guard: { val: 1 }\n  then: { user: { id: T } }"),
    ("ast_expression", "op: add\nargs: [ { id: a }, { val: -1 } ]"),
    ("iscc", "D := [n] -> { [i] : 0 <= i < n };\nprint card D;\n((D -> D)^+)[0];\nlast D any D before D under D;"),
    ("iscc", "D :=\n2\n1 3\n1 1 0\n1 3\n1 -1 0\n;\ncard D;"),
]


@pytest.mark.parametrize(("kind", "text"), FORMS)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n") + " # é"])
def test_the_content_tells_the_form(kind, text, saved):
    document = read(saved(text))
    assert (document.kind, document.diagnostics) == (kind, [])
    assert looks_like_isl(saved(text))


@pytest.mark.parametrize(
    "text",
    [
        '{ "name": 1 }',
        "[1, 2]",
        "domain: example.org",
        "x := 5;",
        "PROGRAM Main\nVAR",
        "{ SinOsc.ar(440) }.play;",
        "3\n1 2",
    ],
)
def test_other_text_is_not_taken_for_isl(text):
    assert not looks_like_isl(text)


@pytest.mark.parametrize(
    "text",
    [
        f"{DOMAIN}chlid:  # error: unknown-key \"did you mean 'child'\"\n  {BAND}",
        f'{DOMAIN}{BAND}  # error: misplaced-key "cannot stand here"',
        f"{DOMAIN}child  # error: syntax-error \"expected ':'\"\n  {BAND}",
        f'{DOMAIN}child:\n  {BAND}\n  permutable: true  # error: syntax-error "write 1"',
        f'{DOMAIN}child:\n  mark: "m"  # error: missing-key "\'child\'"',
        f"{DOMAIN}child:\n  mark: 5  # error: syntax-error\n  child:\n    {BAND}",
        f'{DOMAIN}child:\n  filter: {{ A[i] }}  # error: syntax-error "double quotes"',
        f'{DOMAIN}child:\n  filter: "{{ A[i] -> [i] }}"  # error: wrong-kind',
        f'{DOMAIN}child:\n  sequence:\n    filter: "{{ }}"  # error: misplaced-key "expected \'-\'"',
        'domain: "{ A[i] : \\\n  i < n }"  # error: unknown-name',
        f'{DOMAIN}child:\n  filter: "{{ A[i }}"  # error: malformed-tuple',
        'filter: "{ }"  # error: misplaced-key "must start with"',
        "domain: 5  # error: syntax-error",
        "proximity: { }  # error: missing-key \"'domain'\"",
        "sink: { }  # error: missing-key \"'schedule_map' or 'schedule'\"",
        "op: plus  # error: unknown-name\nargs: [ ]",
        "iterator: { id: i }\ncond: { val: 1 }  # error: misplaced-key",
    ],
)
def test_yaml_mistakes(text):
    check(text)


def test_a_string_must_end_on_its_line():
    [found] = read(f'domain: "{{ A[i] }}\nchild:\n  {BAND}').diagnostics
    assert ("no closing" in found.message, found.span.start) == (True, 8)


def test_script_mistakes():
    check("""\
Domain := { [i] : 0 <= i < 9 };
print Domian;  # error: unknown-name "did you mean 'Domain'"
range := Domain;  # error: syntax-error "reserved"
A := { [range] };  # error: syntax-error "operator of iscc"
B := Domain  # error: syntax-error "expected ';'"
codegen Domain;  # error: wrong-kind "not a set"
codegen B * Domain;  # error: syntax-error "in parentheses"
Domain == Domain;  # error: wrong-kind "compared with '='"
deltas Domain;  # error: wrong-kind "takes a map"
last A under B;  # error: syntax-error "'before'"
""")


def test_a_script_is_told_by_its_first_word_without_a_semicolon():
    check("card [n] -> { [i] : 0 <= i < n }  # error: syntax-error \"expected ';'\"")


def test_a_sourced_file_may_define_anything_and_no_file_is_touched(tmp_path):
    check(f'source "missing.iscc";\nwrite "{tmp_path.as_posix()}/out" Unknown;', "a.iscc")
    assert list(tmp_path.iterdir()) == []


def test_tokens():
    tokens = read("{ [i'] :\n\tMod 1\\\n2 && }").tokens
    found = [(token.type, token.value, token.line, token.col, token.on_new_line, token.is_keyword) for token in tokens]
    assert found[2] == ("ident", "i'", 1, 4, False, False)
    assert found[5:8] == [
        ("mod", "Mod", 2, 2, True, True),
        ("value", 12, 2, 6, False, False),
        ("and", None, 3, 3, True, False),
    ]


def test_a_value_has_any_size():
    assert read("9" * 5000).tokens[0].value == 10**5000 - 1


def test_parentheses_are_one_token_with_a_map_or_a_function():
    document = read("[n] -> { [i] -> [j] : (i < j) and (i + n) > 0 }")
    tokens = [document.group_token(node) for node in document.walk() if isinstance(node, Group)]
    assert [(token.type, *token.value) for token in tokens] == [
        ("map", "Map", "[n] -> { [i] -> [j] : (i < j) }"),
        ("aff", "PwAff", "[n] -> { [i, j] -> [(i + n)] }"),
    ]


def test_dump():
    document = read("{ [i] : true }")
    assert dump.tokens(document).splitlines()[5].split() == ["1:9", "true", "true", "is_keyword"]
    assert dump.nodes(document).splitlines()[4].strip() == "Element i (set) @1:4"


@pytest.mark.parametrize(
    "text",
    ["{ [i] : " + "(" * 300 + "i" + ")" * 300 + " > 0 }", DOMAIN + 'child:\nfilter: "{ }"\n' * 300],
    ids=["brackets", "nodes"],
)
def test_deep_nesting_is_refused(text):
    assert [found.code for found in read(text).diagnostics] == ["limit-exceeded"]


def test_long_flat_text_is_ordinary():
    text = "{ [i] : " + " + ".join(["i"] * 5000) + " > 9^9999999 and " + " and ".join(["i > 0"] * 2000) + " }"
    assert read(text).diagnostics == []
