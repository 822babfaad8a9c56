from polyshade.isl.analysis import IslOptions, analyse
from tests.marks import assert_marks


def read(text, file="a.isl", **options):
    return analyse(file, text, IslOptions(**options))


def check(text, file="a.isl", **options):
    assert_marks(text, read(text, file, **options).diagnostics)


def fixed(text, **options):
    """The text after the first fix of its one diagnostic."""
    [diagnostic] = read(text, **options).diagnostics
    for span, replacement in sorted(diagnostic.fixes[0].edits, reverse=True):
        text = text[: span.start] + replacement + text[span.end :]
    return text
