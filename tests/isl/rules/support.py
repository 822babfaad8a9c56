from polyshade.isl import rules
from polyshade.isl.analysis import IslOptions, analyse
from tests.marks import assert_marks


def by_default(_code, default):
    return default


def findings(source, **options):
    document = analyse("a.isl", source, IslOptions(**options))
    proved = rules.prove(document, by_default, lambda: False)
    return [*document.diagnostics, *rules.lint(document, by_default), *proved]


def codes(source, **options):
    return [found.code for found in findings(source, **options)]


def check(source, **options):
    assert_marks(source, findings(source, **options))


def applied(source, edits):
    for span, text in sorted(edits, reverse=True):
        source = source[: span.start] + text + source[span.end :]
    return source


def fixed(source, code):
    """The text after each fix of the one finding with this code."""
    (found,) = (found for found in findings(source) if found.code == code)
    return [applied(source, fix.edits) for fix in found.fixes]
