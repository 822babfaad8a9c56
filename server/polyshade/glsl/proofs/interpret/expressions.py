"""Evaluates expressions."""

from __future__ import annotations

from abc import abstractmethod

from polyshade.glsl.nodes import ASSIGNMENTS, STEPS, Aggregate, Binary, Invalid, Node, Selection, Symbol, Typed, Unary
from polyshade.glsl.proofs.flow.storage import global_name
from polyshade.glsl.proofs.interpret import shapes
from polyshade.glsl.proofs.interpret.machine import Row, Value, as_term, is_integral
from polyshade.glsl.proofs.interpret.variables import Variables, folded, is_selector
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.algebra import Scalar
from polyshade.glsl.proofs.terms.terms import Expr
from polyshade.glsl.symbols import Function
from polyshade.glsl.types import BOOL, ERROR, Type, numeric

Operand = tuple[Type, Value]

_NO_CHAIN = frozenset({"index", *ASSIGNMENTS})


class Expressions(Variables):
    @abstractmethod
    def called(self, node: Aggregate, function: Function) -> Value: ...

    def truth(self, node: Typed) -> Expr:
        return self._formula(node.type, self.value(node))

    def _formula(self, type: Type, value: Value) -> Expr:
        return as_term(value[0] if value and type.bare is BOOL else self.unknown("bool"))

    def value(self, node: Node) -> Value:
        self.spend()
        if not isinstance(node, Typed):
            return None
        if (numbers := folded(node)) is not None:
            layout = self.layout(node.type)
            if len(layout) == len(numbers) and shapes.BULK not in layout:
                return tuple(map(self.constant, numbers, layout))
            return self.opaque(numbers, node.type, [])
        if isinstance(node, Symbol) or is_selector(node):
            return self.load(self.path(node))
        if isinstance(node, Binary):
            return self._assignment(node) if node.op in ASSIGNMENTS else self._chain(node)
        if isinstance(node, Unary):
            return self._unary(node)
        if isinstance(node, Selection):
            return self._ternary(node)
        if isinstance(node, Aggregate) and node.op == "call" and node.function:
            return self.called(node, node.function)
        if isinstance(node, Invalid):
            self.unchecked(node)
            return None
        parts = [self.value(child) for child in node.children]
        if isinstance(node, Aggregate) and node.op in ("construct", "list"):
            return self._constructed(node, parts)
        return None

    def componentwise(self, op: str, type: Type, *operands: Operand) -> Value:
        if not self.layout(type):
            return None
        if not (shapes.is_plain(type) and all(shapes.is_plain(own) for own, _ in operands)):
            return self.opaque(op, type, [value for _, value in operands])
        columns = [self.whole(value, own) for own, value in operands]
        if not all(columns):
            return None
        rows = zip(*[column * type.size if len(column) == 1 else column for column in columns], strict=False)
        return tuple([self.apply(op, type.basic, *row) for row in rows])

    def _assignment(self, node: Binary) -> Value:
        op, left, right = node.op, node.left, node.right
        path = self.path(left)
        old = None if op == "=" else self.load(path)
        new = self.value(right)
        if op != "=":
            new = self.componentwise(op[:-1], left.type, (left.type, old), (right.type, new))
        elif right.type is ERROR:
            new = None
        self.store(path, new)
        return new

    def _chain(self, node: Binary) -> Value:
        """A long sum leans to the left, and is followed without recursion."""
        chain = [node]
        while isinstance(left := chain[-1].left, Binary) and left.op not in _NO_CHAIN and folded(left) is None:
            chain.append(left)
        value = self.value(chain[-1].left)
        self.spend(len(chain) - 1)
        for link in reversed(chain):
            value = self._binary(link, value)
        return value

    def _binary(self, node: Binary, a: Value) -> Value:
        op, left, right = node.op, node.left, node.right
        if op in ("&&", "||"):
            first = self._formula(left.type, a)
            goes_on = first if op == "&&" else terms.negation(first)
            second, _ = self.fork(goes_on, lambda: self.truth(right), lambda: None)
            return (first if second is None else (terms.both if op == "&&" else terms.either)(first, second),)
        b = self.value(right)
        if op == ",":
            return b
        if op in ("==", "!=") and not left.type.is_scalar:
            if not (a and b):
                return None
            same = terms.both(*[as_term(self.apply("==", "bool", x, y)) for x, y in zip(a, b, strict=False)])
            return (same if op == "==" else terms.negation(same),)
        return self.componentwise(op, node.type, (left.type, a), (right.type, b))

    def _unary(self, node: Unary) -> Value:
        op, operand, type = node.op, node.operand, node.type
        if op in STEPS:
            path = self.path(operand)
            old = self.load(path)
            one = (numeric(type.basic), (self.constant(1, type.basic),)) if type.family else (type, old)
            new = self.componentwise(op[-1], type, (type, old), one)
            self.store(path, new)
            return old if op.startswith("post") else new
        if op == "length":
            length, name = self.fixed_length(node), global_name(operand)
            return (length,) if length else self.input(f"{name}.length()", type) if name else None
        value = self.value(operand)
        return value if op == "+" else self.componentwise("negate" if op == "-" else op, type, (operand.type, value))

    def _ternary(self, node: Selection) -> Value:
        condition, if_false = self.truth(node.condition), node.if_false
        a, b = self.fork(
            condition, lambda: self.value(node.if_true), lambda: self.value(if_false) if if_false else None
        )
        if isinstance(condition, int):
            return a if condition else b
        if not self.layout(node.type) or not (a or b) or node.type is ERROR:
            return None
        return self.chosen(node.type, condition, self.whole(a, node.type), self.whole(b, node.type))

    def _constructed(self, node: Aggregate, parts: list[Value]) -> Value:
        type, arguments = node.type, node.arguments
        if not self.layout(type) or any(argument.type is ERROR for argument in arguments):
            return None
        rows = [self.whole(part, argument.type) for argument, part in zip(arguments, parts, strict=False)]
        if shapes.is_bulk(type) or (shapes.is_plain(type) and any(shapes.is_bulk(each.type) for each in arguments)):
            return self.opaque("construct", type, rows)
        if not shapes.is_plain(type):
            return tuple([scalar for row in rows for scalar in row])
        components = [
            scalar for argument, row in zip(arguments, rows, strict=False) for scalar in self._cast(argument, row, type)
        ]
        return tuple(components * type.size if len(components) == 1 else components[: type.size])

    def _cast(self, argument: Typed, row: Row, type: Type) -> list[Scalar]:
        if row and argument.type.basic == type.basic:
            return list(row)
        scalars = [self.apply("convert", type.basic, each) for each in row or (None,) * argument.type.size]
        is_clamped = isinstance(argument, Aggregate) and argument.function and argument.function.name == "clamp"
        if is_clamped and type.is_integer and not is_integral(argument.type.basic):
            # No term stands for the float, but the `clamp` around it bounds the integer.
            assert isinstance(argument, Aggregate) and argument.function
            low, high = [*(each.value for each in argument.arguments[1:3]), None, None][:2]
            if argument.function.is_builtin and low and high and 0 <= min(low) <= max(high) < 128**2:
                scalars = [self.apply("max", type.basic, each, int(min(low))) for each in scalars]
                scalars = [self.apply("min", type.basic, each, int(max(high))) for each in scalars]
        return scalars
