"""The state of a run with terms for values, the operations on them, and how states split and join."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TypeVar

from polyshade.glsl.nodes import Aggregate, Binary, Invalid, Loop, Typed, Unary
from polyshade.glsl.proofs.flow.effects import Callees, Effects
from polyshade.glsl.proofs.terms import algebra, terms
from polyshade.glsl.proofs.terms.algebra import Scalar
from polyshade.glsl.proofs.terms.ranges import Known, assuming
from polyshade.glsl.proofs.terms.terms import Expr, Pool, Term, Undefined
from polyshade.glsl.scalars import operation
from polyshade.glsl.symbols import Function, Variable
from polyshade.glsl.types import SCALARS, Type
from polyshade.source.records import NamedTuple

T = TypeVar("T")
Row = tuple[Scalar, ...]
Value = Row | None
"""The scalars of a value, if anything is known of them."""
Values = dict[Variable, Row]


class OutOfBudget(Exception):
    pass


class State(NamedTuple):
    reach: Expr
    """Whether execution gets here."""
    values: Values
    """A variable that is absent is not known."""


class Path(NamedTuple):
    """An expression, and the members, swizzles and indexes (with their values) that select a part of it."""

    root: Typed
    steps: list[tuple[Typed, Expr | None]]
    temporary: Value
    """The value of a root that is no variable, or that is a reference which the steps follow."""

    @property
    def node(self) -> Typed:
        return self.steps[-1][0] if self.steps else self.root

    @property
    def is_through_reference(self) -> bool:
        return bool(self.steps) and self.root.type.basic == "reference" and not self.root.type.element


class Fork(NamedTuple):
    condition: Expr
    before: Expr
    entries: tuple[Expr, Expr]
    values: Values


def as_term(scalar: Scalar) -> Expr:
    assert isinstance(scalar, (int, Term))
    return scalar


def is_integral(basic: str) -> bool:
    """Whether terms stand for its values."""
    return basic in SCALARS and SCALARS[basic].family != "float"


class Machine(ABC):
    """In a loop `reach` starts anew at each trip, and `context` holds what is known from outside."""

    walks_dead_code = False

    def __init__(self, callees: Callees, budget: int) -> None:
        self.callees = callees
        self.budget = budget
        self.pool = Pool()
        self.reach: Expr = 1
        self.values: Values = {}
        self.context = Known()
        self._known: tuple[Expr, Known, Known] = (1, self.context, self.context)

    # What a kind of run must say.

    @abstractmethod
    def layout(self, type: Type) -> tuple[str, ...]:
        """The basic types of the scalars that it keeps of such a value; none if it does not follow the type."""

    @abstractmethod
    def unknown(self, basic: str, name: str = "") -> Scalar: ...

    @abstractmethod
    def input(self, name: str, type: Type) -> Row:
        """Something that does not change while the shader runs."""

    @abstractmethod
    def read(self, path: Path) -> Value:
        """From something that is not the invocation's own."""

    @abstractmethod
    def indexed(self, node: Binary, index: Expr) -> None: ...

    @abstractmethod
    def loop(self, node: Loop) -> None:
        """Called after its `init` has run."""

    @abstractmethod
    def call(self, node: Aggregate, function: Function, arguments: list[Value]) -> list[Value]:
        """Calls the user's function. Gives its result and then what its parameters end as, as far as known."""

    @abstractmethod
    def builtin(self, node: Aggregate, function: Function, arguments: list[Value], memory: Path | None) -> list[Value]:
        """The same for a built-in that terms cannot express. `memory` is what it works on in place."""

    # What it may say.

    def write(self, path: Path, value: Value) -> None:
        return

    def unchecked(self, node: Invalid) -> None:
        """Text with an error or an unknown name runs."""
        return

    def fixed_length(self, node: Unary) -> int | None:
        """Of `.length()`, where the checker does not know it."""
        return None

    def uncomputed(self, op: str, basic: str, operands: Row) -> Scalar:
        """The result of an operation that terms cannot express."""
        return self.unknown(basic)

    def opaque(self, operation: object, type: Type, operands: Sequence[Value]) -> Value:
        """A value of which only this is known: the same operation on the same operands gives it again."""
        return None

    def undefined(self, type: Type, name: str) -> Row:
        """What a variable holds before it is given a value."""
        return self.unknowns(type, name)

    # Scalars.

    def spend(self, amount: int = 1) -> None:
        self.budget -= amount + self.pool.take_work()
        if self.budget < 0:
            raise OutOfBudget

    @property
    def known(self) -> Known:
        reach, context, known = self._known
        if reach is not self.reach or context is not self.context:
            known = assuming(self.reach, self.context)
            self._known = self.reach, self.context, known
        return known

    def constant(self, value: float, basic: str) -> Scalar:
        return int(value) if is_integral(basic) else float(value)

    def unknowns(self, type: Type, name: str = "") -> Row:
        layout = self.layout(type)
        names = [f"{name}.{letter}" for letter in "xyzw"] if name and type.is_vector else [name] * len(layout)
        return tuple(map(self.unknown, layout, names))

    def apply(self, op: str, basic: str, *operands: Scalar) -> Scalar:
        """An operation of `scalars`, with the type of its result."""
        result: Scalar = None
        integers = [each for each in operands if isinstance(each, (int, Term))]
        if all(isinstance(each, (int, float)) for each in operands):
            compute = operation(op, basic)
            result = compute(*operands) if compute else None
        elif len(integers) == len(operands) and is_integral(basic):
            try:
                if basic == "bool":
                    result = algebra.logical(op, integers, self.known)
                else:
                    result = algebra.integral(op, basic, integers, self.known)
            except Undefined:
                pass
        return self.uncomputed(op, basic, operands) if result is None else result

    def choose(self, basic: str, condition: Expr, a: Scalar, b: Scalar) -> Scalar:
        if isinstance(condition, int) or a == b:
            return a if condition else b
        if not is_integral(basic):
            return self.uncomputed("select", basic, (condition, a, b))
        return (terms.choice if basic == "bool" else terms.select)(condition, as_term(a), as_term(b))

    def chosen(self, type: Type, condition: Expr, a: Row, b: Row) -> Row:
        parts = zip(self.layout(type), a, b, strict=True)
        return tuple([x if x is y else self.choose(basic, condition, x, y) for basic, x, y in parts])

    # States.

    def state(self) -> State:
        return State(self.reach, dict(self.values))

    def changed_by(self, effects: Effects) -> list[Variable]:
        """The variables with a value now that code with these effects may change, through its calls too."""
        changed = set(effects.writes)
        changed.update(self.changed_by_call(None) if effects.is_unchecked else ())
        for function in effects.calls:
            if not function.is_builtin:
                changed.update(self.changed_by_call(function))
        return [variable for variable in self.values if variable in changed]

    def changed_by_call(self, function: Function | None) -> list[Variable]:
        effects = function and self.callees.effects(function)
        if effects:
            return [each for each in self.values if each in effects.written]
        return [each for each in self.values if each.kind == "global" and not each.qualifiers.storage]

    def forget(self, variables: Sequence[Variable]) -> None:
        for variable in variables:
            self.values[variable] = self.unknowns(variable.type, variable.name)

    @property
    def is_live(self) -> bool:
        return self.reach != 0 or self.walks_dead_code

    def split(self, condition: Expr) -> Fork:
        """Goes on where the condition holds. `turn` and `rejoin` must follow."""
        entries = terms.both(self.reach, condition), terms.both(self.reach, terms.negation(condition))
        fork = Fork(condition, self.reach, entries, self.values)
        self.reach, self.values = entries[0], dict(self.values)
        return fork

    def turn(self, fork: Fork) -> State:
        """Goes on where the condition fails, and gives the end of the other side."""
        end = State(self.reach, self.values)
        self.reach, self.values = fork.entries[1], fork.values
        return end

    def rejoin(self, fork: Fork, first: State) -> None:
        is_whole = first.reach is fork.entries[0] and self.reach is fork.entries[1]
        self.values = self._merged(fork.condition, first, State(self.reach, self.values))
        self.reach = fork.before if is_whole else terms.either(first.reach, self.reach)

    def fork(self, condition: Expr, if_true: Callable[[], T], if_false: Callable[[], T]) -> tuple[T | None, T | None]:
        fork = self.split(condition)
        a = if_true() if self.is_live else None
        first = self.turn(fork)
        b = if_false() if self.is_live else None
        self.rejoin(fork, first)
        return a, b

    def join(self, states: Sequence[State]) -> None:
        """Goes on from here or from any of these states."""
        for state in states:
            self.values = self._merged(state.reach, state, State(self.reach, self.values))
            self.reach = terms.either(state.reach, self.reach)

    def _merged(self, condition: Expr, a: State, b: State) -> Values:
        if a.reach == 0 or b.reach == 0:
            return b.values if a.reach == 0 else a.values
        self.spend(len(a.values) // 16)
        merged = {}
        for variable, value in a.values.items():
            other = b.values.get(variable)
            if other is not None:
                merged[variable] = value if value is other else self.chosen(variable.type, condition, value, other)
        return merged
