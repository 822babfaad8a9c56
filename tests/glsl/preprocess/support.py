"""Runs the preprocessor by itself."""

from textwrap import dedent

from polyshade.glsl.dialect import Config
from polyshade.glsl.preprocess import Included, preprocess
from polyshade.glsl.preprocess.tokens import TOKEN
from tests.glsl.support import FILE
from tests.marks import assert_marks


def expand(source, files=None, earlier=(), **config):
    def resolve(name, including_file, angled):
        return Included(name, files[name]) if name in (files or {}) else None

    return preprocess(FILE, source, Config("frag", **config), resolve, earlier)


def tokens(text):
    return [word for _, word in TOKEN.findall(text)]


def assert_expands(source, wanted, **options):
    expansion = expand(source, **options)
    assert expansion.diagnostics == []
    assert tokens(expansion.text) == tokens(wanted)


def check(source, **options):
    source = dedent(source).lstrip("\n")
    expansion = expand(source, **options)
    assert_marks(source, expansion.diagnostics)
    return expansion
