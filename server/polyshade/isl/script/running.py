"""Runs the statements of a script in order. One that fails spares those that do not need it."""

from bisect import bisect_right
from collections.abc import Callable, Iterator

from polyshade.isl.analysis import analyse
from polyshade.isl.document import Document
from polyshade.isl.meaning.schedules import Schedule, loops_of, why_not
from polyshade.isl.nodes import Missing, Name, Node, Object, Operation
from polyshade.isl.script.expressions import Expressions
from polyshade.isl.script.outcomes import Outcome, Problem, Stopped
from polyshade.polyhedra.calculator.operations import a_kind
from polyshade.polyhedra.calculator.values import Value
from polyshade.polyhedra.program import Statement
from polyshade.source.limits import INCLUDE_DEPTH
from polyshade.source.span import Span

Files = Callable[[str, str], tuple[str, str] | str]
"""Given a name and the script that it stands in, the path and the text of that file, or why there is none."""


def run(document: Document, files: Files | None = None) -> Iterator[Outcome]:
    """Without `files`, `read` and `source` fail."""
    return _Run(files).statements(document)


def schedule_in(outcome: Outcome) -> Schedule:
    """Of a `codegen` statement whose operands have their values. Raises `Stopped`."""
    assert isinstance(outcome.statement, Operation)
    operands = outcome.statement.operands
    schedule, *options = (outcome.values[operand] for operand in operands)
    if schedule.kind == "schedule" and not options:
        return Schedule(schedule.text, is_tree=True)
    for operand, value in zip(operands, (schedule, *options), strict=True):
        if value.kind != "map" and not value.is_empty_set:
            wanted = "two maps with 'using'" if options else "a schedule or a map"
            raise Stopped(Problem(operand.span, f"'codegen' takes {wanted}, not {a_kind(value.kind)}", "mistake"))
    return Schedule(schedule.text, is_tree=False, options=options[0].text if options else "{ }")


class _Run:
    def __init__(self, files: Files | None) -> None:
        self._files = files
        self._variables: dict[str, Value | None] = {}
        self._open: list[str] = []

    def statements(self, document: Document) -> Iterator[Outcome]:
        self._open.append(document.file)
        broken = _first_errors(document)
        for number, statement in enumerate(document.roots or [Missing(problem.span) for problem in broken.values()]):
            expressions = Expressions(document, self._variables, self._read)
            outcome = Outcome(document, statement, expressions.values)
            try:
                if number in broken:
                    raise Stopped(broken[number])
                yield from self._statement(outcome, expressions)
            except Stopped as stopped:
                self._forget(statement)
                yield outcome._replace(problem=stopped.problem)
        self._open.pop()

    def _forget(self, statement: Node) -> None:
        """What a failed statement might have assigned."""
        if isinstance(statement, Operation) and statement.op == ":=":
            self._variables[_target(statement)] = None
        elif isinstance(statement, Operation) and statement.op == "source":
            self._variables.update(dict.fromkeys(self._variables))

    def _statement(self, outcome: Outcome, expressions: Expressions) -> Iterator[Outcome]:
        statement = outcome.statement
        op, operands = (statement.op, statement.operands) if isinstance(statement, Operation) else ("", ())
        if op == ":=":
            assert isinstance(statement, Operation)
            value = self._variables[_target(statement)] = expressions.value(operands[1])
            outcome.values[operands[0]] = outcome.values[statement] = value
            yield outcome
        elif op == "source":
            yield from self.statements(self._document(expressions.value(operands[0]).text[1:-1], statement.span))
        elif op == "codegen":
            for operand in operands:
                expressions.value(operand)
            yield outcome._replace(code=_generated(outcome))
        else:
            value = outcome.values[statement] = expressions.value(operands[0] if op == "print" else statement)
            yield outcome if op == "assert" else outcome._replace(printed=value)

    def _document(self, name: str, span: Span) -> Document:
        if self._files is None:
            raise Stopped(Problem(span, "only 'polyshade eval' opens the files that a script names", "limit"))
        found = self._files(name, span.file)
        if isinstance(found, str):
            raise Stopped(Problem(span, f"cannot read '{name}': {found}", "mistake"))
        if found[0] in self._open or len(self._open) >= INCLUDE_DEPTH:
            raise Stopped(Problem(span, f"'{name}' is being run already, or lies too deep", "mistake"))
        return analyse(*found)

    def _read(self, name: str, span: Span) -> Value:
        document = self._document(name, span)
        if problem := _first_errors(document).get(0):
            raise Stopped(problem)
        if not document.roots or document.kind == "iscc":
            raise Stopped(Problem(span, f"'{name}' holds no object; 'source' runs a script", "mistake"))
        return Expressions(document, {}, self._read).value(document.roots[0])


def _target(assignment: Operation) -> str:
    name = assignment.operands[0]
    assert isinstance(name, Name)
    return name.text


def _first_errors(document: Document) -> dict[int, Problem]:
    """By the number of the statement. A name that is unknown to the text may yet come from the script around it."""
    starts = [statement.span.start for statement in document.roots]
    found: dict[int, Problem] = {}
    for error in document.diagnostics:
        if error.severity == "error" and (error.code != "unknown-name" or _is_in_an_object(document, error.span)):
            number = max(bisect_right(starts, error.span.start) - 1, 0)
            found.setdefault(number, Problem(error.span, error.message, "syntax"))
    return found


def _is_in_an_object(document: Document, span: Span) -> bool:
    return any(isinstance(node, Object) for node in document.path(span.start))


def _generated(outcome: Outcome) -> Statement:
    answer = loops_of(schedule_in(outcome))
    if answer.value is None:
        message = f"no code: {why_not(answer)}"
        raise Stopped(Problem(outcome.statement.span, message, "mistake" if answer.failure == "refused" else "isl"))
    return answer.value
