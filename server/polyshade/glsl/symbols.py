"""What names stand for. A declaration is not changed once its item is checked, so units share them."""

from __future__ import annotations

from collections.abc import Sequence

from polyshade.glsl.findings import Place
from polyshade.glsl.types import NO_QUALIFIERS, Qualifiers, Struct, Type, Value, Variable

__all__ = ["NO_QUALIFIERS", "Declaration", "Function", "Qualifiers", "Struct", "Value", "Variable"]


class Function:
    """One overload. A parameter's `qualifiers.storage` is `in`, `out` or `inout`.

    In a built-in, a parameter of the error type takes any argument, and a result of that type is not known.
    """

    __slots__ = ("first", "gate", "name", "parameters", "place", "qualifiers", "returns", "shapes", "variadic")

    def __init__(
        self,
        name: str,
        returns: Type,
        parameters: Sequence[Variable],
        place: Place | None = None,
        gate: str = "",
        variadic: bool = False,
        qualifiers: Qualifiers = NO_QUALIFIERS,
    ) -> None:
        self.name = name
        self.returns = returns
        self.parameters = parameters
        self.shapes = tuple([parameter.type.bare for parameter in parameters])
        self.place = place
        """Of the name; `None` for a built-in."""
        self.gate = gate
        self.variadic = variadic
        self.qualifiers = qualifiers
        self.first: Function | None = None
        """The prototype that this declaration repeats or defines. Calls always refer to the first."""

    @property
    def is_builtin(self) -> bool:
        return self.place is None

    @property
    def parameter_labels(self) -> list[str]:
        labels = []
        for parameter in self.parameters:
            storage = parameter.qualifiers.storage
            direction = f"{storage} " if storage in ("out", "inout") else ""
            labels.append(f"{direction}{parameter.type} {parameter.name}".rstrip())
        return [*labels, "..."] if self.variadic else labels

    @property
    def signature(self) -> str:
        return f"{self.returns} {self.name}({', '.join(self.parameter_labels)})"

    def __repr__(self) -> str:
        return f"<{self.signature}>"


Declaration = Variable | Struct | Function
