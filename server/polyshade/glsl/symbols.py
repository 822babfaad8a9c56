"""What names stand for. A declaration is not changed once its item is checked, so units share them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from polyshade.glsl.findings import Place
from polyshade.glsl.types import Precision, Type

Value = tuple[float, ...]
"""A constant's scalars (bool, int or float) in order: matrices by columns, arrays and structs flattened."""


class Qualifiers(NamedTuple):
    storage: str = ""
    """`const`, `in`, `out`, `inout`, `attribute`, `varying`, `uniform`, `buffer`, `shared`, `rayPayloadEXT`..."""
    precision: Precision = ""
    words: frozenset[str] = frozenset()
    """All keywords as written, storage and precision too."""
    layout: Mapping[str, int | None] = {}
    """By lower-case name. `None` where it takes no value or the value is not known."""


NO_QUALIFIERS = Qualifiers()


class Variable:
    """A variable, a parameter, or a member of a struct or block."""

    __slots__ = ("block", "first", "gate", "kind", "name", "place", "qualifiers", "type", "value", "visible_until")

    def __init__(
        self,
        name: str,
        type: Type,
        kind: Literal["global", "local", "parameter", "member", "builtin"],
        qualifiers: Qualifiers = NO_QUALIFIERS,
        place: Place | None = None,
        value: Value | None = None,
        gate: str = "",
    ) -> None:
        self.name = name
        self.type = type
        self.kind = kind
        self.qualifiers = qualifiers
        self.place = place
        """Of the name; `None` for a built-in."""
        self.value = value
        self.gate = gate
        self.block: Struct | None = None
        """The block without an instance name whose member this global is."""
        self.first: Variable | None = None
        """The earlier declaration that this one redeclares."""
        self.visible_until = 0
        """For a local or a parameter, the end of its scope."""

    def __repr__(self) -> str:
        return f"<{self.kind} {self.type.description} {self.name}>"


class Struct:
    """A struct, an interface block or a buffer reference."""

    def __init__(
        self,
        name: str,
        members: Sequence[Variable],
        basic: Literal["struct", "block", "reference"] = "struct",
        qualifiers: Qualifiers = NO_QUALIFIERS,
        place: Place | None = None,
    ) -> None:
        self.name = name
        self.members = members
        self.qualifiers = qualifiers
        self.place = place
        self.type = Type(basic, name or "struct", struct=self)
        self.incomplete = False
        """It may have members that we could not read."""
        self.visible_until = 0
        """For a struct declared in a function, the end of its scope."""

    @cached_property
    def by_name(self) -> dict[str, Variable]:
        return {member.name: member for member in self.members}

    @cached_property
    def leaves(self) -> frozenset[str]:
        return frozenset().union(*(member.type.leaves for member in self.members))

    @cached_property
    def holds_array(self) -> bool:
        return any(member.type.holds_array for member in self.members)

    @cached_property
    def depth(self) -> int:
        """1 where no member is a struct."""
        return 1 + max([member.type.struct.depth for member in self.members if member.type.struct], default=0)

    @cached_property
    def components(self) -> int:
        return sum(member.type.components for member in self.members)

    @cached_property
    def registers(self) -> int:
        return sum(member.type.total_registers for member in self.members)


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
