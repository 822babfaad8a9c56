import pytest

from tests.isl.reading import check, fixed, read

VALID = {
    "set": [
        "{ [i] : }", "{ : }", "{ rat: [i] | i > 0; }", "{ Sym = [n] [i] : i < n }", "[n = 5] -> { [n, i, i] }",
        "{ min[i][j] : TRUE AND i, j << j, i }", "{ [*, 0:5, :3, 2:, :, i = 0:5] }", "{ [0, [5/2]] }",
        "{ [i] : exists a, b = [i/2] : i = 2a + 3 b }", "{ [i] : !(i > 0) /\\ i < 2^3 \\/ i = 010 implies false }",
        "{ [i] : -i % 3 = 2i mod 2 and i*2*3/4//5 >= 0 }", "{ S[A[i] -> [j]] }", "2 3\n1 1 0\n1 -1 9\n",
        "{ [lo\\\nng] : long > 1\\\n0 } # a\\\n comment",
    ],
    "map": ["{ [i] -> [i'] : i' > i }", "{ [i] -> [i > 0 ? 1 : 2, (1 : i > 0; 2 : i <= 0)] }", "1 4 1 1 0 0\n0 1 -1 0"],
    "union_set": ["{ }", "{ A[i]; A[i, j] }"],
    "union_map": ["{ A[i] -> [i]; B[] -> [0] }"],
    "pw_qpolynomial": ["[n] -> { [i, j] -> 1/2 * i j^2 + (n + 1)^3 + floor(i/2) : i > 0 }", "{ infty }"],
    "pw_qpolynomial_fold": ["{ [i] -> max(i, i^2) }"],
    "multi_union_pw_aff": ["[n] -> L[{ A[i] -> [i + n] }, { A[i] -> [0] }]", "([] : { A[i] })"],
    "multi_val": ["{ A[1, -infty] }"],
    "val": ["3", "-1/2", "NaN"],
    "vector": ["3 1 -2 3"],
    "list": ["( { [0] }, { [1] } )"],
}  # fmt: skip


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind, texts in VALID.items() for text in texts])
def test_valid_objects_and_their_kinds(kind, text):
    document = read(text)
    assert document.diagnostics == []
    assert [root.kind for root in document.roots] == [kind]


MISTAKES = """\
{ [i] : i < m }  # error: unknown-name "declare it as a parameter: [m] -> ..."
[size] -> { [i] : i < szie }  # error: unknown-name "did you mean 'size'"
{ A[i]; B[j] : j < i }  # error: unknown-name
{ [j + 1] }  # error: unknown-name
{ [i] : i = flor(i/2) }  # error: unknown-name "did you mean 'floor'"
{ [i] : exists i : i > 0 }  # error: redeclaration
{ [i, j] : i*j > 0 }  # error: non-affine "product of two variables"
[n] -> { [i] : i % n = 0 }  # error: non-affine "dividing by 'n'"
{ [i] : i^2 > 0 }  # error: non-affine "power"
{ [i] : i % 0 = 0 }  # error: division-by-zero
{ [i] : i == 0 }  # error: syntax-error "written '='"
{ [i] : i =< 0 }  # error: syntax-error "written '<='"
{ [i] : i ≤ 0 }  # error: syntax-error "write '<='"
{ [i] : i > 1.5 }  # error: syntax-error "decimal"
{ [i] : 2(i + 1) > 0 }  # error: syntax-error "expected an operator before '('"
{ [i] : i*2 % 3 = 0 }  # error: syntax-error "cannot follow here"
{ [i] : 1/2 * i > 0 }  # error: syntax-error "divisor last"
{ [i] : i*(2) > 0 }  # error: syntax-error "plain number"
{ [i] : i < infty }  # error: syntax-error "leave a bound out"
{ [i] : i }  # error: syntax-error "expected a comparison"
{ [i] : i > 0 and }  # error: syntax-error "a constraint after 'and'"
{ [i] : not not i > 0 }  # error: syntax-error "second 'not'"
{ [i] : forall j : j > i }  # error: syntax-error "no 'forall'"
{ [i, j] : i, j << 0 }  # error: syntax-error "lists of one length"
{ [i] : (i > 0 }  # error: syntax-error "')' to close the '('"
{ [i] : i > 0  # error: syntax-error "but the text ends"
{ [i] /* all */ }  # error: syntax-error "a comment starts with '#'"
{ [Min] }  # error: syntax-error "keyword"
{ A[i] B[j] }  # error: syntax-error "'->' or ';'"
{ [i] -> i/2 }  # error: syntax-error "a polynomial cannot use '/'"
{ [i j] }  # error: malformed-tuple
{ [i, ] }  # error: malformed-tuple
{ [[5/2]] }  # error: malformed-tuple "nested tuples"
[n, n] -> { [i] }  # error: malformed-tuple "no other parameter"
[] -> [{ A[i] -> [i] }]  # error: malformed-tuple "leave out '[] ->'"
{ A[i]; B[i] -> [i] }  # error: wrong-kind "cannot hold both"
{ [i] -> max(i); [i] -> min(i) }  # error: wrong-kind "mix"
"""


@pytest.mark.parametrize("text", MISTAKES.splitlines())
def test_one_mistake_gives_one_error(text):
    check(text)


def test_reading_goes_on_after_a_mistake():
    check("""\
[n] -> {
  A[i] : i <= and  # error: syntax-error
         i < m;  # error: unknown-name
  B[i j];  # error: malformed-tuple
  C[k] : k * k < n  # error: non-affine
}
{ [i] : i < q }  # error: unknown-name
""")


@pytest.mark.parametrize(
    "text",
    [
        '2 3\n1 1 0\n1 -1  # error: malformed-matrix "row 2 of 2 has 2 numbers"',
        '1 3\n2 1 0  # error: malformed-matrix "starts with 0"',
        '2 3\n1 1 0  # error: malformed-matrix "row 2 of 2"',
        '1 4 1 0 0 0  # error: malformed-matrix "3 columns, not 4"\n1 1 0 0',
        '2\n1 3\n1 1 0\n1 4  # error: malformed-matrix "same dimensions"\n1 1 0 0',
    ],
)
def test_matrices(text):
    check(text)


@pytest.mark.parametrize(
    ("reader", "text"),
    [
        ("Set", '{ [i] -> [j] }  # error: wrong-kind "expected a set, found a map"'),
        ("Set", '{ }  # error: wrong-kind "no space"'),
        ("Set", '{ A[i]; B[i] }  # error: wrong-kind "one space"'),
        ("Map", "{ [i] }"),
        ("UnionMap", "{ [i] : true }  # error: wrong-kind"),
        ("UnionMap", "{ [i] : false }"),
        ("Aff", "{ [:] -> [1/2] }"),
        ("Aff", '{ [i] -> [i] : i > 0 }  # error: wrong-kind "no constraints"'),
        ("Aff", '{ [i] -> [i] : }  # error: wrong-kind "no constraints"'),
        ("PwAff", "{ [i] -> [i]; }  # error: syntax-error \"no ';'\""),
        ("PwAff", '{ [i] -> [i, i] }  # error: wrong-kind "one value"'),
        ("MultiAff", "{ [i] -> [j] }  # error: unknown-name \"'j' is free\""),
        ("Space", "{ A[*, j] -> B[k] }"),
        ("Space", "{ A[0] }  # error: malformed-tuple"),
        ("MultiId", "{ [1] }  # error: syntax-error"),
    ],
)
def test_the_reader_fixes_the_kind(reader, text):
    check(text, reader=reader)


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("{ [i] : i < m }", "[m] -> { [i] : i < m }"),
        ("[n] -> { [i] : n < i < k }", "[n, k] -> { [i] : n < i < k }"),
        ("[] -> { [i] : i < k }", "[k] -> { [i] : i < k }"),
        ("{ [i] : i == 0 }", "{ [i] : i = 0 }"),
        ("{ [i] : 2(i + 1) > 0 }", "{ [i] : 2*(i + 1) > 0 }"),
        ("[] -> [{ A[] -> [0] }]", "[{ A[] -> [0] }]"),
        ('domain: "{ A[i] : i < n }"', 'domain: "[n] -> { A[i] : i < n }"'),
    ],
)
def test_fixes(text, mended):
    assert fixed(text) == mended
    assert read(mended).diagnostics == []


def test_implicit_parameters_are_declared_in_the_text_for_isl():
    [found] = read("{ [i] : m <= i < n }", reader="Set", implicit_parameters=True).roots
    assert (found.valid, found.text) == (True, "[m, n] -> { [i] : m <= i < n }")


@pytest.mark.parametrize(
    ("text", "mended"),
    [("[n] -> { [i] : i < nn }", "[n] -> { [i] : i < n }"), ("{ [k] : kk > 0 }", "{ [k] : k > 0 }")],
)
def test_a_doubled_letter_is_offered_the_name_in_scope(text, mended):
    assert fixed(text) == mended


def test_a_short_name_is_not_taken_for_nan():
    assert fixed("{ [i] : i < nn }") == "[nn] -> { [i] : i < nn }"


@pytest.mark.parametrize(("text", "reader"), [("", "Set"), (" ", "Val"), ("", "Schedule"), ('domain: ""', None)])
def test_an_empty_string_is_called_empty(text, reader):
    [found] = read(text, reader=reader).diagnostics
    assert found.message.endswith(" is empty")
