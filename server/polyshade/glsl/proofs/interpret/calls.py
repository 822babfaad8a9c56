"""Passes arguments, and evaluates the built-in functions that terms can express."""

from __future__ import annotations

from abc import abstractmethod

from polyshade.glsl.nodes import Aggregate
from polyshade.glsl.proofs.flow.effects import ENDING_CALLS, memory_argument, outputs
from polyshade.glsl.proofs.flow.storage import global_name
from polyshade.glsl.proofs.interpret.expressions import Expressions, Operand
from polyshade.glsl.proofs.interpret.machine import Path, Value, as_term
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.symbols import Function
from polyshade.glsl.types import ERROR, Type, numeric

_COMPONENTWISE = {
    "min": "min", "max": "max", "abs": "abs", "floor": "floor", "ceil": "ceil", "not": "!", "lessThan": "<",
    "lessThanEqual": "<=", "greaterThan": ">", "greaterThanEqual": ">=", "equal": "==", "notEqual": "!=",
}  # fmt: skip


class Calls(Expressions):
    @abstractmethod
    def may_end(self) -> None:
        """The invocation may or may not end here."""

    def called(self, node: Aggregate, function: Function) -> Value:
        written, in_place = outputs(node), memory_argument(node)
        arguments: list[Value] = []
        paths: dict[int, Path] = {}
        memory = None
        for position, argument in enumerate(node.arguments):
            if argument is in_place:
                memory = self.path(argument)
                arguments.append(None)
            elif argument in written:
                path = paths[position] = self.path(argument)
                is_read = function.parameters[position].qualifiers.storage == "inout"
                arguments.append(self.load(path) if is_read else None)
            else:
                value = self.value(argument)
                arguments.append(None if argument.type is ERROR else value)
        if not function.is_builtin:
            results = self.call(node, function, arguments)
        elif (value := self._expressed(node, function.name, arguments)) is not None:
            results = [value]
        else:
            results = self.builtin(node, function, arguments, memory)
        for position, path in paths.items():
            is_alike = path.node.type.bare is function.parameters[position].type.bare or function.is_builtin
            self.store(path, results[position + 1] if position + 1 < len(results) and is_alike else None)
        if function.is_builtin and function.name in ENDING_CALLS:
            self.may_end()
        return results[0]

    def _expressed(self, node: Aggregate, name: str, values: list[Value]) -> Value:
        type = node.type
        operands = [(argument.type, value) for argument, value in zip(node.arguments, values, strict=True)]
        if name in _COMPONENTWISE:
            return self.componentwise(_COMPONENTWISE[name], type, *operands)
        if name == "clamp":
            return self.componentwise("min", type, (type, self.componentwise("max", type, *operands[:2])), operands[2])
        if name in ("any", "all") and values[0] and operands[0][0].is_vector:
            return ((terms.either if name == "any" else terms.both)(*map(as_term, values[0])),)
        if name == "mix" and operands[2][0].family == "bool" and self.layout(type):
            rows = zip(*[self.whole(value, own) for own, value in operands], strict=False)
            return tuple([self.choose(type.basic, as_term(condition), b, a) for a, b, condition in rows])
        if name == "bitfieldExtract" and type.basic == "uint":
            return self._bit_field(type, operands)
        if name == "nonuniformEXT":
            return values[0]
        if name in ("imageSize", "textureSize") and all(each.value for each in node.arguments[1:]):
            texture = global_name(node.arguments[0])
            levels = [str(int(each.value[0])) for each in node.arguments[1:] if each.value]
            return self.input(f"{name}({', '.join([texture, *levels])})", type) if texture else None
        return None

    def _bit_field(self, type: Type, operands: list[Operand]) -> Value:
        bits = operands[2][1]
        if not (bits and isinstance(bits[0], int) and 0 < bits[0] < 32):
            return None
        shifted = self.componentwise(">>", type, *operands[:2])
        return self.componentwise("&", type, (type, shifted), (numeric("uint"), ((1 << bits[0]) - 1,)))
