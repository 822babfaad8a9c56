"""The iteration domain of a loop of a program, in isl's notation, from the loops and conditions around it."""

import re

from polyshade.isl.token import KEYWORDS
from polyshade.polyhedra.program import Apply, Expression, For
from polyshade.source.records import NamedTuple

_RELATIONS = {"eq": "=", "le": "<=", "lt": "<", "ge": ">=", "gt": ">"}
_CONNECTIVES = {"and": "and", "and_then": "and", "or": "or", "or_else": "or"}


class _NotAffine(Exception):
    pass


class Nesting(NamedTuple):
    """What holds at a place in a program."""

    parameters: tuple[str, ...] = ()
    iterators: tuple[str, ...] = ()
    constraints: tuple[str, ...] | None = ()
    """None where isl's notation cannot say it."""
    fixed: tuple[tuple[str, Expression], ...] = ()
    """The variables of the loops that run once. They are no dimensions; their values stand in for them."""

    def text(self) -> str | None:
        if self.constraints is None:
            return None
        prefix = f"[{', '.join(self.parameters)}] -> " if self.parameters else ""
        formula = f" : {' and '.join(self.constraints)}" if self.constraints else ""
        return f"{prefix}{{ [{', '.join(self.iterators)}]{formula} }}"

    def under(self, condition: Expression, holds: bool) -> "Nesting":
        writer = _Writer(self)
        try:
            formula = writer.formula(condition)
        except _NotAffine:
            return self._replace(constraints=None)
        return writer.adding(formula if holds else f"not ({formula})")

    def inside(self, loop: For) -> "Nesting":
        if loop.iterator in (*self.iterators, *self.parameters, *dict(self.fixed)):
            return self._replace(constraints=None)
        if loop.condition is None:
            is_circular = _mentions(loop.init, loop.iterator)
            return self._replace(constraints=None) if is_circular else self._replace(fixed=(*self.fixed, loop[:2]))
        writer = _Writer(self._replace(iterators=(*self.iterators, loop.iterator)))
        try:
            return writer.adding(writer.bounds(loop))
        except _NotAffine:
            return self._replace(constraints=None)


def _mentions(node: Expression, name: str) -> bool:
    return any(_mentions(argument, name) for argument in node.arguments) if isinstance(node, Apply) else node == name


class _Writer:
    def __init__(self, nesting: Nesting) -> None:
        self._nesting = nesting
        self._parameters = dict.fromkeys(nesting.parameters)
        self._steps = 0

    def adding(self, formula: str) -> Nesting:
        known = self._nesting.constraints
        constraints = None if known is None else (*known, formula)
        return self._nesting._replace(parameters=tuple(self._parameters), constraints=constraints)

    def bounds(self, loop: For) -> str:
        """Only for a condition that, once false, stays false."""
        if not isinstance(loop.step, int) or loop.step < 1 or _mentions(loop.init, loop.iterator):
            raise _NotAffine
        name = self.value(loop.iterator)
        text = f"{self.value(loop.init)} <= {name}"
        match loop.condition:
            case Apply("le" | "lt" as op, (loop.iterator, bound)) if not _mentions(bound, name):
                text += f" {_RELATIONS[op]} {self.value(bound)}"
            case int(always) if always:
                pass
            case _:
                raise _NotAffine
        if loop.step == 1:
            return text
        offset = name if loop.init == 0 else f"({name} - {self._factor(loop.init)})"
        return f"{text} and {offset} mod {loop.step} = 0"

    def formula(self, node: Expression) -> str:
        match node:
            case Apply(op, (left, right)) if op in _RELATIONS:
                return f"{self.value(left)} {_RELATIONS[op]} {self.value(right)}"
            case Apply(op, (left, right)) if op in _CONNECTIVES:
                text = f"{self.formula(left)} {_CONNECTIVES[op]} {self.formula(right)}"
                return f"({text})" if _CONNECTIVES[op] == "or" else text
        return f"{self.value(node)} != 0"

    def value(self, node: Expression) -> str:
        # Values that stand in for each other can double the text at each level.
        self._steps += 1
        if self._steps > 5000:
            raise _NotAffine
        match node:
            case int():
                return str(node)
            case str():
                return self._name(node)
            case Apply("add", (left, right)):
                return f"{self.value(left)} + {self._term(right)}"
            case Apply("sub", (left, right)):
                return f"{self.value(left)} - {self._term(right)}"
            case Apply("minus", (operand,)):
                return f"-{self._factor(operand)}"
            case Apply("mul", (int(factor), operand) | (operand, int(factor))):
                return f"{factor}*{self._factor(operand)}"
            case Apply("div" | "fdiv_q" | "pdiv_q", (operand, int(divisor))) if divisor > 0:
                return f"floor({self._factor(operand)}/{divisor})"
            # isl compares a `zdiv_r` only with zero, so its sign does not matter.
            case Apply("pdiv_r" | "zdiv_r", (operand, int(divisor))) if divisor > 0:
                return f"({self._factor(operand)} mod {divisor})"
            case Apply("min" | "max" as op, arguments) if arguments:
                return f"{op}({', '.join(map(self.value, arguments))})"
        raise _NotAffine

    def _name(self, name: str) -> str:
        fixed = dict(self._nesting.fixed)
        if name in fixed:
            return self._factor(fixed[name])
        if name.lower() in KEYWORDS or not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            raise _NotAffine
        if name not in self._nesting.iterators:
            self._parameters[name] = None
        return name

    def _term(self, node: Expression) -> str:
        is_sum = isinstance(node, Apply) and node.op in ("add", "sub")
        return f"({self.value(node)})" if is_sum else self.value(node)

    def _factor(self, node: Expression) -> str:
        is_plain = isinstance(node, str) or (isinstance(node, int) and node >= 0)
        return self.value(node) if is_plain else f"({self.value(node)})"
