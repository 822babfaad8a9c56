"""From what the front ends found to what the user is told: selection, severities, suppressions and order."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from polyshade.source.diagnostic import Diagnostic
from polyshade.source.span import Span
from polyshade.source.substrings import held_in
from polyshade.workspace.settings import FAILURES, Settings

if TYPE_CHECKING:
    from polyshade.workspace.settings.suppressions import Suppression

Silenced = set[tuple[str, int, str]]
_MARK = frozenset(["polyshade:"])
_LONG_MESSAGE = 300
"""Past this, a huge name or number that it quotes is cut."""


def in_order(found: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Each once, however many stages, variants or includers gave it."""
    unique: dict[tuple[Span, str, str], Diagnostic] = {}
    for diagnostic in found:
        unique.setdefault((diagnostic.span, diagnostic.code, diagnostic.message), diagnostic)
    return sorted(unique.values(), key=lambda diagnostic: diagnostic.span)


def judged(
    found: Iterable[Diagnostic], settings: Settings, texts: Mapping[str, str], silenced: Silenced
) -> list[Diagnostic]:
    """Adds the suppressions that took effect to `silenced`."""
    severities = dict(settings.severity)
    suppressions: dict[str, list[Suppression]] = {}
    kept = []
    for diagnostic in found:
        code, file = diagnostic.code, diagnostic.span.file
        if len(diagnostic.message) > _LONG_MESSAGE:
            diagnostic = diagnostic._replace(message=re.sub(r"(\w{80})\w{40,}", r"\1...", diagnostic.message))
        if code in FAILURES:
            kept.append(diagnostic)
        elif settings.wants(code):
            if file not in suppressions:
                suppressions[file] = _suppressions(file, texts.get(file, ""))
            if suppressions[file]:
                from polyshade.workspace.settings.suppressions import silencer

                if (offset := silencer(suppressions[file], diagnostic)) is not None:
                    silenced.add((file, offset, code))
                    continue
            kept.append(diagnostic._replace(severity=severities[code]) if code in severities else diagnostic)
    return in_order(kept)


def _suppressions(file: str, text: str) -> list[Suppression]:
    if not held_in(file, text, _MARK):
        return []
    from polyshade.workspace.settings.suppressions import suppressions_in

    return suppressions_in(file, text)


def about_suppressions(
    file: str, text: str, settings: Settings, silenced: Silenced, was_checked: Callable[[Span], bool]
) -> list[Diagnostic]:
    """The suppressions of a file that are malformed or had nothing to do."""
    if not held_in(file, text, _MARK):
        return []
    from polyshade.workspace.settings.suppressions import unused

    found = list(unused(file, text, settings, silenced, was_checked))
    # A comment that keeps another one quiet is in use.
    found = [one for one in found if text[one.span.start : one.span.end] != "unused-suppression"]
    return judged(found, settings, {file: text}, silenced)


def is_clean(found: Iterable[Diagnostic]) -> bool:
    """Rules skip code with errors, and proofs need islpy."""
    return not any(one.severity == "error" or one.code == "islpy-missing" for one in found)


def failure(file: str, error: Exception) -> Diagnostic:
    place = error.__traceback__
    while place and place.tb_next:
        place = place.tb_next
    where = f" in {place.tb_frame.f_globals.get('__name__')}:{place.tb_lineno}" if place else ""
    message = f"polyshade failed on this file: {type(error).__name__}{where}: {error}"
    return Diagnostic("internal-error", "error", message, Span(file, 0, 0))
