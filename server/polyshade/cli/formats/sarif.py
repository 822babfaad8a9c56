"""A log in the Static Analysis Results Interchange Format, version 2.1.0."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from polyshade import __version__
from polyshade.cli.code_docs import code_docs
from polyshade.cli.findings import Finding, Place
from polyshade.cli.terminal import encodable

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "hint": "note"}
_ROOT = "SRCROOT"


def render(findings: Sequence[Finding]) -> str:
    codes = sorted({finding.code for finding in findings})
    run = {
        "tool": {"driver": {"name": "polyshade", "version": __version__, "rules": [_rule(code) for code in codes]}},
        "originalUriBaseIds": {_ROOT: {"uri": Path.cwd().as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": [_result(finding, codes.index(finding.code)) for finding in findings],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _message(text: str) -> dict[str, str]:
    """Braces would make a placeholder, and `[a](b)` a link (sections 3.11.5 and 3.11.6)."""
    if "](" in text:
        text = re.sub(r"[][\\]", r"\\\g<0>", text)
    return {"text": encodable(text).replace("{", "{{").replace("}", "}}")}


def _rule(code: str) -> dict[str, object]:
    docs = code_docs().get(code)
    if not docs:
        return {"id": code}
    text = "\n\n".join(doc.markdown for doc in docs)
    return {
        "id": code,
        "shortDescription": {"text": docs[0].summary},
        "fullDescription": {"text": " ".join(doc.summary for doc in docs)},
        "help": {"text": text, "markdown": text},
    }


def _result(finding: Finding, rule_index: int) -> dict[str, object]:
    return {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": _message(finding.message),
        "locations": [_location(finding.place)],
        "relatedLocations": [
            {"id": number, "message": _message(message), **_location(place)}
            for number, (place, message) in enumerate(finding.related)
        ],
    }


def _location(place: Place) -> dict[str, object]:
    if os.path.isabs(place.file):
        artifact = {"uri": Path(place.file).as_uri()}
    else:
        artifact = {"uri": quote(os.fsencode(place.file.replace(os.sep, "/"))), "uriBaseId": _ROOT}
    region = {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}
