"""Which other branches might rid a build of a fault, and whether another build is rid of it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from polyshade.glsl import lexing
from polyshade.source.span import Span
from polyshade.workspace.builds.branches.conditions import Conditions
from polyshade.workspace.builds.branches.logic import FALSE, Formula
from polyshade.workspace.builds.branches.outline import line_around, outline_of, place_of, text_at
from polyshade.workspace.builds.build import WHOLE_FILE, Fault, Place, Trial
from polyshade.workspace.builds.declarations import declarations_in

_NEAR_CHARACTERS = 300
_MOST_NAMES = 40
_NOT_FROM_NAMES = ("macro-redefined", "unbalanced-conditional", "include-not-found")
_FROM_LACKING_TEXT = (
    *("invalid-return", "missing-return", "invalid-block", "invalid-switch", "invalid-declaration"),
    *("misplaced-statement", "invalid-constructor", "no-matching-overload", "unreachable-code"),
)

Change = tuple[Place, bool]
"""A branch, and whether to take it or to leave it."""


def unknown_name(fault: Fault) -> str:
    return fault.evidence.name if fault.diagnostic.code == "unknown-name" else ""


def changes_for(fault: Fault, trial: Trial) -> list[Change]:
    """The likeliest first."""
    diagnostic = fault.diagnostic
    text = text_at(trial.build, diagnostic.span)
    if text is None:
        return []
    if name := unknown_name(fault):
        return declaring(name, diagnostic.span, trial)
    file, start, end = diagnostic.span
    is_cut = "#" in text[text.rfind(";", 0, start) + 1 : text.find(";", end) % (len(text) + 1)]
    if diagnostic.code == "syntax-error":
        # Most errors while typing are these, so they must cost little.
        macros = trial.build.includes.defined.intersection(lexing.words(line_around(text, start)[1]))
        changes = [change for name in sorted(macros) for change in declaring(name, diagnostic.span, trial)]
        return changes + [
            (place, place not in trial.taken) for place in (_near(text, diagnostic.span) if is_cut else ())
        ]
    places = [] if diagnostic.code in _NOT_FROM_NAMES else [*_behind_names(text, diagnostic.span, trial)]
    if fault.evidence.lacks or diagnostic.code == "missing-precision":
        places += _with_dialect_lines(trial)
    changes = [(place, True) for place in places if place not in trial.taken]
    around = {(file, branch.offset) for branch in outline_of(text).branch_at(start).and_outer()}
    for note in diagnostic.related:
        place = place_of(trial.build, note.span)
        if place[1] != WHOLE_FILE and place not in around and not _is_include(note.span, trial):
            changes.append((place, False))
    if diagnostic.code in _FROM_LACKING_TEXT or "#" in text[start:end]:
        changes += [(place, place not in trial.taken) for place in _near(text, diagnostic.span)]
    return list(dict.fromkeys(changes))


def _is_include(span: Span, trial: Trial) -> bool:
    """The way to a fault is no branch that a build could leave out."""
    return re.match(r"\s*#\s*include", line_around(text_at(trial.build, span) or "", span.start)[1]) is not None


def declaring(name: str, use: Span, trial: Trial) -> list[Change]:
    """The branches that were left out and that declare a name."""
    places = dict.fromkeys(place for place, _ in _declarations(name, use, trial))
    return [(place, True) for place in places if place not in trial.taken]


def wishes_for(changes: list[Change], place: Place, conditions: Conditions) -> Iterator[Formula]:
    """For each change that leaves `place` taken, the choices that do both."""
    logic, here = conditions.logic, conditions.of(place)
    for other, is_taken in changes:
        wish = (logic.both if is_taken else logic.without)(here, conditions.of(other))
        if logic.both(wish, conditions.allowed) != FALSE:
            yield wish


def is_rid_of(other: Trial, fault: Fault, trial: Trial) -> bool:
    """Whether `other` has the text of a fault of `trial`, and nothing wrong or newly unknown on its line."""
    span = fault.diagnostic.span
    text = text_at(other.build, span)
    if text is None or place_of(trial.build, span) not in other.taken:
        return False
    if name := unknown_name(fault):
        return all(known != name or at.file != span.file for known, at in other.unresolved)
    start, line = line_around(text, span.start)

    def is_on_line(at: Span) -> bool:
        return at.file == span.file and start <= at.start <= start + len(line)

    # A syntax error that only moved is still there, and may hide anything.
    syntax = [one for one in other.faults if one.diagnostic.code == "syntax-error" and one not in trial.faults]
    return not (
        any(one.diagnostic.span.file == span.file for one in syntax)
        or any(is_on_line(one.diagnostic.span) for one in other.faults)
        or any(is_on_line(hole.span) and hole not in trial.holes for hole in other.holes)
        or any(is_on_line(at) and (known, at) not in trial.unresolved for known, at in other.unresolved)
    )


def _declarations(name: str, use: Span, trial: Trial) -> Iterator[tuple[Place, str]]:
    """Those in any branch that may be visible at a use, each with its line."""
    for one in trial.build.includes.texts:
        for offset, is_local in declarations_in(one.text).get(name, ()) if _may_declare(one.text, name) else ():
            if not is_local or (one.file == use.file and _is_same_function(one.text, offset, use.start)):
                yield (one.file, outline_of(one.text).branch_at(offset + 1).offset), line_around(one.text, offset)[1]


def _may_declare(text: str, name: str) -> bool:
    """Much cheaper than finding all declarations of a text that was just edited."""
    uses = re.finditer(rf"{re.escape(name)}\b", text) if name in text else ()
    before = (text[max(use.start() - 200, 0) : use.start()].rstrip()[-1:] for use in uses)
    return any(mark in lexing.WORD_CHARACTERS or mark in "],}/" for mark in before)


def _is_same_function(text: str, declaration: int, use: int) -> bool:
    return declaration < use and text.find("\n}", declaration, use) < 0


def _behind_names(text: str, span: Span, trial: Trial) -> Iterator[Place]:
    """Where the names on a line are declared, and the macros and types in those declarations."""
    start, line = line_around(text, span.start)
    written = lexing.without_comments(text[start : max(span.end, start + len(line))])
    names = list(dict.fromkeys([*lexing.NAME.findall(text[span.start : span.end]), *lexing.NAME.findall(written)]))
    macros = trial.build.includes.defined
    for name in names:
        for place, declaration in _declarations(name, span, trial):
            yield place
            words = dict.fromkeys(lexing.NAME.findall(declaration))
            inner = [word for word in words if (word[0].isupper() or word in macros) and word not in names]
            names += inner[: max(_MOST_NAMES - len(names), 0)]


def _with_dialect_lines(trial: Trial) -> Iterator[Place]:
    for one in trial.build.includes.texts:
        for found in re.finditer(r"#[ \t]*(?:extension|version)\b|\bprecision\b", one.text):
            yield one.file, outline_of(one.text).branch_at(found.end()).offset


def _near(text: str, span: Span) -> list[Place]:
    """A statement, a list or a function may be complete only with a branch that lies in it or next to it."""
    outline = outline_of(text)
    around = outline.branch_at(span.start).and_outer()
    distances = {
        branch.offset: min(max(start - span.end, span.start - end, 0) for start, end in branch.pieces)
        for branch in outline.branches.values()
        if branch not in around
    }
    near = sorted((offset for offset in distances if distances[offset] < _NEAR_CHARACTERS), key=distances.__getitem__)
    return [(span.file, offset) for offset in near[:2]]
