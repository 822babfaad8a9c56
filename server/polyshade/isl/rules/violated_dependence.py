"""A schedule runs an instance before one that it depends on, or leaves their order open. The message has such a pair.

The dependences of a `.st` file are the `validity` of the `.sc` file beside it, and those of a `.jscop.transformed`
follow from the `.jscop` beside it. In a script, a `codegen` is judged by what `last`, `any` and `respecting` gave
before it, and by variables with names such as `Dep`, `deps` and `Validity`. Schedule constraints are reported when isl
finds no schedule for them. Where legality could not be settled, a hint says why.

```isl bad
Dep := { S[i, j] -> S[i + 1, j - 1] };
codegen [n] -> { S[i, j] -> [j, i] : 0 <= i, j < n };
```

```isl good
Dep := { S[i, j] -> S[i + 1, j - 1] };
codegen [n] -> { S[i, j] -> [i + j, i] : 0 <= i, j < n };
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.meaning.loops import schedule_of
from polyshade.isl.nodes import Record
from polyshade.isl.rules._rule import StudyRule
from polyshade.isl.study.records import Nest, Study
from polyshade.isl.study.wording import broken, related
from polyshade.polyhedra import failure_reason
from polyshade.polyhedra.legality import Violation
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.span import Span


def check(document: Document, study: Study) -> Iterator[Diagnostic]:
    root = document.roots[0]
    if study.unjudged:
        yield _unjudged(root.span, study.unjudged)
    if document.kind == "schedule_constraints" and isinstance(root, Record):
        yield from _unsolvable(document, root)
    else:
        for nest in study.nests:
            yield from _violations(nest)


def _unsolvable(document: Document, constraints: Record) -> Iterator[Diagnostic]:
    answer, validity = schedule_of(document), constraints.object("validity")
    if validity and answer.failure == "refused":
        message = f"isl finds no schedule that keeps these dependences, which may form a cycle: {answer.message}"
        yield Diagnostic("violated-dependence", "warning", message, validity.span)


def _violations(nest: Nest) -> Iterator[Diagnostic]:
    answer = nest.judgement()
    if answer.value:
        found = [_finding(nest, violation) for violation in answer.value.violations if _is_here(nest, violation)]
        yield from {finding.span: finding for finding in reversed(found)}.values()
    elif answer.failure in (None, "refused") and not nest.statements:
        yield _unjudged(nest.span, failure_reason(answer) if answer.failure else "it runs an instance more than once")


def _unjudged(span: Span, reason: str) -> Diagnostic:
    message = f"whether this schedule is legal was not checked: {reason}"
    return Diagnostic("violated-dependence", "hint", message, span._replace(end=span.start + 1))


def _is_here(nest: Nest, violation: Violation) -> bool:
    return nest.statements is None or violation.pair.sink.partition("[")[0] in nest.statements


def _finding(nest: Nest, violation: Violation) -> Diagnostic:
    return Diagnostic("violated-dependence", "warning", broken(violation), _place(nest, violation), related(nest))


def _place(nest: Nest, violation: Violation) -> Span:
    kind, number = violation.node or ("", 0)
    for node in nest.nodes(kind)[number : number + 1]:
        schedule = node.object("schedule")
        return (
            schedule.members[violation.member].span if schedule and violation.is_reversed else node.entries[0].key_span
        )
    return nest.tree.entries[0].key_span if nest.tree else nest.span


RULE = StudyRule(check)
