"""Runs the first workgroup of a shader, all invocations in step, on unknown data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import prod
from typing import NamedTuple

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Aggregate, Binary, Field, Loop, Node, Swizzle, Symbol, Typed
from polyshade.glsl.proofs.flow.effects import Callees, Effects, loop_effects, may_synchronise
from polyshade.glsl.proofs.flow.storage import has_fixed_length, is_private, is_shared, length_of
from polyshade.glsl.proofs.interpret.machine import Access, Path, State, Value, is_tracked
from polyshade.glsl.proofs.interpret.statements import Statements
from polyshade.glsl.proofs.races import lanes
from polyshade.glsl.proofs.races.lanes import Lanes, Spread
from polyshade.glsl.proofs.races.races import Race, Touch, races
from polyshade.glsl.proofs.races.stores import Stores
from polyshade.glsl.scalars import COMPARISONS, limits, operation
from polyshade.glsl.symbols import Function
from polyshade.glsl.types import SCALARS, Type

_BUDGET = 24_000
_LOOP_SHARE = 4
_TRIPS = 130
_GUESSED_TRIPS = 2


class Guesses(NamedTuple):
    """The values given to integer uniforms. They may steer loops and guards against the problem's size, no more."""

    usual: int
    small: Mapping[str, int]
    in_guards: bool


class Divergence(NamedTuple):
    item: Checked
    node: Aggregate
    reach: Lanes
    assumed: frozenset[str]


def _is_size(operand: Spread) -> bool:
    """Not 0, which is where the first workgroup stands whatever its id is divided by."""
    return isinstance(operand, Lanes) and bool(operand.guesses) and len(operand.each) == 1 and operand.each != [0]


def _is_discrete(type: Type) -> bool:
    return type.family in ("int", "uint", "bool")


def _leaves_a_trace(statement: Node) -> bool:
    """Whether the way taken through it can matter to the statements after it."""
    effects = Effects(statement)
    if effects.branches or effects.calls_user or any(map(may_synchronise, effects.calls)):
        return True
    declared = statement.items if isinstance(statement, Aggregate) and statement.op == "declaration" else ()
    types = [
        *(each.type for each in effects.writes if is_private(each)),
        *(each.type for each in declared if isinstance(each, Typed)),
    ]
    return any(map(is_tracked, types))


class Workgroup(Statements[Spread]):
    def __init__(self, callees: Callees, main: Checked, size: Sequence[int], guesses: Guesses, stores: Stores) -> None:
        super().__init__(callees, _BUDGET)
        self.size, self.count, self.guesses = size, prod(size), guesses
        self.stack = [main]
        self.races: list[Race] = []
        self.divergences: list[Divergence] = []
        self.overruns: dict[Binary, tuple[int, int]] = {}
        """The index and the invocation."""
        self.assumed = lanes.NO_GUESSES
        self.guarded = lanes.NO_GUESSES
        """The uniforms that were compared with an invocation's id."""
        self.cut_a_guessed_loop = False
        self._stores = stores
        self._touches: list[Touch] = []
        self._is_locked = False
        self._is_aside = False
        self._in_test = False
        self._guessed_tests = 0
        self._synchronising = 0
        self._results: dict[object, Spread] = {}
        self._inputs: dict[str, tuple[Spread, ...]] = {}
        self._effects: dict[Loop, Effects] = {}

    def constant(self, value: float, basic: str) -> Spread:
        convert = operation("convert", basic)
        return int(value) if SCALARS[basic].family != "float" else convert(value) if convert else None

    def unknown(self, basic: str, name: str = "") -> Spread:
        return None

    def guess(self, name: str) -> Spread:
        return Lanes([self.guesses.small.get(name, self.guesses.usual)], frozenset((name,)))

    def input(self, name: str, type: Type) -> tuple[Spread, ...]:
        if name not in self._inputs:
            self._inputs[name] = self._input(name, type)
        return self._inputs[name]

    def _input(self, name: str, type: Type) -> tuple[Spread, ...]:
        if name in ("gl_LocalInvocationID", "gl_GlobalInvocationID"):
            ids = zip(*[self.id_of(lane) for lane in range(self.count)], strict=True)
            is_local = name == "gl_LocalInvocationID"
            return tuple(Lanes(list(each)) if any(each) else 0 if is_local else Lanes([0]) for each in ids)
        if name == "gl_LocalInvocationIndex":
            return (Lanes(list(range(self.count))),)
        if name == "gl_WorkGroupID":
            return (Lanes([0]),) * 3
        if name == "gl_WorkGroupSize":
            return tuple(self.size)
        is_builtin = name.startswith("gl_") and name != "gl_NumWorkGroups"
        if is_builtin or not type.is_integer or limits(type.basic)[1] < self.guesses.usual:
            return self.unknowns(type)
        return tuple(self.guess(f"{name}.{letter}" if type.is_vector else name) for letter in "xyzw"[: type.size])

    def id_of(self, lane: int) -> tuple[int, int, int]:
        return lane % self.size[0], lane // self.size[0] % self.size[1], lane // (self.size[0] * self.size[1])

    def apply(self, op: str, basic: str, *operands: Spread) -> Spread:
        if op in ("&&", "||"):
            self.spend(lanes.width(*operands) // 16)
            return lanes.joined(int(op == "||"), *operands)
        compute = operation(op, basic)
        if compute is None or None in operands:
            return None
        if Lanes not in map(type, operands):
            result: Spread = compute(*operands)
            return result
        guesses = lanes.guesses_of(*operands)
        if guesses and basic == "bool":
            return self._guessed_truth(op, operands, guesses)
        key = op, basic, operands
        if key not in self._results:
            self.spend(lanes.width(*operands) // 16)
            each = lanes.mapped(compute, operands)
            self._results[key] = lanes.truth(each) if basic == "bool" else Lanes(each, guesses)
        return self._results[key]

    def _guessed_truth(self, op: str, operands: Sequence[Spread], guesses: frozenset[str]) -> Spread:
        if op not in COMPARISONS:
            return None
        self.spend(lanes.width(*operands) // 16)
        result = lanes.truth(lanes.mapped(COMPARISONS[op], operands))
        if self._in_test:
            self._guessed_tests += 1
            result = None if isinstance(result, Lanes) else result
        else:
            sizes = [_is_size(each) for each in operands]
            position = operands[sizes[0]]
            if not self.guesses.in_guards or op[0] not in "<>" or sum(sizes) != 1 or not isinstance(position, Lanes):
                return None
            is_within = result == int((op[0] == "<") == sizes[1])
            if not is_within and (position.guesses or not guesses <= set(self.guesses.small)):
                return None
            self.guarded |= lanes.guesses_of(operands[sizes[1]]) if not position.guesses else lanes.NO_GUESSES
        if result is not None:
            self.assumed |= guesses
        return result

    def choose(self, basic: str, condition: Spread, a: Spread, b: Spread) -> Spread:
        if not isinstance(condition, Lanes) and (condition is not None or a is None or b is None):
            return None if condition is None else a if condition else b
        self.spend(lanes.width(condition, a, b) // 16)
        each, guesses = lanes.picked(condition, a, b), lanes.guesses_of(a, b)
        return Lanes(each, guesses) if guesses else lanes.truth(each)

    def look_up(self, table: Sequence[int], index: Spread, basic: str) -> Spread:
        each = lanes.mapped(lambda at: table[at] if 0 <= at < len(table) else None, [index])
        return Lanes(each, index.guesses) if isinstance(index, Lanes) else each[0]

    def indexed(self, node: Binary, index: Spread) -> None:
        if index is None or self.assumed or self._is_aside or lanes.guesses_of(index) or not has_fixed_length(node):
            return
        length, count = length_of(node), lanes.width(index, self.reach)
        self.spend(count // 32)
        for lane, (at, runs) in enumerate(
            zip(lanes.by_lane(index, count), lanes.by_lane(self.reach, count), strict=True)
        ):
            if runs == 1 and at is not None and not 0 <= at < length:
                self.overruns.setdefault(node, (at, lane))
                return

    def accessed(self, path: Path[Spread], access: Access, source: Typed | None = None) -> None:
        root = path.root
        shares = isinstance(root, Symbol) and is_shared(root.variable)
        if self._is_aside:
            return
        self._synchronising += access.startswith("atomic") or (shares and self._in_test)
        if not (isinstance(root, Symbol) and shares) or self._is_locked or not lanes.some_surely(self.reach):
            return
        indexes = [index for step, index in path.steps if not isinstance(step, (Field, Swizzle))]
        if None not in indexes and not lanes.guesses_of(*indexes):
            self._is_aside = True
            stored = self._stores.of(source, self.value) if source else None
            self._is_aside = False
            self._touches.append(Touch(root.variable, path, access, self.reach, stored, self.stack[-1], self.assumed))

    def run(self, node: Node | None) -> None:
        assumed = self.assumed
        super().run(node)
        if node and self.assumed != assumed and not _leaves_a_trace(node):
            self.assumed = assumed

    def synchronise(self) -> None:
        """Whatever may be a barrier counts as one."""
        touches, self._touches = self._touches, []
        written = {touch.variable for touch in touches if touch.writes}
        costly = [touch for touch in touches if touch.variable in written][: max(self.budget, 8_000) * 4 // self.count]
        self.races += races(costly, self.count)
        self.budget -= len(costly) * self.count // 4

    def called_builtin(self, node: Aggregate, function: Function) -> None:
        if may_synchronise(function):
            self.synchronise()
        if function.name == "barrier":
            self._is_locked &= self.reach != 1
            reach = self.reach
            if isinstance(reach, Lanes) and 0 in reach.each and 1 in reach.each:
                self.divergences.append(Divergence(self.stack[-1], node, reach, self.assumed))

    def call(self, node: Aggregate, function: Function, arguments: list[Value[Spread]]) -> list[Value[Spread]]:
        item = self.callees.body(function)
        if item is None or item.body is None or item in self.stack:
            self.synchronise()
            self.forget(self.changed_by_call(function))
            self.may_end()
            return [None]
        effects = self.callees.effects(function)
        given = [function.returns, *(each.type for each in function.parameters if each.qualifiers.storage != "in")]
        if effects and not (effects.cooperates or effects.ends or any(map(_is_discrete, given))):
            if not any(_is_discrete(variable.type) for variable in effects.written):
                self.forget(self.changed_by_call(function))
                return [None]
        in_test, self._in_test = self._in_test, False
        self.stack.append(item)
        results = self.inline(item.body, arguments)
        self.stack.pop()
        self._in_test = in_test
        return results

    def loop(self, node: Loop) -> None:
        if node not in self._effects:
            self._effects[node] = loop_effects(node)
        effects, entry = self._effects[node], self.reach
        outer, self.breaks = self.breaks, []
        jumps, guessed, synchronising = len(self.returns) + len(self.endings), False, self._synchronising
        limit = _TRIPS if self._matters(node, effects) else 0
        # One loop may take only a share of the budget, so that the code after it is seen too.
        reserve = self.budget - self.budget // _LOOP_SHARE
        for trip in range(limit + 1):
            before, tests = self.state(), self._guessed_tests
            goes_on = 1 if node.type == "do-while" and not trip else self._test(node)
            guessed |= tests != self._guessed_tests
            inside = self.both(self.reach, goes_on)
            is_cut = trip == limit or (trip >= _GUESSED_TRIPS and (guessed or self.budget < reserve))
            # That a loop might not run at all for small uniforms proves nothing.
            if (inside != 0 and (is_cut or not lanes.some_surely(inside))) or (inside == 0 and guessed and not trip):
                self.cut_a_guessed_loop |= guessed and trip > 0
                self.reach, self.values = before
                self._rest(node, effects)
                if self._synchronising != synchronising and not is_cut:
                    # It may be waiting for a lock or a flag.
                    self.synchronise()
                    self._is_locked = True
                break
            if goes_on != 1:
                self.breaks.append(State(self.both(self.reach, self.negation(goes_on)), dict(self.values)))
            self.reach = inside
            if inside == 0:
                break
            self.trip(node)
            if self.reach == 0:
                break
        self.join(self.breaks)
        self.breaks = outer
        if guessed:
            self.forget(self.changed_by(effects))
        if jumps == len(self.returns) + len(self.endings):
            self.reach = entry

    def _matters(self, node: Loop, effects: Effects) -> bool:
        """Whether running the loop trip by trip can tell anything."""
        called = [self.callees.effects(function) for function in effects.calls if not function.is_builtin]
        if effects.cooperates or "return" in effects.branches or any(not each or each.cooperates for each in called):
            return True
        own = node.index.variable if node.index else None
        return any(each.type.is_integer and each is not own for each in self.changed_by(effects))

    def _test(self, node: Loop) -> Spread:
        self._in_test = True
        goes_on = self.condition(node)
        self._in_test = False
        return goes_on

    def _rest(self, node: Loop, effects: Effects) -> None:
        """Stands for any number of further trips."""
        inside, changed, jumps = self.reach, self.changed_by(effects), len(self.returns) + len(self.endings)
        self.forget(changed)
        self.reach = self.both(inside, None)
        self._test(node)
        self.trip(node)
        self.forget(changed)
        self.reach = inside if jumps == len(self.returns) + len(self.endings) else self.both(inside, None)
