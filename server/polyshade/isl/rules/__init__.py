"""Runs the rules for text that parses but is a slip: each module here is one, named for its code."""

import os
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from time import monotonic

from polyshade.isl.document import Document
from polyshade.isl.meaning.loops import is_sound
from polyshade.isl.meaning.readers import reading, whole_objects
from polyshade.isl.rules._pieces import constrained
from polyshade.isl.rules._rule import DocumentRule, LintRule, ObjectRule, PieceRule, Rule
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.limits import ISL_SECONDS
from polyshade.source.span import Span

Wanted = Callable[[str, bool], bool]
"""Given a rule's code and whether it is on by default, tells whether to run it."""

_DOCUMENT_SECONDS = 5 * ISL_SECONDS


@cache
def rules() -> dict[str, Rule]:
    names = sorted(name[:-3] for name in os.listdir(__path__[0]) if name.endswith(".py") and name[0] != "_")
    return {name.replace("_", "-"): import_module(f"{__name__}.{name}").RULE for name in names}


class _Run:
    """A rule that fails is reported once and spares the others."""

    def __init__(self, document: Document, wanted: Wanted) -> None:
        self.document = document
        self.chosen = {code: rule for code, rule in rules().items() if wanted(code, rule.default)}
        self.found: list[Diagnostic] = []

    def apply(self, kind: type[Rule], *arguments: object) -> None:
        for code, rule in list(self.chosen.items()):
            check: Callable[..., Iterable[Diagnostic]] = rule.check
            try:
                self.found += check(self.document, *arguments) if isinstance(rule, kind) else ()
            except Exception as error:
                del self.chosen[code]
                message = f"the rule '{code}' failed: {type(error).__name__}: {error}"
                self.found.append(Diagnostic("internal-error", "error", message, Span(self.document.file, 0, 0)))

    def in_order(self) -> list[Diagnostic]:
        return sorted(self.found, key=lambda diagnostic: diagnostic.span)


def lint(document: Document, wanted: Wanted) -> list[Diagnostic]:
    """The rules that are quick enough for every keystroke."""
    run = _Run(document, wanted)
    run.apply(LintRule)
    return run.in_order()


def prove(document: Document, wanted: Wanted, cancelled: Callable[[], bool]) -> list[Diagnostic]:
    """The rules that ask isl. The answer is incomplete once `cancelled` is true, or a slow document's time is up."""
    run = _Run(document, wanted)
    if all(isinstance(rule, LintRule) for rule in run.chosen.values()):
        return []
    deadline = monotonic() + _DOCUMENT_SECONDS

    def stopped() -> bool:
        return cancelled() or monotonic() > deadline

    readable = is_sound(document)
    for found, readers in whole_objects(document):
        if stopped():
            break
        answer = reading(found, readers)
        run.apply(ObjectRule, found, answer)
        readable = readable and answer.failure is None
        if answer.failure == "missing":
            break
        for piece in constrained(document, found) if answer.value else ():
            if stopped():
                break
            run.apply(PieceRule, piece)
    if readable and not stopped():
        run.apply(DocumentRule)
    return run.in_order()
