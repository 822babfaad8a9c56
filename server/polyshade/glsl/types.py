"""GLSL's types, with the structs and variables that they are made of.

Types are interned, so their tables never forget: two have the same shape exactly when their `bare` is the same object.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from math import prod
from typing import Literal

from polyshade.glsl.findings import Place
from polyshade.source.records import NamedTuple

Precision = Literal["", "lowp", "mediump", "highp"]

UNSIZED = 0
"""The size of an array declared with `[]`."""
UNKNOWN_SIZE = -1
"""The size of an array that a specialization constant, or text that we cannot see, decides."""


class Scalar(NamedTuple):
    family: Literal["bool", "int", "uint", "float"]
    bits: int
    prefix: str
    """What stands before `vec` and `mat` in the names of its vectors and matrices."""


SCALARS = {
    "bool": Scalar("bool", 32, "b"),
    "int": Scalar("int", 32, "i"),
    "uint": Scalar("uint", 32, "u"),
    "float": Scalar("float", 32, ""),
    "double": Scalar("float", 64, "d"),
    "int8_t": Scalar("int", 8, "i8"),
    "uint8_t": Scalar("uint", 8, "u8"),
    "int16_t": Scalar("int", 16, "i16"),
    "uint16_t": Scalar("uint", 16, "u16"),
    "int64_t": Scalar("int", 64, "i64"),
    "uint64_t": Scalar("uint", 64, "u64"),
    "float16_t": Scalar("float", 16, "f16"),
    "bfloat16_t": Scalar("float", 16, "bf16"),
    "floate5m2_t": Scalar("float", 8, "fe5m2"),
    "floate4m3_t": Scalar("float", 8, "fe4m3"),
}
_NOT_OPAQUE = frozenset({"void", "error", "string", "struct", "block", "reference", "generic", *SCALARS})


class Type:
    """Build types with `named`, `numeric`, `array` and `qualified`, never directly.

    `basic` is a key of `SCALARS`; `void`, `string`, `struct`, `block` or `reference` (a buffer reference); `generic`
    for a type with `arguments`, such as `coopmat<...>`; the name of an opaque type, such as `sampler2D`; or `error`
    for an expression that was already reported or cannot be known, about which nothing more is said.

    `qualifier` is empty for a temporary or a local; `const` for a constant expression; `specialization const`;
    `readonly` for a `const` whose value is known only at run time; else the storage keyword (`uniform`, `in`...).
    """

    __slots__ = (
        "_derived", "arguments", "array_sizes", "bare", "basic", "columns", "element", "family", "is_integer",
        "is_matrix", "is_opaque", "is_scalar", "is_vector", "name", "precision", "qualifier", "size", "struct",
    )  # fmt: skip

    def __init__(
        self,
        basic: str,
        name: str,
        size: int = 1,
        columns: int = 0,
        struct: Struct | None = None,
        arguments: tuple[Type | int | None, ...] = (),
    ) -> None:
        self.basic = basic
        self.name = name
        """Without qualifiers and array sizes."""
        self.size = size
        """Components of a vector, rows of a matrix, else 1."""
        self.columns = columns
        """0 unless it is a matrix."""
        self.struct = struct
        self.arguments = arguments
        self.array_sizes: tuple[int, ...] = ()
        """Outermost first."""
        self.element: Type | None = None
        """The bare type of an array's elements."""
        self.qualifier = ""
        self.precision: Precision = ""
        self.bare = self
        self.family: str = SCALARS[basic].family if basic in SCALARS else ""
        """`bool`, `int`, `uint` or `float` for a scalar, vector or matrix of any width; empty for arrays and others."""
        self.is_integer = self.family in ("int", "uint")
        self.is_opaque = basic not in _NOT_OPAQUE
        self.is_matrix = columns > 0
        self.is_vector = size > 1 and not columns
        self.is_scalar = bool(self.family) and size == 1
        self._derived: dict[object, Type] = {}

    def _copy(self) -> Type:
        return Type(self.basic, self.name, self.size, self.columns, self.struct, self.arguments)

    def _as_array(self, element: Type, sizes: tuple[int, ...]) -> None:
        self.element, self.array_sizes = element, sizes
        self.family = ""
        self.is_integer = self.is_matrix = self.is_vector = self.is_scalar = False

    def qualified(self, qualifier: str, precision: Precision = "") -> Type:
        bare = self.bare
        if not (qualifier or precision):
            return bare
        found = bare._derived.get((qualifier, precision))
        if found is None:
            found = bare
            if bare is not ERROR:
                found = bare._copy()
                found.bare, found.qualifier, found.precision = bare, qualifier, precision
                if bare.element:
                    found._as_array(bare.element, bare.array_sizes)
            bare._derived[qualifier, precision] = found
        return found

    def array(self, size: int) -> Type:
        """The bare type of `size` of these."""
        bare = self.bare
        if bare is ERROR:
            return bare
        found = bare._derived.get(size)
        if found is None:
            found = bare._derived[size] = bare._copy()
            found._as_array(bare, (size, *bare.array_sizes))
        return found

    @property
    def innermost(self) -> Type:
        """The bare type under all array dimensions."""
        return self.element.innermost if self.element else self.bare

    @property
    def is_const(self) -> bool:
        return self.qualifier == "const"

    @property
    def leaves(self) -> frozenset[str]:
        """The basic types that it is made of, through arrays and structs but not references."""
        return self.struct.leaves if self.struct and self.basic != "reference" else frozenset((self.basic,))

    @property
    def holds_array(self) -> bool:
        return bool(self.element or (self.struct and self.basic == "struct" and self.struct.holds_array))

    @property
    def contains_opaque(self) -> bool:
        return not self.leaves <= _NOT_OPAQUE if self.struct else self.is_opaque

    @property
    def element_count(self) -> int:
        """Of all array dimensions together; one whose size is not known counts as 1."""
        return prod(max(size, 1) for size in self.array_sizes) if self.element else 1

    @property
    def components(self) -> int:
        """The number of scalars in it, which is the length of a constant's value."""
        if self.struct and self.basic != "reference":
            return self.struct.components * self.element_count
        return self.size * (self.columns or 1) * self.element_count

    @property
    def element_registers(self) -> int:
        return self.struct.registers if self.struct and self.basic != "reference" else self.columns or 1

    @property
    def total_registers(self) -> int:
        return self.element_registers * self.element_count

    @property
    def array_suffix(self) -> str:
        return "".join(f"[{size if size > 0 else '' if size == UNSIZED else '?'}]" for size in self.array_sizes)

    @property
    def description(self) -> str:
        """`const highp vec3[4]`."""
        return " ".join(word for word in (self.qualifier, self.precision, str(self)) if word)

    def __str__(self) -> str:
        return self.name + self.array_suffix if self.element else self.name

    def __repr__(self) -> str:
        return f"<{self.description}>"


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

    __slots__ = (
        "block", "default", "first", "gate", "kind", "name", "place", "qualifiers", "size_nodes", "type", "value",
        "visible_until",
    )  # fmt: skip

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
        self.default: Value | None = None
        """The value of a variable with a `constant_id`, unless the host gives another."""
        self.size_nodes: tuple[object, ...] = ()
        """For each of the array's sizes, its `nodes.Typed` if it is specialized; empty if none is."""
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
        self.ignores_align = False
        """glslang, and so the SPIR-V that a host meets, heeds `align` only in a block that names its own packing."""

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
    def holds_specialized_array(self) -> bool:
        inner = [member.type.struct for member in self.members if member.type.basic == "struct"]
        return any(member.size_nodes for member in self.members) or any(s and s.holds_specialized_array for s in inner)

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


@cache
def _numeric(basic: str, size: int, columns: int) -> Type:
    prefix = SCALARS[basic].prefix
    if columns:
        return Type(basic, f"{prefix}mat{columns}" + (f"x{size}" if size != columns else ""), size, columns)
    return Type(basic, f"{prefix}vec{size}" if size > 1 else basic, size)


def numeric(basic: str, size: int = 1, columns: int = 0) -> Type:
    """A scalar, a vector of `size` components, or a matrix of `columns` columns with `size` rows."""
    return _numeric(basic, size, columns)


@cache
def generic(name: str, arguments: tuple[Type | int | None, ...]) -> Type:
    """A type such as `coopmat<float, 3, 16, 16, 0>`. `None` is an argument whose value is not known."""
    spelled = ", ".join("?" if argument is None else str(argument) for argument in arguments)
    return Type("generic", f"{name}<{spelled}>" if arguments else name, arguments=arguments)


_ALIASES = {"int32_t": "int", "uint32_t": "uint", "float32_t": "float", "float64_t": "double"}
_PREFIXES = {scalar.prefix: basic for basic, scalar in SCALARS.items()}
_PREFIXES |= {"i32": "int", "u32": "uint", "f32": "float", "f64": "double"}
_VECTOR_OR_MATRIX = re.compile(r"(\w*?)(?:vec([234])|mat([234])(?:x([234]))?)")


@cache
def named(name: str) -> Type:
    """The built-in type with this name. Any name that is not numeric is taken as that of an opaque type."""
    name = _ALIASES.get(name, name)
    if name in SCALARS:
        return numeric(name)
    parts = _VECTOR_OR_MATRIX.fullmatch(name)
    if parts and parts[1] in _PREFIXES:
        return numeric(_PREFIXES[parts[1]], int(parts[2] or parts[4] or parts[3]), int(parts[3] or 0))
    return Type(name, name)


ERROR = named("error")
VOID = named("void")
STRING = named("string")
BOOL = named("bool")
INT = named("int")
FLOAT = named("float")
