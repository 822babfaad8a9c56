"""A piece gets the same nodes from the syntax tree as from the reader that words its mistakes."""

import random

import pytest

from polyshade.isl import dump
from polyshade.isl.nodes import Comparison, Group, Operation, Piece
from polyshade.isl.read import pieces
from tests.isl.notation import READERS, Writer, mutated
from tests.isl.reading import read

_ARITHMETIC = ["i", "n", "2", "0", "3", "-", "-", "+", "*", "*", "/", "//", "%", "mod", "^", "infty", "(i)", "[i]"]
_LOGIC = ["i > 0"] * 4 + ["and", "or", "|", "implies", "not", "exists e :", "(true)", "e, i << 1", "andi = 0", "# c\n"]


def details(node):
    tokens = node.tokens if isinstance(node, Operation) else ()
    if isinstance(node, Comparison):
        tokens = [*node.comparators, *node.commas]
    variables = node.scope if isinstance(node, Group) else node.variables if isinstance(node, Piece) else None
    flat = [getattr(node, name, None) for name in ("span", "value", "text", "rational", "valid", "name_span")]
    plain = [value for value in flat if isinstance(value, tuple | int | str)]
    return plain, [token.start for token in tokens], variables and [variable.span for variable in variables]


def result(text, reader):
    document = read(text, reader=reader)
    variables = [(variable.span, variable.role, variable.uses) for variable in document.variables]
    return document.diagnostics, dump.nodes(document), list(map(details, document.walk())), variables


def assert_same(text, reader=None):
    mapped = result(text, reader)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pieces, "mapped", lambda *_: None)
        assert mapped == result(text, reader), (text, reader)


def cases(seeded):
    writer = Writer(seeded)
    for reader in READERS:
        text = writer.object(reader)
        yield from [(text, reader), (mutated(seeded, text), reader), (text, seeded.choice(READERS))]
    for frame in ("[i] : {} > 0", "[i] -> {}", "[i] -> [{}]", "[i, j = 1:{}]", "[i] -> max({}, floor({}))") * 12:
        words = [" ".join(seeded.choices(_ARITHMETIC, k=seeded.choice([1, 2, 3, 3, 5]))) for _ in range(2)]
        yield f"[n] -> {{ {frame.format(*words)} }}", seeded.choice([None, None, "PwAff"])
    for _ in range(30):
        yield f"{{ [i] : {' '.join(seeded.choices(_LOGIC, k=seeded.randint(1, 5)))} }}", None


@pytest.mark.parametrize("seed", range(6))
def test_the_tree_and_the_reader_agree(seed):
    for text, reader in cases(random.Random(seed)):
        assert_same(text, reader)


@pytest.mark.parametrize(
    "piece",
    [
        "rat: S[i][j] -> T[[k = i + 1] -> U[*, 0:5, :, 2:, :n]]",
        "[i] : 2*i % 3 * 2 = -2i // 3 + 2^3 * -n and i*-2*3/4//5 < floord(i, 2) + [i/2] # why\n",
        "[i] : not i > 0 or exists (a, b = i/2 : a = b) and (i, n << 1, 2 implies false)",
        "[i] -> 1/2 * i n^2 - (i + 1)^3 * floor(i/2) + -infty : i > 0",
        "[i] -> max(i, n^2)",
        ": n > 0",
        "[i] : " + " + ".join(["i"] * 300) + " > 0" + " and i < n" * 300,
    ],
    ids=lambda piece: piece[:20],
)
def test_valid_pieces_come_from_the_tree(piece, monkeypatch):
    text = f"[n] -> {{ {piece} }}"
    assert_same(text)
    monkeypatch.delattr(pieces, "_mended_piece")
    assert read(text).diagnostics == []
