import pytest

from polyshade.ide.records import Refused
from tests.ide.isl.cursor import AST, SCRIPT, TREE, at, edited, features


@pytest.mark.parametrize(
    ("marked", "parts"),
    [
        ("[n, m] -> { S[i] : i < ¦n }", ["Parameter `n`", "[n, m] ->"]),
        ("{ S[i, j] : ¦j > 0 }", ["Set dimension `j`", "position 1 of 2 dimensions", "S[i, j]"]),
        ("{ A[i] -> B[k] : i¦ = k }", ["Input dimension `i`", "A[i] -> B[k]"]),
        ("{ A[i] -> B[¦k] }", ["Output dimension `k`"]),
        ("{ [i] : exists a : i = 2¦a }", ["Existential variable `a`", "exists a : i = 2a"]),
        ("{ ¦S[i, j] }", ["space with 2 dimensions"]),
        ("{ [i] : i = ¦floord(i, 2) }", ["floord(e, divisor)"]),
        ("{ [i, j] : i, j <¦< j, i }", ["Lexicographically before"]),
        ("{ S[i] : ¦i < }", ["Set dimension `i`"]),
        (TREE.replace("permutable", "per¦mutable"), ["interchanged"]),
        (TREE.replace("separate", "¦separate"), ["Split this loop"]),
        (TREE.replace("(i)", "(¦i)"), ["Input dimension `i`", "A[i] -> [(i)]"]),
        (SCRIPT.replace("M(D)", "M(¦D)"), ["D := lexmin D"]),
        (SCRIPT.replace("ran M", "r¦an M"), ["range of a map"]),
        (SCRIPT.replace("+ ran", "¦+ ran"), ["union"]),
        (AST.replace("{ id: S }, { id: c0", "{ id: S }, { id: ¦c0"), ["iterator of a loop"]),
    ],
)
def test_hover(marked, parts):
    found, offset = at(marked)
    hover = found.hover(offset)
    assert hover.span.start <= offset <= hover.span.end
    assert [part for part in parts if part not in hover.markdown] == []


def test_an_implicit_parameter_says_so():
    found, offset = at("{ [i] : i < ¦n }", reader="Set", implicit_parameters=True)
    assert "declared by its use" in found.hover(offset).markdown


def test_a_variable_belongs_to_its_piece():
    found, offset = at("{ A[i] : ¦i > 0; B[i] : i > 0 }")
    assert [(place.span.start, place.role) for place in found.references(offset)] == [(4, "declaration"), (9, "read")]
    assert [span.start for span in found.definition(offset)] == [4]


def test_a_statement_is_defined_in_the_domain_and_used_throughout_the_tree():
    found, offset = features(TREE), TREE.rindex("A[")
    assert [span.start for span in found.definition(offset)] == [TREE.index("A[")]
    assert len(found.references(offset)) == 3


def test_a_script_variable_is_defined_by_its_last_assignment():
    found, offset = features(SCRIPT), SCRIPT.index("D)")
    assert [span.start for span in found.definition(offset)] == [SCRIPT.index("D := lexmin")]
    assert [place.role for place in found.highlights(offset)] == ["declaration", "write", "read", "read"]
    assert [span.start for span in found.definition(SCRIPT.index("D;"))] == [0]


def renamed(marked, name, **options):
    found, offset = at(marked, **options)
    return edited(marked.replace("¦", ""), found.rename(offset, name))


def test_rename():
    assert renamed("{ A[¦i] : i > 0; B[j] : j > 0 }", "j") == "{ A[j] : j > 0; B[j] : j > 0 }"
    assert renamed("{ A[i] -> A[¦j] : j = i }", "i'") == "{ A[i] -> A[i'] : i' = i }"
    assert renamed(TREE.replace("< n;", "< ¦n;"), "N").count("N") == 4
    assert renamed(TREE.replace("{ A[i] }", "{ ¦A[i] }"), "Init") == TREE.replace("A[", "Init[")
    assert renamed(AST.replace("c0", "¦c0", 1), "t") == AST.replace("c0", "t")


@pytest.mark.parametrize(
    ("marked", "name", "reason"),
    [
        ("{ [¦i, j] }", "j", "already in use"),
        ("[n] -> { [¦i] }", "n", "already in use"),
        ("[¦n] -> { [i] : exists a : i = a }", "a", "already in use"),
        ("{ ¦A[i]; B[i] }", "B'", "already in use"),
        ("{ [¦i] }", "Min", "keyword"),
        ("{ [¦i] }", "2x", "not a name"),
        ("{ [i] : ¦floor(i/2) > 0 }", "f", "keyword"),
        ("¦D := { [i] };", "range", "keyword"),
        (SCRIPT.replace("M :=", "¦M :="), "D", "already in use"),
        (TREE.replace("separate", "¦separate"), "split", "option"),
    ],
)
def test_rename_is_refused(marked, name, reason):
    with pytest.raises(Refused, match=reason):
        renamed(marked, name)


def test_rename_is_refused_where_unseen_text_may_use_the_name():
    with pytest.raises(Refused, match="loopy"):
        renamed("{ [¦i] : i < n }", "j", implicit_parameters=True)
    with pytest.raises(Refused, match="put into this string"):
        renamed("{ [¦i] : _ }", "j", holes=((8, 9),))


def test_hover_on_a_variable_in_an_unfinished_statement():
    found, offset = at("W := { S[i] };\nprint lexmin (¦W} * W;")
    assert "W := " in found.hover(offset).markdown
