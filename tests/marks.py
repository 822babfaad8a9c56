"""Compares diagnostics with marks in the source: `// error: code "part of the message"`, or `#` in isl."""

import re

from polyshade.source.lines import LineIndex

MARK = re.compile(r'(?://|#|,) (error|warning|hint): ([a-z0-9-]+)(?: "([^"]*)")?')


def assert_marks(source, diagnostics):
    """Each mark has its diagnostic, and each error and warning its mark. Hints count once any hint is marked."""
    lines = LineIndex(source)
    marks = [(lines.line_of(mark.start()) + 1, *mark.groups("")) for mark in MARK.finditer(source)]
    with_hints = any(severity == "hint" for _, severity, _, _ in marks)
    found = [
        (lines.line_of(diagnostic.span.start) + 1, diagnostic.severity, diagnostic.code, diagnostic.message)
        for diagnostic in diagnostics
        if with_hints or diagnostic.severity != "hint"
    ]
    missing = []
    for mark in marks:
        match = next((item for item in found if item[:3] == mark[:3] and mark[3] in item[3]), None)
        if match:
            found.remove(match)
        else:
            missing.append(mark)
    assert not missing and not found, f"missing: {missing}\nunexpected: {found}"
