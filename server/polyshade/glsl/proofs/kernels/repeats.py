"""Records loops: trip by trip where a constant halves, doubles or shifts, and else one trip that stands for all."""

from __future__ import annotations

from polyshade.glsl.nodes import Binary, Loop, Node
from polyshade.glsl.proofs.flow.effects import Effects, loop_effects
from polyshade.glsl.proofs.interpret.machine import OutOfBudget, State, as_term
from polyshade.glsl.proofs.kernels.memory import Memory
from polyshade.glsl.proofs.kernels.symbols import scalar_of
from polyshade.glsl.proofs.kernels.trace import Repeat, Site, Source, unknowns_in
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.algebra import Scalar
from polyshade.glsl.proofs.terms.terms import Expr
from polyshade.glsl.symbols import Variable
from polyshade.glsl.traversal import walk
from polyshade.glsl.types import INT

_UNROLLED_TRIPS = 33
_UNROLLED_IN_ALL = 600
_DEEPEST = 24
_SCALING = frozenset({"*", "/", "<<", ">>", "*=", "/=", "<<=", ">>="})
_SHIFTS = frozenset({"<<", ">>", "<<=", ">>="})

_WAY_OUT = Variable("", INT, "local")
"""How an invocation left a loop."""
_PASSED, _RETURNED, _ENDED = range(3)


class Repeats(Memory):
    _unrolled = 0

    def loop(self, node: Loop) -> None:
        if self.reach == 0:
            return
        effects, outer = loop_effects(node), self.breaks
        entry, jumps = self.reach, len(self.returns) + len(self.endings)
        self.breaks = []
        if self._is_irregular(node, effects):
            self._unroll(node)
        if self.reach != 0:
            self._repeat(node, effects)
        self.join(self.breaks)
        self.breaks = outer
        if jumps == len(self.returns) + len(self.endings):
            self.reach = entry

    def _is_irregular(self, node: Loop, effects: Effects) -> bool:
        """Whether it scales a known number or shifts by one, which no affine term follows."""
        known = {
            variable
            for variable in effects.writes
            if variable.type.is_integer and all(isinstance(part, int) for part in self.values.get(variable, (None,)))
        }
        steering = Effects(node.condition).reads
        called = [self.callees.effects(function) for function in effects.calls if not function.is_builtin]
        cooperates = effects.cooperates or any(each and each.cooperates for each in called)
        for variable in known if cooperates else known & steering:
            if any(_scales(update, variable) for update in effects.writes[variable]):
                return True
        shifts = [part.right for part in walk(node.body) if isinstance(part, Binary) and part.op in _SHIFTS]
        return cooperates and not known.isdisjoint(Effects(*shifts).reads)

    def _unroll(self, node: Loop) -> None:
        """Runs the trips that are sure to begin."""
        for _ in range(_UNROLLED_TRIPS):
            before, recorded, breaks = self.state(), len(self.events), len(self.breaks)
            goes_on = 1 if node.type == "do-while" else self.condition(node)
            if not isinstance(goes_on, int) or (goes_on and self._unrolled >= _UNROLLED_IN_ALL):
                self.reach, self.values = before
                del self.events[recorded:]
                return
            self._unrolled += 1
            self.go_on_if(goes_on)
            if goes_on:
                self.trip(node)
            has_no_bound = node.type == "do-while" or node.condition is None or node.condition.value
            if self.reach == 0 or (has_no_bound and len(self.breaks) > breaks):
                return

    def _repeat(self, node: Loop, effects: Effects) -> None:
        changed, entry = self.changed_by(effects), State(self.reach, self.values)
        if "return" in effects.branches and self.result in self.values:
            changed.append(self.result)
        loop = Repeat(Site(self.stack[-1], node), self.current, self.reach)
        if loop.depth > _DEEPEST:
            raise OutOfBudget
        outer = self.context, self.current, self.events, self.breaks, self.returns, self.endings
        self.context, self.current, self.events = self.known, loop, loop.body
        self.reach, self.values = 1, dict(entry.values)
        self.breaks, self.returns, self.endings = [], [], []
        carried = {
            variable: [
                self.new(basic, Source("carried", loop, 0, detail=basic)) for basic in self.layout(variable.type)
            ]
            for variable in changed
        }
        for variable, unknowns in carried.items():
            self.values[variable] = tuple(map(scalar_of, unknowns, self.layout(variable.type)))
        first = dict(self.values)
        if node.type != "do-while":
            self.go_on_if(self.condition(node))
        tests = len(self.breaks)
        self.trip(node)
        loop.goes_on, loop.has_jump = self.reach, bool(self.breaks[tests:] or self.returns or self.endings)
        for variable, unknowns in carried.items():
            following = self.values.get(variable, first[variable])
            for unknown, *operands in zip(unknowns, entry.values[variable], following, strict=True):
                self.trace.sources[unknown] = self.trace.sources[unknown]._replace(operands=tuple(operands))
                loop.carried.append(unknown)
        ways = {_PASSED: self.breaks, _RETURNED: self.returns, _ENDED: [State(each, first) for each in self.endings]}
        self.reach = 0
        self.join([State(each.reach, {**each.values, _WAY_OUT: (way,)}) for way in ways for each in ways[way]])
        last = self.values if self.reach != 0 else {**first, _WAY_OUT: (_ENDED,)}
        self.context, self.current, self.events, self.breaks, self.returns, self.endings = outer
        self.events.append(loop)
        self.reach, self.values = entry
        for variable in changed:
            parts = zip(self.layout(variable.type), last.get(variable, first[variable]), strict=True)
            self.values[variable] = tuple([self._left(loop, basic, part) for basic, part in parts])
        self._leave(as_term(self._left(loop, "int", last[_WAY_OUT][0])), bool(ways[_RETURNED]), bool(ways[_ENDED]))

    def _left(self, loop: Repeat, basic: str, value: Scalar) -> Scalar:
        if not any(loop.holds(self.trace.source(each).loop) for each in unknowns_in([value])):
            return value
        span = (value.low, value.high) if isinstance(value, terms.Term) else None
        loop.left.append(self.new(basic, Source("left", self.current, 0, (value, loop.goes_on), loop), span))
        return scalar_of(loop.left[-1], basic)

    def _leave(self, way: Expr, may_return: bool, may_end: bool) -> None:
        if may_return:
            self.returns.append(State(terms.both(self.reach, terms.equal(way, _RETURNED)), dict(self.values)))
        if may_end or way == _ENDED:
            self.endings.append(terms.both(self.reach, terms.equal(way, _ENDED)))
        self.reach = terms.both(self.reach, terms.equal(way, _PASSED))


def _scales(update: Node, variable: Variable) -> bool:
    if not isinstance(update, Binary) or update.op != "=":
        return isinstance(update, Binary) and update.op in _SCALING
    return any(
        isinstance(part, Binary) and part.op in _SCALING and variable in Effects(part).reads
        for part in walk(update.right)
    )
