import random

import pytest

from polyshade.ide.isl.features import IslFeatures
from polyshade.isl import checking
from polyshade.isl.analysis import IslOptions, analyse
from tests.isl.long_texts import FORMS, union


def after_a_keystroke(text):
    earlier = checking.check("a.isl", text + " ", IslOptions(), lambda _, default: default).document
    return IslFeatures(checking.check("a.isl", text, IslOptions(), lambda _, default: default, earlier).document)


def shared_spaces(count):
    return union(count).replace("S9[", "S15[").replace("S21[", "S15[")


@pytest.mark.parametrize("form", [*FORMS, shared_spaces])
def test_it_is_that_of_the_whole_text(form):
    text = form(28)
    edited, whole = after_a_keystroke(text), IslFeatures(analyse("a.isl", text))
    for offset in [text.find("S15") + 1, *random.Random(1).sample(range(len(text)), 25)]:
        assert edited.hover(offset) == whole.hover(offset), offset


@pytest.mark.parametrize("form", FORMS)
def test_in_a_piece_the_whole_text_is_not_read(form, monkeypatch):
    text = form(60)
    edited = after_a_keystroke(text)
    monkeypatch.delattr(checking, "analyse")
    assert "dimension `j`" in edited.hover(text.index("j < ", len(text) // 3)).markdown
