import random

import pytest

from polyshade.isl import dump
from polyshade.isl.analysis import analyse
from polyshade.isl.format import format_edits
from polyshade.isl.lexing import GRAMMAR, leaves, scanned
from tests.ide.isl.cursor import edited
from tests.isl.notation import READERS, Writer, mutated, token_spans
from tests.isl.oracle import verdicts
from tests.isl.reading import read


def short(write, limit):
    while len(text := write()) > limit:
        pass
    return text


def documents(seed, count):
    seeded = random.Random(seed)
    return seeded, [short(Writer(seeded).document, 400) for _ in range(count)]


def is_listed_difference(reader, document):
    """See "Differences from isl" in docs/isl.md."""
    is_set_for_map = reader == "UnionMap" and document.roots[0].kind in ("set", "union_set")
    return is_set_for_map or any(found.trailing for found in (document, *document.objects()))


def test_validity_agrees_with_islpy():
    pytest.importorskip("islpy")
    seeded, cases = random.Random(4), []
    writer = Writer(seeded)
    for reader in (*READERS, "Schedule") * 20:
        text = short(writer.tree, 300) if reader == "Schedule" else short(lambda r=reader: writer.object(r), 110)
        cases += [(reader, text), *((reader, mutated(seeded, text)) for _ in range(5))]
    expected = verdicts(cases)
    assert expected.count(True) > 250 and expected.count(False) > 1000
    disagreements = []
    for (reader, text), valid in zip(cases, expected, strict=True):
        document = read(text, reader=reader)
        if valid == bool(document.diagnostics) and not is_listed_difference(reader, document):
            disagreements.append((reader, text, valid))
    assert disagreements == []


def test_the_grammar_takes_valid_text_and_cuts_it_as_isl_does():
    for text in documents(1, 200)[1]:
        if not read(text).diagnostics:
            tree = GRAMMAR.parse(text).tree
            assert not tree.root_node.has_error, text
            assert list(leaves(tree)) == list(scanned(text)), text


def result(document):
    return document.diagnostics, dump.tokens(document), dump.nodes(document), document.comments


def test_incremental_equals_fresh():
    seeded, texts = documents(2, 40)
    for original in texts:
        text, document = original, read(original)
        for _ in range(12):
            start = seeded.randint(0, len(text))
            typed = seeded.choice(["", "i", "1", " ", "\n", '"', "#", "\\\n", "é", "<", "}"])
            cut = text[:start] + typed + text[start + seeded.randint(0, 2) :]
            text = seeded.choice([cut, cut, mutated(seeded, text), original])
            document = analyse("a.isl", text, earlier=document)
            assert result(document) == result(read(text)), text


def test_damaged_text_gets_errors_that_lie_in_it():
    seeded, texts = documents(3, 60)
    texts += [
        "2\n1 3\n1 1 0\n1 3\n1 -1 9\n-1\n0 2\nMaximize",
        "- iterator: { id: i }\n  value: { val: 0 }\n  body: [ ]",
    ] * 10
    for text in texts:
        for _ in range(12):
            start, end = sorted(seeded.choices(range(len(text) + 1), k=2))
            junk = "".join(seeded.choices('{}[]()"\\\n\r\0;:-#é1i ', k=2))
            text = seeded.choice(
                [text[:start] + junk + text[start:], text[:end] + text[start:], mutated(seeded, text)]
            )[:600]
            document = read(text, reader=seeded.choice([None, None, None, "Schedule", *READERS[:6]]))
            spans = [found.span for found in (*document.diagnostics, *document.walk())]
            assert all(0 <= span.start <= span.end <= len(text) for span in spans), text
            assert all(found.message and found.message != "syntax error" for found in document.diagnostics)


def test_a_hole_in_valid_text_causes_no_error():
    seeded = random.Random(5)
    writer = Writer(seeded)
    for reader in READERS * 25:
        text = short(lambda r=reader: writer.object(r), 120)
        spans = token_spans(text)
        if not read(text, reader=reader).diagnostics:
            first = seeded.randrange(len(spans))
            start, end = spans[first][0], spans[min(first + seeded.choice([0, 0, 1, 2]), len(spans) - 1)][1]
            holed = f"{text[:start]}_{text[end:]}"
            assert read(holed, reader=reader, holes=((start, start + 1),)).diagnostics == [], (text, holed)


def test_formatting_keeps_the_tokens_and_is_idempotent():
    for text in documents(6, 150)[1]:
        document = read(text)
        again = read(edited(text, format_edits(document, 0, len(text))))
        assert [token.text for token in again.tokens] == [token.text for token in document.tokens]
        assert format_edits(again, 0, len(again.text)) == []


def test_a_last_backslash_is_not_lost_in_an_edit():
    document = analyse("a.isl", "\\", earlier=analyse("a.isl", "1\\"))
    assert [diagnostic.code for diagnostic in document.diagnostics] == ["syntax-error"]
