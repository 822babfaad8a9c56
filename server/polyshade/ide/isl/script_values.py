"""What the statements of a script give, as inlay hints and hovers."""

from collections.abc import Iterator

from polyshade.ide.isl.meaning_facts import describe, isl_block, listing, size_of
from polyshade.ide.markdown import escaped
from polyshade.ide.records import Hover, InlayHint
from polyshade.isl.document import Document
from polyshade.isl.nodes import Object, Operation, Record
from polyshade.isl.read.stream import shortened
from polyshade.isl.script.outcomes import Outcome
from polyshade.isl.script.running import run
from polyshade.isl.study.scripts import judged_code
from polyshade.isl.study.wording import legality
from polyshade.polyhedra import available
from polyshade.polyhedra.calculator.values import READERS, Value
from polyshade.polyhedra.program import loops
from polyshade.source.pacing import paced
from polyshade.source.span import Span
from polyshade.source.wording import counted

_LONGEST_HINT = 80


def _outcomes(document: Document, end: int) -> list[Outcome]:
    count = sum(statement.span.start <= end for statement in document.roots) if available() else 0
    return [outcome for _, outcome in zip(range(count), paced(run(document)), strict=False)]


def hints(document: Document, start: int, end: int) -> Iterator[InlayHint]:
    outcomes = _outcomes(document, end)
    for outcome in paced(outcomes):
        after = outcome.statement.span.end
        after += document.text.startswith(";", after)
        if after >= start and (label := _label(document, outcomes, outcome)):
            yield InlayHint(Span(document.file, after, after), shortened(label, _LONGEST_HINT), "value")


def _label(document: Document, outcomes: list[Outcome], outcome: Outcome) -> str:
    statement, problem = outcome.statement, outcome.problem
    if problem:
        return "" if problem.cause == "syntax" else "fails" if problem.cause in ("mistake", "assertion") else "not run"
    if outcome.code:
        nest, code = judged_code(document, outcomes, outcome, outcome.code)
        number = counted(sum(1 for _ in loops(code)), "loop")
        parallel = sum(bool(loop.carried and loop.carried.parallel) for loop in loops(code))
        return f"{number}, {parallel or 'none'} parallel; {legality(nest.judgement().value)}" if nest else number
    value = outcome.values[statement]
    op, operands = (statement.op, statement.operands) if isinstance(statement, Operation) else ("", ())
    if op == "assert":
        return "holds"
    if isinstance(operands[-1] if op in (":=", "print") else statement, Object | Record):
        # Its value stands right there.
        return size_of(READERS[value.kind], value.text) if value.kind in ("set", "map") else ""
    return f"= {value.text}"


def hover(document: Document, offset: int) -> Hover | None:
    """On a name or an operator."""
    path = document.path(offset)
    outcomes = _outcomes(document, offset) if path else []
    if not outcomes or outcomes[-1].statement is not path[0]:
        return None
    node, outcome = path[-1], outcomes[-1]
    if node in outcome.values:
        return Hover(node.span, _shown(outcome.values[node]))
    if outcome.code:
        nest, code = judged_code(document, outcomes, outcome, outcome.code)
        verdict = f": {escaped(legality(nest.judgement().value))}" if nest else ""
        return Hover(node.span, f"**Generated code**{verdict}\n\n{listing(code)}")
    if outcome.problem and outcome.problem.cause != "syntax":
        return Hover(node.span, f"No value: {escaped(outcome.problem.message)}.")
    return None


def _shown(value: Value) -> str:
    title = value.kind.capitalize()
    if value.kind in ("set", "map"):
        return describe(title, [], READERS[value.kind], value.text)
    if value.kind == "list" and 0 < len(value.items) <= 2:
        return "\n\n".join(f"`[{index}]` {_shown(item)}" for index, item in enumerate(value.items))
    return f"**{title}**\n\n{isl_block(value.text)}"
