"""Gives text to isl's readers."""

from typing import Any

from polyshade.polyhedra import isl, query
from polyshade.source.cache import Cache

_kept: Cache[tuple[str, str], Any] = Cache(1 << 20, lambda key, _: len(key[1]) + 100)


def read(reader: str, text: str) -> Any:
    """`reader` names an islpy class. For use inside a query."""
    return getattr(isl, reader).read_from_str(isl.DEFAULT_CONTEXT, text)


def kept(reader: str, value: Any) -> str:
    """Its text, for which `recalled` gives this very object as long as there is room. For a `lasting_query`."""
    text = str(value)
    _kept.put((reader, text), value)
    return text


def recalled(reader: str, text: str) -> Any:
    """Reading a printed set gives the same set in another form, and isl's loops, bounds and samples follow the form."""
    known = _kept.get((reader, text))
    return read(reader, text) if known is None else known


@query
def first_reader(readers: tuple[str, ...], text: str) -> str:
    """The first that takes the text. If none does, isl's complaint is that of the first."""
    for reader in readers[:-1]:
        try:
            read(reader, text)
        except isl.Error:
            continue
        return reader
    read(readers[-1], text)
    return readers[-1]


@query
def printed(reader: str, text: str) -> str:
    return str(simplified(read(reader, text)))


def simplified(value: Any) -> Any:
    """A set or map with as few pieces and constraints as isl finds; a function with as few pieces."""
    if isinstance(value, isl.Set | isl.Map | isl.UnionSet | isl.UnionMap):
        return value.detect_equalities().coalesce().remove_redundancies()
    return value.coalesce() if hasattr(value, "coalesce") else value


def sets_of(union: "isl.UnionSet") -> "list[isl.Set]":
    """In the order of their spaces' names, which isl's own order is not."""
    found: list[isl.Set] = []
    union.foreach_set(found.append)
    return sorted(found, key=lambda each: str(each.get_space()))


def maps_of(union: "isl.UnionMap") -> "list[isl.Map]":
    found: list[isl.Map] = []
    union.foreach_map(found.append)
    return sorted(found, key=lambda each: str(each.get_space()))


def body_of(value: object) -> str:
    """What stands between the braces."""
    return str(value).partition("{")[2].rpartition("}")[0].strip()


def enum_name(member: Any) -> str:
    """The name of a member of one of islpy's enumerations, which its type stubs take for integers."""
    return str(member.name).removesuffix("_")


def integer(value: "isl.Val") -> int | None:
    return int(str(value)) if value.is_int() else None


def is_rational(value: object) -> bool:
    """islpy tells this only in print."""
    return "rat: " in str(value)
