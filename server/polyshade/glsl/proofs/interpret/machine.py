"""The state of a walk through a function, over scalars of some kind `S`: terms, or a value for each invocation."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Generic, Literal, NamedTuple, TypeVar

from polyshade.glsl.nodes import Aggregate, Binary, Loop, Typed
from polyshade.glsl.proofs.flow.effects import Callees, Effects
from polyshade.glsl.symbols import Function, Variable
from polyshade.glsl.types import Type

S = TypeVar("S")
T = TypeVar("T")
Value = tuple[S, ...] | None
"""The components of a scalar or vector, if anything is known of them."""
Access = Literal["read", "write", "atomic read", "atomic"]


class OutOfBudget(Exception):
    pass


class State(NamedTuple, Generic[S]):
    reach: S
    """Whether execution gets here."""
    values: dict[Variable, tuple[S, ...]]
    """The components of variables. One that is absent is not known."""


class Path(NamedTuple, Generic[S]):
    """An expression, and the members, swizzles and indexes (with their values) that select a part of it."""

    root: Typed
    steps: list[tuple[Typed, S | None]]
    temporary: Value[S]
    """The value of a root that is no variable."""


def is_tracked(type: Type) -> bool:
    """Scalars, and vectors of integers or booleans."""
    return type.is_scalar or (type.is_vector and type.family != "float")


class Machine(ABC, Generic[S]):
    """What a kind of walk must say, and how states split and join."""

    walks_dead_code = False

    def __init__(self, callees: Callees, budget: int) -> None:
        self.callees = callees
        self.budget = budget
        self.reach = self.constant(1, "bool")
        self.values: dict[Variable, tuple[S, ...]] = {}

    @abstractmethod
    def constant(self, value: float, basic: str) -> S: ...

    @abstractmethod
    def unknown(self, basic: str, name: str = "") -> S: ...

    @abstractmethod
    def input(self, name: str, type: Type) -> tuple[S, ...]:
        """Something that does not change while the shader runs."""

    @abstractmethod
    def apply(self, op: str, basic: str, *operands: S) -> S:
        """An operation of `arithmetic`, with the type of its result."""

    @abstractmethod
    def choose(self, basic: str, condition: S, a: S, b: S) -> S: ...

    @abstractmethod
    def look_up(self, table: Sequence[int], index: S, basic: str) -> S: ...

    @abstractmethod
    def loop(self, node: Loop) -> None:
        """Called after its `init` has run."""

    @abstractmethod
    def call(self, node: Aggregate, function: Function, arguments: list[Value[S]]) -> list[Value[S]]:
        """Calls the user's function. Gives its result and then what its parameters end as, as far as known."""

    @abstractmethod
    def called_builtin(self, node: Aggregate, function: Function) -> None: ...

    @abstractmethod
    def may_end(self) -> None:
        """The invocation may or may not end here."""

    def indexed(self, node: Binary, index: S) -> None:
        return

    def accessed(self, path: Path[S], access: Access, source: Typed | None = None) -> None:
        """Memory was touched. `source` is the expression that a plain assignment stores."""
        return

    def spend(self, amount: int = 1) -> None:
        self.budget -= amount
        if self.budget < 0:
            raise OutOfBudget

    def unknowns(self, type: Type, name: str = "") -> tuple[S, ...]:
        if type.size == 1:
            return (self.unknown(type.basic, name),)
        return tuple([self.unknown(type.basic, name and f"{name}.{letter}") for letter in "xyzw"[: type.size]])

    def both(self, a: S, b: S) -> S:
        return self.apply("&&", "bool", a, b)

    def either(self, a: S, b: S) -> S:
        return self.apply("||", "bool", a, b)

    def negation(self, a: S) -> S:
        return self.apply("!", "bool", a)

    def state(self) -> State[S]:
        return State(self.reach, dict(self.values))

    def changed_by(self, effects: Effects) -> list[Variable]:
        """The variables with a value now that code with these effects may change, through its calls too."""
        changed = set(effects.writes)
        for function in effects.calls:
            if not function.is_builtin:
                changed.update(self.changed_by_call(function))
        return [variable for variable in self.values if variable in changed]

    def changed_by_call(self, function: Function) -> list[Variable]:
        effects = self.callees.effects(function)
        return [each for each in self.values if (each in effects.written if effects else each.kind == "global")]

    def forget(self, variables: Sequence[Variable]) -> None:
        for variable in variables:
            self.values[variable] = self.unknowns(variable.type, variable.name)

    def fork(self, condition: S, if_true: Callable[[], T], if_false: Callable[[], T]) -> tuple[T | None, T | None]:
        before, values = self.reach, self.values
        entries = self.both(before, condition), self.both(before, self.negation(condition))
        results, ends = [], []
        for entry, run, own in zip(entries, (if_true, if_false), (dict(values), values), strict=True):
            self.reach, self.values = entry, own
            results.append(run() if entry != 0 or self.walks_dead_code else None)
            ends.append(State(self.reach, self.values))
        self.values = self._merged(condition, *ends)
        is_whole = ends[0].reach is entries[0] and ends[1].reach is entries[1]
        self.reach = before if is_whole else self.either(ends[0].reach, ends[1].reach)
        return results[0], results[1]

    def join(self, states: Sequence[State[S]]) -> None:
        """Goes on from here or from any of these states."""
        for state in states:
            self.values = self._merged(state.reach, state, State(self.reach, self.values))
            self.reach = self.either(state.reach, self.reach)

    def _merged(self, condition: S, a: State[S], b: State[S]) -> dict[Variable, tuple[S, ...]]:
        if a.reach == 0 or b.reach == 0:
            return b.values if a.reach == 0 else a.values
        self.spend(len(a.values) // 16)
        merged = {}
        for variable, value in a.values.items():
            other = b.values.get(variable)
            if other is not None:
                merged[variable] = value if value is other else self.chosen(variable.type, condition, value, other)
        return merged

    def chosen(self, type: Type, condition: S, a: tuple[S, ...], b: tuple[S, ...]) -> tuple[S, ...]:
        return tuple([x if x is y else self.choose(type.basic, condition, x, y) for x, y in zip(a, b, strict=True)])
