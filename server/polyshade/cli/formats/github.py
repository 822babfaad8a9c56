"""Workflow commands, which GitHub Actions shows as annotations."""

import os
import re
from collections.abc import Sequence

from polyshade.cli.findings import Finding
from polyshade.cli.formats.concise import location
from polyshade.cli.terminal import printable

_COMMANDS = {"error": "error", "warning": "warning", "hint": "notice"}
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def render(findings: Sequence[Finding]) -> str:
    return "".join(map(_command, findings))


def _command(finding: Finding) -> str:
    place = finding.place
    properties: dict[str, object] = {"title": f"polyshade ({finding.code})", "file": _repository_path(place.file)}
    properties |= {"line": place.line, "endLine": place.end_line}
    # GitHub takes columns only for an annotation on one line.
    if place.line == place.end_line:
        properties |= {"col": place.column, "endColumn": place.end_column}
    listed = ",".join(f"{name}={str(value).translate(_PROPERTY_ESCAPES)}" for name, value in properties.items())
    listed = re.sub(r"[\x00-\x1f]", "\ufffd", listed)
    # The log of a job shows the message alone, so it repeats the place.
    lines = f"{location(place)}: {finding.message}".split("\n")
    lines += [f"{location(related)}: {message}" for related, message in finding.related]
    message = "\n".join(map(printable, lines)).translate(_MESSAGE_ESCAPES)
    return f"::{_COMMANDS[finding.severity]} {listed}::{message}\n"


def _repository_path(file: str) -> str:
    """Annotations count from the checkout, also in a step that has another working directory."""
    checkout = os.environ.get("GITHUB_WORKSPACE")
    if checkout and os.path.abspath(file).startswith(os.path.join(checkout, "")):
        file = os.path.relpath(file, checkout)
    return file.replace(os.sep, "/")
