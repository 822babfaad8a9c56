"""Which variables have been written where they are read: on every path, on some, or on none."""

from bisect import bisect_left
from collections.abc import Callable, Iterable

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Aggregate, Binary, Branch, Loop, Node, Selection, Switch, Symbol
from polyshade.glsl.proofs.flow.evaluation import Evaluation
from polyshade.glsl.proofs.flow.paths import Decision
from polyshade.glsl.proofs.flow.storage import root_of
from polyshade.glsl.symbols import Function, Variable
from polyshade.glsl.traversal import walk
from polyshade.glsl.trees import matching
from polyshade.glsl.types import ERROR
from polyshade.source.records import NamedTuple

Variables = frozenset[Variable]


class Written(NamedTuple):
    """Writing a part counts as writing the whole."""

    on_some: Variables = frozenset()
    on_all: Variables = frozenset()
    spoiled: Variables = frozenset()
    """Every path has read them unwritten, so a write such as that of `sum += x` does not mend them."""


def unset_variables(item: Checked) -> set[Variable]:
    """The locals without an initializer, and the `out` parameters."""
    assert item.body
    found = [one for one in item.body.function.parameters if one.qualifiers.storage == "out"]
    statements = matching(item.body.node.items[-1].children, _without_initializer) if item.body.locals else []
    found += [one for statement in statements for one in _without_initializer(statement)]
    return {one for one in found if not one.type.contains_opaque and one.type.basic != "generic"}


def _without_initializer(statement: Node) -> list[Variable]:
    found, pending = [], [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, Aggregate) and node.op == "declaration":
            found += [one.variable for one in node.items if isinstance(one, Symbol)]
        elif isinstance(node, (Loop, Selection, Switch)) or (isinstance(node, Aggregate) and node.op == "sequence"):
            pending += [child for child in node.children if not isinstance(child, Binary)]
    return found


class FirstWrites(Evaluation[Written, None]):
    def __init__(self, item: Checked, tracked: set[Variable]) -> None:
        super().__init__(Written(), None)
        self.tracked = tracked
        self._uses = sorted([start for start, _, used in item.references if used in tracked])
        self._unwritten: dict[Symbol, bool] = {}

    @property
    def unwritten_reads(self) -> list[Symbol]:
        """Those before which no path writes."""
        return [read for read, is_unwritten in self._unwritten.items() if is_unwritten]

    def join(self, a: Written, b: Written) -> Written:
        return Written(a.on_some | b.on_some, a.on_all & b.on_all, a.spoiled & b.spoiled)

    def shortcut(self, node: Node) -> tuple[None] | None:
        following = bisect_left(self._uses, node.start)
        return (None,) if following == len(self._uses) or self._uses[following] >= node.end else None

    def is_read(self, parameter: Variable) -> bool:
        """An `inout` parameter does not count, for many functions only write theirs."""
        qualifiers = parameter.qualifiers
        by_value = qualifiers.storage == "in" and "spirv_by_reference" not in qualifiers.words
        return by_value and parameter.type is not ERROR

    def is_written(self, parameter: Variable) -> bool:
        return not self.is_read(parameter)

    def read(self, symbol: Symbol, state: Written) -> None:
        if symbol.variable in self.tracked:
            is_unwritten = symbol.variable not in state.on_some
            self._unwritten[symbol] = is_unwritten and self._unwritten.get(symbol, True)
            if is_unwritten:
                self.state = state._replace(spoiled=state.spoiled | {symbol.variable})

    def write(self, target: Node, value: None, state: Written) -> Written:
        variable = root_of(target)
        return self.with_written([variable], state) if variable else state

    def with_written(self, variables: Iterable[Variable], state: Written) -> Written:
        new = self.tracked.intersection(variables) - state.spoiled - state.on_all
        self.spend(len(state.on_some) // 16 if new else 0)
        return Written(state.on_some | new, state.on_all | new, state.spoiled) if new else state


class PartialWrites(FirstWrites):
    """Also finds what only some paths have written, unless the read is under a test that tells those paths apart."""

    def __init__(self, item: Checked, tracked: set[Variable], written_by: Callable[[Function], Variables]) -> None:
        super().__init__(item, tracked)
        self.partial_reads: dict[Variable, Symbol] = {}
        self.skipped_at: dict[Variable, Node] = {}
        """A condition under which it is not written."""
        self._written_by = written_by
        self._witnesses: dict[Variable, set[Variable]] = {}
        """The variables that can show whether it was written: those tested on the way, or written with it."""

    def shortcut(self, node: Node) -> None:
        return None

    def heeds(self, condition: Node, value: None) -> bool:
        return True

    def call(self, node: Aggregate, arguments: list[None]) -> None:
        if node.function and not node.function.is_builtin and self.state is not None:
            self.state = self.with_written(self._written_by(node.function), self.state)

    def leave(self, jump: Branch, value: None) -> None:
        for variable in self.tracked.difference(self.state.on_all if self.state else ()):
            if variable.kind in ("global", "builtin"):
                self.skipped_at.setdefault(variable, jump)

    def rejoin(self, decision: Decision[None], since: int) -> None:
        assert self.state is not None
        self.spend((len(self.writes) - since) // 8)
        written = {variable for target in self.writes[since:] if (variable := root_of(target))}
        for variable in written & (self.state.on_some - self.state.on_all):
            self.skipped_at.setdefault(variable, decision.condition)
            self._witnesses.setdefault(variable, set()).update(written - {variable}, _read_in(decision.condition))

    def read(self, symbol: Symbol, state: Written) -> None:
        variable = symbol.variable
        if variable in state.on_some and variable not in state.on_all:
            witnesses = self._witnesses.get(variable, set())
            if all(witnesses.isdisjoint(_read_in(decision.condition)) for decision in self.decisions):
                self.partial_reads.setdefault(variable, symbol)


def _read_in(node: Node) -> set[Variable]:
    return {one.variable for one in walk(node) if isinstance(one, Symbol)}
