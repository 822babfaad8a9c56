"""Nodes come from branches of the syntax tree, also where the text around them, or their own, does not parse."""

import random

import pytest

from polyshade.isl import dump, lexing
from polyshade.isl.nodes import Operation
from polyshade.isl.read import branches
from polyshade.isl.read.iscc_words import RESERVED
from tests.isl.notation import Writer, mutated
from tests.isl.reading import check, read


def result(text):
    document = read(text)
    variables = [(variable.span, variable.role, variable.uses) for variable in document.variables]
    return document.diagnostics, dump.nodes(document), variables


def test_a_part_parses_alone_as_it_does_in_its_text(monkeypatch):
    seeded = random.Random(1)
    texts = [Writer(seeded).document() for _ in range(40)]
    texts += [mutated(seeded, text) for text in texts]
    in_place = list(map(result, texts))
    monkeypatch.setattr(lexing, "_sound_branches", lambda _: ())
    assert list(map(result, texts)) == in_place


@pytest.mark.parametrize(
    "text",
    [
        "[n] -> { rat: S[i][j] -> T[[k = i + 1] -> U[*, 0:5, :, 2:, :n]] }",
        "{ [i] : 2*i % 3 = -2i // 3 + 2^3 * -i and i*-2*3/4//5 < floord(i, 2) + [i/2] }",
        "{ [i] : not i > 0 or exists (a, b = i > 0 ? 1 : 2 : a = b) and (i, 0 << 1, 2 implies false) }",
        "{ [i] -> [k = i > 0 and i < 9 ? (i) : 2, (i > 0 ? 1 : 2) * 2 + 1, (1 : not i > 0; 0:5 : i > 0)] }",
        "[n] -> { [i] -> 1/2 * i n^2 - (i + 1)^3 * floor(i/2) + -infty : i > 0 }",
        'A := (1, 2); print A[0] -> { [i] }; assert A = A; write "f" A + A; last A any A before A under A;',
    ],
)
def test_a_valid_text_is_parsed_once(text, monkeypatch):
    monkeypatch.delattr(branches, "_words")
    assert read(text).diagnostics == []


@pytest.mark.parametrize(("parameters", "declared"), [("", ["j", "i"]), ("[i] -> ", ["i", "j"])])
def test_the_scope_tells_a_definition_from_a_condition(parameters, declared):
    document = read(parameters + "{ [j] -> [i = j > 0 ? 1 : 2] }")
    assert (document.diagnostics, [variable.name for variable in document.variables]) == ([], declared)
    [choice] = (node for node in document.walk() if isinstance(node, Operation) and node.op == "?")
    assert document.clean(choice.operands[0].span) == ("i = j > 0" if parameters else "j > 0")


@pytest.mark.parametrize(
    "text",
    [
        "{ [0:5:2] }  # error: malformed-tuple \"found ':'\"",
        "{ [i] -> [(i > 0) ? 1 : 2] }  # error: syntax-error \"expected '?'\"",
        "{ [i] -> [1 + (i > 0 ? 1 : 2)] }  # error: syntax-error \"found '>'\"",
        '{ [i] : i * nan > 0 }  # error: syntax-error "an expression"',
        "{ [i] : (exists e : e < ) and (exists e : e > i) }  # error: syntax-error \"after '<'\"",
        "{ [i] : exists a or b : a = b }  # error: syntax-error \"after the variable of 'exists'\"",
        "A := { [i] }; (A + { [i] : i < }) * A + B;  # error: syntax-error  # error: unknown-name",
        "A := 1 3\n1 -1 0\n- B;  # error: unknown-name",
    ],
)
def test_the_error_stands_where_the_grammar_stops(text):
    check(text)


def test_the_grammar_knows_each_word_of_iscc():
    assert [word for word in RESERVED if lexing.GRAMMAR.language.id_for_node_kind(word, False) is None] == []


def test_names_before_a_mistake_are_declared_and_used():
    i, e = read("{ S[i] : exists (e : i = 2 * floor((e + }").variables
    assert (i.name, len(i.uses), e.name, len(e.uses)) == ("i", 1, "e", 1)


def test_what_cannot_be_completed_is_still_an_error():
    [found] = read("{ [i] -> [" + "i > 0 ? " * 60 + "] }").diagnostics
    assert "unfinished" in found.message
