"""One line for each finding, in the form that editors and log viewers know from compilers."""

import sys
from collections.abc import Sequence

from polyshade.cli.findings import Finding, Place
from polyshade.cli.terminal import Paint, paint_for, printable


def render(findings: Sequence[Finding]) -> str:
    paint = paint_for(sys.stdout)
    return "".join(headline(finding, paint) + "\n" for finding in findings)


def location(place: Place) -> str:
    if place.in_cell:
        return "{}:cell {}:{}:{}".format(printable(place.file), *place.in_cell)
    return f"{printable(place.file)}:{place.line}:{place.column}"


def headline(finding: Finding, paint: Paint) -> str:
    kind = paint(finding.severity, f"{finding.severity}[{finding.code}]")
    return f"{paint('bold', location(finding.place))}: {kind}: {printable(finding.message)}"
