import os.path

import pytest

from polyshade.ide.isl.outline import outline
from polyshade.ide.records import FormatOptions, Refused
from polyshade.isl.analysis import analyse
from polyshade.source.lines import LineIndex
from tests.ide.isl.cursor import AST, SCRIPT, TREE, at, edited, features


def shape(items):
    return " ".join(f"{item.name}({shape(item.children)})" if item.children else item.name for item in items)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[n] -> { A[i] : i < n; B[] }", "union set(A[i] B[])"),
        ("{ [i] -> i^2 }", "piecewise quasi-polynomial([i])"),
        ("[{ A[i] -> [i] }]", "tuple of union functions(union of affine functions(A[i] -> [i]))"),
        ("( { [0] }, { [i] -> [1] } )", "list(set([0]) map([i] -> [1]))"),
        ("-1/2", "value"),
        ("2 3\n1 1 0\n1 -1 9\n", "set"),
        ("{ S[i] -> [i] }\n{ : }\n{ }\n", "schedule(S[i] -> [i]) context(:) options"),
        ("{ : }\n-1\n{ [i] : i > 0 }\nMaximize\n", "context(:) problem([i]) Maximize"),
        (TREE, "domain(A[i] B[i, j] sequence(filter(band) filter))"),
        ("domain: { A[i] }\nvalidity: { A[i] -> A[i + 1] }\n", "domain(A[i]) validity(A[i] -> A[i + 1])"),
        ('sink: { A[] -> M[] }\nschedule:\n  domain: "{ A[] }"\n', "sink(A[] -> M[]) schedule(domain(A[]))"),
        ("must_dependence: { }\nmay_dependence: { }\n", "must_dependence may_dependence"),
        (AST, "iterator(user)"),
        (SCRIPT, 'D(S[i]) M(S[i] -> A[i + 1]) D print M(D) + ran M source "lib/more.iscc"'),
        ("{ A[i] : i < ; B[j] }", "union set(A[i] B[j])"),
    ],
)
def test_outline(text, expected):
    assert shape(outline(analyse("a.isl", text))) == expected


def test_folds():
    lines = LineIndex(TREE)
    found = [(lines.line_of(f.span.start), lines.line_of(f.span.end), f.kind) for f in features(TREE).folds()]
    assert found == [(0, 1, "comment"), (3, 10, None), (4, 10, None), (5, 9, None), (6, 9, None)]


def test_a_fold_leaves_the_closing_brace_in_sight():
    text = "{\n  A[i];\n  B[i]\n}\n"
    assert [text[fold.span.start : fold.span.end] for fold in features(text).folds()] == ["{\n  A[i];\n  B[i]"]


def test_selections_grow():
    text = "{ [i] : 0 < i + 1 and true }\n"
    found = [text[span.start : span.end] for span in features(text).selections(text.index("i +"))]
    assert found == ["i", "i + 1", "0 < i + 1", "0 < i + 1 and true", text[2:-3], text[:-1], text]


def test_semantic_tokens_reach_into_quoted_values():
    text = 'domain: "[n] -> { S[i] : i < floor(n/2) or true }" # note'
    found = [f"{text[t.span.start : t.span.end]}:{t.type}" for t in features(text).semantic_tokens(0, len(text))]
    assert " ".join(found) == (
        "domain:property n:parameter ->:operator S:type i:variable i:variable <:operator floor:function n:parameter "
        "/:operator 2:number or:keyword true:keyword # note:comment"
    )
    assert [token.modifiers for token in features(text).semantic_tokens(10, 11)] == [("declaration",)]


def test_a_script_links_to_the_files_that_it_reads():
    [link] = features(SCRIPT).links()
    assert (SCRIPT[link.span.start : link.span.end], link.file) == ("lib/more.iscc", os.path.join("lib", "more.iscc"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[n,m]->{S [i,j]->[ -i,0:5 ];}", "[n, m] -> { S[i, j] -> [-i, 0:5]; }"),
        ("{[i]:0<=i<2i&&i=floor (i / 2)-1}", "{ [i] : 0 <= i < 2i && i = floor(i/2) - 1 }"),
        ('domain:   "{A[i]:\\\n    i>0}" # why\n', 'domain:   "{ A[i] :\\\n    i > 0 }" # why\n'),
        ("{[i]:  # lower\r\n\ti>=0}", "{ [i] :  # lower\r\n\ti >= 0 }"),
        ("{[i]:i<m}", "{[i]:i<m}"),
        ("2 3\n1  1 0\n1 -1 9\n", "2 3\n1  1 0\n1 -1 9\n"),
    ],
)  # fmt: skip
def test_format(text, expected):
    assert edited(text, features(text).format(FormatOptions(), 0, len(text))) == expected


def test_only_a_range_is_formatted():
    text = "{[i]}\n{[j]}\n"
    assert edited(text, features(text).format(FormatOptions(), 6, 12)) == "{[i]}\n{ [j] }\n"


def assert_nested(items, start, end):
    for item in items:
        assert item.name.strip()
        assert start <= item.span.start <= item.name_span.start <= item.name_span.end <= item.span.end <= end
        assert_nested(item.children, item.span.start, item.span.end)


@pytest.mark.parametrize("whole", [TREE, SCRIPT, AST])
def test_every_feature_answers_while_the_text_is_typed(whole):
    for length in range(len(whole) + 1):
        text = whole[:length]
        found, offset = at(text + "¦")
        assert_nested(outline(analyse("a.isl", text)), 0, length)
        spans = [item.span for item in found.completions(offset).items]
        spans += [item.span for item in (*found.folds(), *found.semantic_tokens(0, length), *found.highlights(offset))]
        spans += [*found.selections(offset), *found.definition(offset)]
        assert all(0 <= span.start <= span.end <= length for span in spans)
        found.signature_help(offset)
        try:
            assert all(edit.text == "fresh" for edit in found.rename(offset, "fresh"))
        except Refused as refusal:
            assert "keyword" in str(refusal) or "option" in str(refusal)
