"""Diagnostics as the protocol spells them."""

from collections.abc import Iterable
from hashlib import blake2b

from lsprotocol import types

from polyshade.lsp.places import Places
from polyshade.lsp.protocol import Json
from polyshade.source.diagnostic import Diagnostic

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error.value,
    "warning": types.DiagnosticSeverity.Warning.value,
    "hint": types.DiagnosticSeverity.Hint.value,
}


def encoded(diagnostic: Diagnostic, places: Places) -> Json:
    result: Json = {
        "range": places.range(diagnostic.span),
        "severity": _SEVERITIES[diagnostic.severity],
        "code": diagnostic.code,
        "source": "polyshade",
        "message": diagnostic.message,
    }
    if diagnostic.related and places.client.takes_in_diagnostics("relatedInformation"):
        result["relatedInformation"] = [
            {"location": places.location(span), "message": message}
            for span, message in diagnostic.related
            if places.exists(span.file)
        ]
    if diagnostic.faded and places.client.takes_in_diagnostics("tagSupport"):
        result["tags"] = [types.DiagnosticTag.Unnecessary.value]
    return result


def report(diagnostics: Iterable[Diagnostic], places: Places) -> Json:
    """The answer to a pull. Its id is a digest, so nothing need be remembered to tell that it is unchanged."""
    items = [encoded(diagnostic, places) for diagnostic in diagnostics]
    return {"kind": "full", "resultId": blake2b(ascii(items).encode(), digest_size=8).hexdigest(), "items": items}


def unless_known(full: Json, previous_id: str | None) -> Json:
    return {"kind": "unchanged", "resultId": previous_id} if full["resultId"] == previous_id else full
