"""Runs the rules for text that parses but is a slip: each module here is one, named for its code."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module

from polyshade.isl.document import Document
from polyshade.isl.meaning.loops import is_sound
from polyshade.isl.meaning.readers import reading, whole_objects
from polyshade.isl.rules._pieces import constrained
from polyshade.isl.rules._rule import DocumentRule, LintRule, ObjectRule, PieceRule, Rule, Skipped, SkipRule, StudyRule
from polyshade.polyhedra.budget import TEXT_STEPS, Budget
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.span import Span

Wanted = Callable[[str, bool], bool]
"""Given a rule's code and whether it is on by default, tells whether to run it."""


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
        for code in self.codes(kind):
            self.apply_one(code, *arguments)

    def codes(self, kind: type[Rule]) -> list[str]:
        return [code for code, rule in self.chosen.items() if isinstance(rule, kind)]

    def apply_one(self, code: str, *arguments: object) -> None:
        check: Callable[..., Iterable[Diagnostic]] = self.chosen[code].check
        try:
            self.found += check(self.document, *arguments)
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
    """The rules that ask isl. The answer is incomplete once `cancelled` is true."""
    run = _Run(document, wanted)
    if all(isinstance(rule, LintRule | SkipRule) for rule in run.chosen.values()):
        return []
    with Budget(TEXT_STEPS) as budget:
        for skipped in _ask_isl(run, budget, cancelled):
            run.apply(SkipRule, skipped)
            if skipped.onwards:
                break
    return run.in_order()


def _ask_isl(run: _Run, budget: Budget, cancelled: Callable[[], bool]) -> Iterator[Skipped]:
    def apply(kind: type[Rule], span: Span, *arguments: object) -> Iterator[Skipped]:
        was_spent, unanswered = budget.is_spent, {}
        for code in run.codes(kind):
            budget.unanswered.clear()
            run.apply_one(code, *arguments)
            if budget.unanswered:
                unanswered[code] = budget.unanswered[0]
        if unanswered:
            yield Skipped(span, tuple(unanswered), next(iter(unanswered.values())), was_spent and kind is PieceRule)

    document = run.document
    readable = is_sound(document)
    for found, readers in whole_objects(document):
        if cancelled():
            return
        was_spent, answer = budget.is_spent, reading(found, readers)
        if answer.failure in ("budget", "crash"):
            yield Skipped(found.span, (), answer, was_spent)
        run.apply(ObjectRule, found, answer)
        readable = readable and answer.failure is None
        if answer.failure == "missing":
            return
        for piece in constrained(document, found) if answer.value else ():
            if cancelled():
                return
            yield from apply(PieceRule, piece.span, piece)
    if readable and not cancelled():
        yield from apply(DocumentRule, document.roots[0].span)
    if (readable or document.kind == "iscc") and document.roots and run.codes(StudyRule) and not cancelled():
        from polyshade.isl.study.documents import study

        budget.unanswered.clear()
        studied, whole = study(document), document.roots[0].span
        told = [problem for problem in studied.problems if problem.cause == "isl"]
        if len(budget.unanswered) > len(told):
            yield Skipped(whole, tuple(run.codes(StudyRule)), budget.unanswered[0])
        yield from apply(StudyRule, whole, studied)
