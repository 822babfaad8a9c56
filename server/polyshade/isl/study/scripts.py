"""Studies a script: each `codegen` is judged by the dependences that the script has found or named before it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from polyshade.isl.document import Document
from polyshade.isl.meaning.schedules import loops_of
from polyshade.isl.nodes import Name, Node, Object, Operation, Record
from polyshade.isl.script.outcomes import Outcome, Stopped
from polyshade.isl.script.phrases import clauses
from polyshade.isl.script.running import run, schedule_in
from polyshade.isl.study.records import Mention, Nest, Study
from polyshade.polyhedra.calculator.values import Value, spaces
from polyshade.polyhedra.dependences import Dependences
from polyshade.polyhedra.program import Statement
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.source.spelling import closest

_NAMED = re.compile(r"(deps?|dependenc(e|es|y|ies)|validity)(_\w*|\d*)", re.IGNORECASE)


class _Known(NamedTuple):
    pairs: Value
    span: Span
    statements: frozenset[str]
    inputs: frozenset[str]
    """When one of these variables gets a new value, the script has gone on to another program."""
    only_if_written: str | None = None
    """Accesses paired with themselves: dependences if they are writes, and mere reuse if they are reads."""


def study_script(document: Document, outcomes: Iterable[Outcome] | None = None) -> Study:
    script = _Script(document)
    problems = []
    for outcome in run(document) if outcomes is None else outcomes:
        script.note(outcome)
        problems += [outcome.problem] if outcome.problem else []
    return Study(tuple(script.nests), tuple(script.mentions), tuple(problems))


def judged_code(
    document: Document, outcomes: list[Outcome], outcome: Outcome, code: Statement
) -> tuple[Nest | None, Statement]:
    """The loops of a `codegen` with what they carry, where dependences are known."""
    nests = study_script(document, outcomes).nests
    nest = next((nest for nest in nests if nest.span == outcome.statement.span), None)
    return nest, (loops_of(nest.schedule, nest.dependences).value if nest else None) or code


def _plain(value: Value) -> Value:
    """The map of a closure, or the dependences of a dataflow result."""
    return value.items[0] if value.kind == "list" and value.items else value


def _statements(value: Value, ends: int = 1) -> frozenset[str]:
    """The spaces of a set or schedule, or of one or both ends of a map."""
    return frozenset(space for end in (spaces(_plain(value)) or ())[:ends] for space in end)


def _meant_for(known: frozenset[str], used: frozenset[str]) -> set[str]:
    """The known statements' names, and slips for those that are not used. `Mul2` is no slip for `Mul1`."""
    names, used_names = ({space.partition("[")[0] for space in spaces} for spaces in (known, used))
    near = ((name, closest(name, names - used_names)) for name in used_names - names if name)
    return names | {name for name, meant in near if meant and re.findall(r"\d", name) == re.findall(r"\d", meant)}


def _nodes(root: Node) -> Iterator[Node]:
    """Of an expression, without the insides of its objects."""
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.operands) if isinstance(node, Operation) else ()


class _Script:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.nests: list[Nest] = []
        self.mentions: list[Mention] = []
        self._known: list[_Known] = []
        self._writes: set[str] = set()
        self._inputs: dict[str, frozenset[str]] = {}
        self._trees: dict[str, Record] = {}
        """Each tree that is spelled out, by its value."""

    def note(self, outcome: Outcome) -> None:
        statement, values = outcome.statement, outcome.values
        is_assignment = isinstance(statement, Operation) and statement.op == ":="
        target, *_ = statement.children() if is_assignment else (None,)
        if isinstance(target, Name):
            self._known = [known for known in self._known if target.text not in known.inputs]
        for node in _nodes(statement):
            if isinstance(node, Record) and node in values:
                self._trees[values[node].text] = node
            elif isinstance(node, Operation) and node in values:
                self._operation(node, values)
        if isinstance(target, Name) and target in values:
            self._inputs[target.text] = self._inputs_of(statement.children()[1:])
            if _NAMED.fullmatch(target.text) and values[target].kind == "map" and not self._has_phrase(statement):
                self._add(values[target], target.span, frozenset([target.text]))
        elif isinstance(statement, Operation) and statement.op == "codegen":
            with suppress(Stopped, KeyError):
                self._generated(outcome)

    def _has_phrase(self, statement: Node) -> bool:
        return any(isinstance(node, Operation) and node.op in ("last", "any") for node in _nodes(statement))

    def _inputs_of(self, roots: Iterable[Node]) -> frozenset[str]:
        names = {node.text for root in roots for node in _nodes(root) if isinstance(node, Name)}
        return frozenset(names).union(*(self._inputs.get(name, ()) for name in names))

    def _add(self, pairs: Value, span: Span, inputs: frozenset[str]) -> None:
        if _plain(pairs).kind == "map":
            self._known.append(_Known(_plain(pairs), span, _statements(pairs, ends=2), inputs))

    def _operation(self, node: Operation, values: dict[Node, Value]) -> None:
        if node.op == "schedule":
            (_, domain), *relations = clauses(self._document, node)
            for word, relation in relations:
                self._mention(relation, values[relation], _statements(values[domain]), "the domain", ends=2)
                if word == "respecting":
                    self._add(values[relation], relation.span, self._inputs_of([relation]))
        elif node.op in ("last", "any"):
            self._dataflow(node, values)
        elif node.op == "*" and [values[operand].kind for operand in node.operands] == ["map", "set"]:
            pairs, domain = node.operands
            known = _statements(values[domain])
            # A variable may well be cut down to some of its statements.
            names = None if isinstance(pairs, Object) else _meant_for(known, _statements(values[pairs]))
            if any(not space.startswith("[") for space in known):
                self._mention(pairs, values[pairs], known, "the set after '*'", only=names)

    def _dataflow(self, node: Operation, values: dict[Node, Value]) -> None:
        *sources, (_, sink), (_, order) = clauses(self._document, node)
        accesses = [*(source for _, source in sources), sink]
        for access in accesses:
            self._mention(access, values[access], _statements(values[order]), "the schedule")
        read = values[sink].text
        self._writes |= {values[source].text for word, source in sources if word == "last"} - {read}
        is_own = all(values[access].text == read for access in accesses)
        statements = frozenset().union(*(_statements(values[access]) for access in accesses))
        inputs = self._inputs_of(accesses)
        self._known.append(_Known(_plain(values[node]), node.span, statements, inputs, read if is_own else None))

    def _mention(
        self, node: Node, value: Value, known: frozenset[str], owner: str, ends: int = 1, only: set[str] | None = None
    ) -> None:
        if isinstance(node, Object):
            used = [(part.span, part.space) for piece in node.pieces for part in piece.tuples[:ends]]
        else:
            used = [(node.span, space) for space in sorted(_statements(value, ends))]
        for span, space in used if known else ():
            if only is None or space.partition("[")[0] in only:
                self.mentions.append(Mention(span, space, known, owner))

    def _generated(self, outcome: Outcome) -> None:
        schedule, value = schedule_in(outcome), outcome.values[outcome.statement.children()[0]]
        scheduled = _statements(value)
        relevant = {
            known.pairs.text: known.span
            for known in self._known
            if known.statements & scheduled and known.pairs != value and known.only_if_written in (None, *self._writes)
        }
        if relevant:
            sources, tree = tuple(relevant.values()), self._trees.get(value.text)
            self.nests.append(Nest(schedule, Dependences(tuple(relevant)), outcome.statement.span, sources, tree))
