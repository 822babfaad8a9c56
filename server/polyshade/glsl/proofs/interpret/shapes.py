"""How a value of any type is laid out as a row of scalars."""

from functools import lru_cache

from polyshade.glsl.types import Type

BULK = "bulk"
"""Stands for all of a value whose parts are not told apart: a matrix, a long array, an array of floats, a handle."""

_LONGEST_ARRAY = 32
_LONGEST_STRUCT = 96

Leaf = tuple[tuple[int, ...], str]
"""The members, elements and components that lead to a scalar, and its basic type."""


def is_plain(type: Type) -> bool:
    return type.is_scalar or type.is_vector


@lru_cache(maxsize=512)
def leaves(type: Type) -> tuple[Leaf, ...]:
    if type.is_scalar:
        return (((), type.basic),)
    parts: list[Type] = []
    if type.is_vector:
        return tuple([((at,), type.basic) for at in range(type.size)])
    if type.element:
        is_discrete = any(
            basic != BULK and "float" not in basic and basic != "double" for basic in basics(type.element)
        )
        if is_discrete and type.array_sizes[0] * len(leaves(type.element)) <= _LONGEST_ARRAY:
            parts = [type.element] * type.array_sizes[0]
    elif type.struct and type.basic != "reference":
        parts = [member.type for member in type.struct.members]
    found = [((at, *route), basic) for at, part in enumerate(parts) for route, basic in leaves(part)]
    return tuple(found) if 0 < len(found) <= _LONGEST_STRUCT else (((), BULK),)


@lru_cache(maxsize=512)
def basics(type: Type) -> tuple[str, ...]:
    return tuple([basic for _, basic in leaves(type)])


def is_bulk(type: Type) -> bool:
    return leaves(type) == (((), BULK),)


def part_at(type: Type, position: int) -> list[int]:
    """Where the scalars of a member, an element or a component lie in the row."""
    return [at for at, (route, _) in enumerate(leaves(type)) if route[:1] == (position,)]


def part_count(type: Type) -> int:
    return leaves(type)[-1][0][0] + 1
