"""One array, with an object on a line for each finding."""

import json
from collections.abc import Sequence

from polyshade.cli.findings import Finding
from polyshade.cli.terminal import encodable


def render(findings: Sequence[Finding]) -> str:
    records = ",\n".join("  " + json.dumps(_record(finding)) for finding in findings)
    return f"[\n{records}\n]\n" if findings else "[]\n"


def _record(finding: Finding) -> dict[str, object]:
    place = finding.place
    return {
        "file": place.file,
        "line": place.line,
        "column": place.column,
        "end_line": place.end_line,
        "end_column": place.end_column,
        "severity": finding.severity,
        "code": finding.code,
        "message": encodable(finding.message),
        "included_from": finding.included_from,
    }
