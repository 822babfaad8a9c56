"""Evaluates expressions on a `Machine`."""

from __future__ import annotations

from functools import reduce

from polyshade.glsl.nodes import (
    ASSIGNMENTS,
    STEPS,
    Aggregate,
    Binary,
    Field,
    Node,
    Selection,
    Swizzle,
    Symbol,
    Typed,
    Unary,
)
from polyshade.glsl.proofs.flow.effects import ENDING_CALLS, outputs
from polyshade.glsl.proofs.flow.storage import is_input, is_private
from polyshade.glsl.proofs.interpret.machine import Machine, Path, S, Value, is_tracked
from polyshade.glsl.symbols import Function, Variable
from polyshade.glsl.types import Type

_COMPONENTWISE = {
    "min": "min", "max": "max", "abs": "abs", "floor": "floor", "ceil": "ceil", "not": "!", "lessThan": "<",
    "lessThanEqual": "<=", "greaterThan": ">", "greaterThanEqual": ">=", "equal": "==", "notEqual": "!=",
}  # fmt: skip


class Expressions(Machine[S]):
    def scalar(self, node: Typed) -> S:
        value = self.value(node)
        return value[0] if value else self.unknown(node.type.basic if node.type.is_scalar else "int")

    def value(self, node: Node) -> Value[S]:
        self.spend()
        if not isinstance(node, Typed):
            return None
        if node.value is not None:
            basic = node.type.basic
            return tuple([self.constant(number, basic) for number in node.value]) if is_tracked(node.type) else None
        if isinstance(node, (Symbol, Field, Swizzle)) or (isinstance(node, Binary) and node.op == "index"):
            return self._load(self._path(node))
        if isinstance(node, Binary):
            return self._binary(node)
        if isinstance(node, Unary):
            return self._unary(node)
        if isinstance(node, Selection):
            return self._ternary(node)
        if isinstance(node, Aggregate) and node.op == "call" and node.function:
            return self._call(node, node.function)
        parts = [self.value(child) for child in node.children]
        return self._constructed(node, parts) if isinstance(node, Aggregate) and node.op == "construct" else None

    def _path(self, node: Typed) -> Path[S]:
        if node.value is None:
            if isinstance(node, (Field, Swizzle)):
                path = self._path(node.operand)
                path.steps.append((node, None))
                return path
            if isinstance(node, Binary) and node.op == "index":
                path = self._path(node.left)
                index = self.scalar(node.right)
                if node.right.value is None:
                    self.indexed(node, index)
                path.steps.append((node, index))
                return path
        return Path(node, [], None if isinstance(node, Symbol) and node.value is None else self.value(node))

    def _load(self, path: Path[S]) -> Value[S]:
        root, steps, value = path
        if isinstance(root, Symbol) and root.value is None:
            variable = root.variable
            value = self.values.get(variable)
            if value is None and is_private(variable):
                if is_tracked(root.type):
                    value = self.values[variable] = self.unknowns(root.type, variable.name)
            elif value is None and is_input(variable):
                return self._load_input(variable, path)
            elif value is None:
                self.accessed(path, "read")
        elif root.value and root.type.element and root.type.element.is_integer and not root.type.element.is_matrix:
            index, size, table = steps[0][1], root.type.size, [int(number) for number in root.value]
            if index is not None:
                value = tuple([self.look_up(table[at::size], index, root.type.basic) for at in range(size)])
                steps = steps[1:]
        return self._selected(value, steps)

    def _load_input(self, variable: Variable, path: Path[S]) -> Value[S]:
        name, type, steps = variable.name, path.root.type, path.steps
        while steps and not type.family:
            (step, index), steps = steps[0], steps[1:]
            if type.basic == "reference" or not (isinstance(step, Field) or isinstance(index, int)):
                return None
            name += f".{step.member.name}" if isinstance(step, Field) else f"[{index}]"
            type = step.type
        return self._selected(self.input(name, type), steps) if is_tracked(type) and type.family != "float" else None

    def _selected(self, value: Value[S], steps: list[tuple[Typed, S | None]]) -> Value[S]:
        for step, index in steps:
            if value and isinstance(step, Swizzle):
                value = tuple([value[component] for component in step.components])
            elif value and isinstance(index, int) and 0 <= index < len(value):
                value = (value[index],)
            else:
                return None
        return value

    def _store(self, path: Path[S], value: Value[S], source: Typed | None = None) -> None:
        root, steps, _ = path
        if not isinstance(root, Symbol):
            return
        variable = root.variable
        if not is_private(variable):
            self.accessed(path, "write", source)
        elif is_tracked(root.type):
            step = steps[0][0] if len(steps) == 1 else None
            if isinstance(step, Swizzle):
                whole = list(self.values.get(variable) or self.unknowns(root.type))
                for component, part in zip(step.components, value or self.unknowns(step.type), strict=False):
                    whole[component] = part
                self.assign(variable, tuple(whole))
            else:
                self.assign(variable, None if steps else value)

    def assign(self, variable: Variable, value: Value[S]) -> None:
        if is_tracked(variable.type):
            is_whole = value and len(value) == variable.type.size
            self.values[variable] = value if value and is_whole else self.unknowns(variable.type, variable.name)

    def _componentwise(self, op: str, type: Type, *operands: tuple[Type, Value[S]]) -> Value[S]:
        if not is_tracked(type):
            return None
        columns = []
        for own_type, value in operands:
            if not value and (own_type.family == "float" or not is_tracked(own_type)):
                return None
            value = value or self.unknowns(own_type)
            columns.append(value * type.size if len(value) == 1 else value)
        return tuple([self.apply(op, type.basic, *row) for row in zip(*columns, strict=False)])

    def _binary(self, node: Binary) -> Value[S]:
        op, left, right = node.op, node.left, node.right
        if op in ASSIGNMENTS:
            path = self._path(left)
            old = None if op == "=" else self._load(path)
            new = self.value(right)
            if op != "=":
                new = self._componentwise(op[:-1], left.type, (left.type, old), (right.type, new))
            self._store(path, new, right if op == "=" else None)
            return new
        if op in ("&&", "||"):
            first = self.scalar(left)
            goes_on = first if op == "&&" else self.negation(first)
            second, _ = self.fork(goes_on, lambda: self.value(right), lambda: None)
            return (self.apply(op, "bool", first, second[0] if second else self.unknown("bool")),)
        a, b = self.value(left), self.value(right)
        if op == ",":
            return b
        if op in ("==", "!=") and not left.type.is_scalar:
            if not (a and b):
                return None
            same = reduce(self.both, [self.apply("==", "bool", x, y) for x, y in zip(a, b, strict=False)])
            return (same if op == "==" else self.negation(same),)
        return self._componentwise(op, node.type, (left.type, a), (right.type, b))

    def _unary(self, node: Unary) -> Value[S]:
        op, operand, type = node.op, node.operand, node.type
        if op in STEPS:
            path = self._path(operand)
            old = self._load(path)
            one = (self.constant(1, type.basic),) if is_tracked(type) else None
            new = self._componentwise(op[-1], type, (type, old), (type, one))
            self._store(path, new)
            return old if op.startswith("post") else new
        if op == "length":
            name = _name_of(operand)
            return self.input(f"{name}.length()", type) if name else None
        value = self.value(operand)
        return value if op == "+" else self._componentwise("negate" if op == "-" else op, type, (operand.type, value))

    def _ternary(self, node: Selection) -> Value[S]:
        condition, if_false = self.scalar(node.condition), node.if_false
        a, b = self.fork(
            condition, lambda: self.value(node.if_true), lambda: self.value(if_false) if if_false else None
        )
        if isinstance(condition, int):
            return a if condition else b
        if not is_tracked(node.type) or not (a or b):
            return None
        return self.chosen(node.type, condition, a or self.unknowns(node.type), b or self.unknowns(node.type))

    def _constructed(self, node: Aggregate, parts: list[Value[S]]) -> Value[S]:
        type = node.type
        if not is_tracked(type):
            return None
        components: list[S] = []
        for argument, part in zip(node.arguments, parts, strict=False):
            if part is None and is_tracked(argument.type) and argument.type.family != "float":
                part = self.unknowns(argument.type)
            if part and part != (None,):
                components += [self.apply("convert", type.basic, each) for each in part]
            else:
                components += [self._truncated(argument, type) for _ in range(min(argument.type.components, 4))]
        return tuple(components * type.size if len(components) == 1 else components[: type.size])

    def _truncated(self, real: Typed, type: Type) -> S:
        """The integer made from an unknown float, which a `clamp` around the float still bounds."""
        result = self.unknown(type.basic)
        if type.is_integer and isinstance(real, Aggregate) and real.function and real.function.name == "clamp":
            low, high = [*(argument.value for argument in real.arguments[1:3]), None, None][:2]
            if real.function.is_builtin and low and high and 0 <= min(low) <= max(high) < 128**2:
                result = self.apply("max", type.basic, result, self.constant(int(min(low)), type.basic))
                result = self.apply("min", type.basic, result, self.constant(int(max(high)), type.basic))
        return result

    def _call(self, node: Aggregate, function: Function) -> Value[S]:
        written = outputs(node)
        is_atomic = function.is_builtin and function.name.startswith("atomic")
        arguments: list[Value[S]] = []
        paths: dict[int, Path[S]] = {}
        for position, argument in enumerate(node.arguments):
            if is_atomic and position == 0:
                self.accessed(self._path(argument), "atomic read" if function.name == "atomicLoad" else "atomic")
                arguments.append(None)
            elif function.is_builtin and argument.type.element:
                # Loads and stores of cooperative matrices name a whole array, but touch only a part of it.
                self._path(argument)
                arguments.append(None)
            elif argument in written:
                path = paths[position] = self._path(argument)
                is_read = function.parameters[position].qualifiers.storage == "inout"
                arguments.append(self._load(path) if is_read else None)
            else:
                arguments.append(self.value(argument))
        if function.is_builtin:
            self.called_builtin(node, function)
            results = [self._builtin(node, function.name, arguments)]
        else:
            results = self.call(node, function, arguments)
        for position, path in paths.items():
            self._store(path, results[position + 1] if position + 1 < len(results) else None)
        if function.is_builtin and function.name in ENDING_CALLS:
            self.may_end()
        return results[0]

    def _builtin(self, node: Aggregate, name: str, values: list[Value[S]]) -> Value[S]:
        type = node.type
        if not is_tracked(type):
            return None
        operands = [(argument.type, value) for argument, value in zip(node.arguments, values, strict=True)]
        if name in _COMPONENTWISE:
            return self._componentwise(_COMPONENTWISE[name], type, *operands)
        if name == "clamp":
            return self._componentwise(
                "min", type, (type, self._componentwise("max", type, *operands[:2])), operands[2]
            )
        if name in ("any", "all") and values[0]:
            return (reduce(self.either if name == "any" else self.both, values[0]),)
        if (
            name == "bitfieldExtract"
            and type.basic == "uint"
            and (bits := node.arguments[2].value)
            and 0 < bits[0] < 32
        ):
            mask = (self.constant((1 << int(bits[0])) - 1, "uint"),)
            return self._componentwise("&", type, (type, self._componentwise(">>", type, *operands[:2])), (type, mask))
        if name == "nonuniformEXT":
            return values[0]
        if name in ("imageSize", "textureSize") and all(each.value for each in node.arguments[1:]):
            texture = _name_of(node.arguments[0])
            levels = [str(int(each.value[0])) for each in node.arguments[1:] if each.value]
            return self.input(f"{name}({', '.join([texture, *levels])})", type) if texture else None
        return None


def _name_of(node: Typed) -> str:
    """For a global or a member of one."""
    if isinstance(node, Field) and node.operand.type.basic != "reference":
        owner = _name_of(node.operand)
        return owner and f"{owner}.{node.member.name}"
    return node.variable.name if isinstance(node, Symbol) and node.variable.kind == "global" else ""
