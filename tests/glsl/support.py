"""Analyses GLSL sources in tests, with no workspace around them."""

from textwrap import dedent

from polyshade.glsl import analysis, rules
from polyshade.glsl.dialect import Config, Version
from polyshade.glsl.preprocess import Included
from polyshade.glsl.rules._rule import RuleSettings
from polyshade.source.recursion import make_room_for_nesting
from tests.marks import assert_marks

FILE = "main.glsl"
DEFAULT_VERSIONS = {"webgl1": Version(100, "es"), "webgl2": Version(100, "es")}

make_room_for_nesting()


def analyse(source, stage="frag", target="opengl", files=None, earlier=(), **config):
    """`files` maps the names of headers to their texts."""

    def resolve(name, including_file, angled):
        return Included(name, files[name]) if name in (files or {}) else None

    config.setdefault("version", DEFAULT_VERSIONS.get(target))
    return analysis.analyse(FILE, source, Config(stage, target, **config), resolve, earlier)


def diagnostics(unit, select=()):
    """With the default rules, and those in `select`."""

    def wanted(code, default):
        return default or code in select

    return [*unit.diagnostics(), *rules.lint(unit, wanted), *rules.prove(unit, wanted, RuleSettings(), lambda: False)]


def check(source, select=(), lint=True, **options):
    """Asserts that the findings are the marked ones. With `lint=False`, only what a compiler would say."""
    source = dedent(source).lstrip("\n")
    unit = analyse(source, **options)
    assert_marks(source, diagnostics(unit, select) if lint else unit.diagnostics())
    return unit
