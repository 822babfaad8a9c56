"""Computes the expressions of one statement."""

from collections.abc import Callable, Mapping

from polyshade.isl.document import Document
from polyshade.isl.nodes import Constant, Name, Node, Object, Operation, Record
from polyshade.isl.script import literals
from polyshade.isl.script.outcomes import Problem, Stopped, computed, needed
from polyshade.isl.script.phrases import clauses, suffix
from polyshade.polyhedra.calculator.operations import a_kind, operate
from polyshade.polyhedra.calculator.values import Value, boolean, listing, literal, string
from polyshade.source.span import Span
from polyshade.source.wording import counted

_TYPES = {
    "integer": "value", "polynomial": "piecewise quasipolynomial", "fold": "piecewise quasipolynomial fold",
    "function": "piecewise multi-quasiaffine expression",
}  # fmt: skip
"""iscc's names, where they are not ours."""
_LEFT_OUT = {
    "write": "'write' is not carried out, since a script changes no file here; print the value instead",
    "parse_file": "'parse_file' needs pet's C parser, which polyshade does not have",
}
_NO_PAIRS = Value("map", "{  }")
_LONGEST = 8 << 20


class Expressions:
    def __init__(
        self, document: Document, variables: Mapping[str, Value | None], read: Callable[[str, Span], Value]
    ) -> None:
        """A variable is None if its assignment failed."""
        self._document = document
        self._variables = variables
        self._read = read
        self.values: dict[Node, Value] = {}

    def value(self, root: Node) -> Value:
        """Raises `Stopped`."""
        order, pending = [], [root]
        while pending:
            order.append(node := pending.pop())
            pending += node.operands if isinstance(node, Operation) else ()
        for node in reversed(order):
            value = self.values[node] = self._operation(node) if isinstance(node, Operation) else self._leaf(node)
            if len(value.text) > _LONGEST:
                raise Stopped(Problem(node.span, f"this value is longer than {_LONGEST >> 20} MiB", "limit"))
        return self.values[root]

    def _leaf(self, node: Node) -> Value:
        if isinstance(node, Name):
            if node.text not in self._variables:
                raise Stopped(Problem(node.span, f"'{node.text}' is not defined", "syntax"))
            if (value := self._variables[node.text]) is None:
                raise Stopped(
                    Problem(node.span, f"'{node.text}' has no value, as an earlier statement failed", "earlier")
                )
            return value
        if isinstance(node, Constant):
            return self._constant(node)
        if floor := literals.misread_floor(node):
            raise Stopped(Problem(floor.span, "isl may lose a term of a floor that has two others inside it", "limit"))
        answer = literals.value_of(self._document, node) if isinstance(node, Object | Record) and node.valid else None
        if answer is None:
            raise Stopped(Problem(node.span, "this is no value that a script can compute with", "syntax"))
        return needed(answer, node.span)

    def _constant(self, node: Constant) -> Value:
        written = self._document.clean(node.span)
        if written.startswith('"'):
            return string(node.text)
        if written.startswith("$"):
            raise Stopped(Problem(node.span, f"only iscc's prompt numbers results as '{written}'; name it", "mistake"))
        if written[0].isdigit():
            return needed(literal.ask("Val", (written,)), node.span)
        return boolean(written.lower() == "true")

    def _operation(self, node: Operation) -> Value:
        op, operands = node.op, [self.values[operand] for operand in node.operands]
        if op in _LEFT_OUT:
            raise Stopped(Problem(self._place(node), _LEFT_OUT[op], "limit"))
        if op == "group":
            return operands[0]
        if op == "list":
            return listing(*operands)
        if op == "typeof":
            return string(_TYPES.get(operands[0].kind, operands[0].kind))
        if op == "read":
            return self._read(operands[0].text[1:-1], node.span)
        if op == "index":
            return self._member(node, operands[0])
        if op == "assert":
            return self._asserted(node, operands[0])
        if op == "^":
            power = suffix(self._document, node)
            op, operands = ("^+", operands) if power == "+" else (op, [*operands, Value("integer", power)])
        elif op in ("schedule", "last", "any"):
            op, operands = self._phrase(node)
        return computed(operate.ask(op, tuple(operands)), self._place(node))

    def _place(self, node: Operation) -> Span:
        return node.span._replace(start=node.tokens[0].start, end=node.tokens[-1].end)

    def _member(self, node: Operation, members: Value) -> Value:
        if members.kind != "list":
            raise Stopped(Problem(node.span, f"only a list has members, and this is {a_kind(members.kind)}", "mistake"))
        index = suffix(self._document, node)
        if len(index) > 9 or int(index) >= len(members.items):
            raise Stopped(Problem(node.span, f"this list has only {counted(len(members.items), 'member')}", "mistake"))
        return members.items[int(index)]

    def _asserted(self, node: Operation, truth: Value) -> Value:
        if truth.kind != "boolean":
            raise Stopped(Problem(node.span, f"'assert' takes True or False, not {a_kind(truth.kind)}", "mistake"))
        if truth.text == "False":
            raise Stopped(Problem(node.span, "this assertion fails", "assertion"))
        return truth

    def _phrase(self, node: Operation) -> tuple[str, list[Value]]:
        given: dict[str, Value] = {}
        for word, operand in clauses(self._document, node):
            value = self.values[operand]
            given[word] = computed(operate.ask("+", (given[word], value)), operand.span) if word in given else value
        if node.op == "schedule":
            return node.op, [given.get(word, _NO_PAIRS) for word in ("schedule", "respecting", "minimizing")]
        sources = [word for word in ("last", "any") if word in given]
        return " ".join(sources), [given[word] for word in (*sources, "before", "under")]
