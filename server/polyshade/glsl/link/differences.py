"""Compares two declarations that should be the same, and says where they first differ."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from polyshade.glsl.interface.records import Declared, Shape
from polyshade.glsl.link.program import Fault, Place, Side, Weight, called_beside
from polyshade.glsl.types import UNKNOWN_SIZE, UNSIZED
from polyshade.source.records import NamedTuple
from polyshade.source.wording import counted


class Difference(NamedTuple):
    """Reads: `here`'s name, `this`, "here, but", `that`, "in the other shader"."""

    here: Declared
    there: Declared
    this: str
    that: str


Comparison = Callable[[Declared, Declared], Difference | None]
"""Compares something other than the type."""


def mismatch(code: str, what: str, side: Side, other: Side, difference: Difference, weight: Weight = "fatal") -> Fault:
    """`what` is the kind of the outermost declaration: `input`, `uniform block`."""
    here, there, this, that = difference
    subject = f"the {what} '{side.declared.name}'"
    if here.span != side.declared.span:
        subject = f"'{here.name}' in {subject}"
    elsewhere = called_beside(other.shader, side.shader)
    message = f"{subject} {this} here, but {that} in {elsewhere}"
    names = {here.name, there.name, side.declared.name, other.declared.name}
    if not names.isdisjoint(side.shader.inactive_names | other.shader.inactive_names) and weight != "presumed":
        weight = "conditional"
    note = f"{elsewhere} declares '{there.name}' here"
    return Fault(code, message, Place(side.shader, here.span), Place(other.shader, there.span), note, weight)


def in_words(*words: str, default: str = "") -> Comparison:
    """The two must have the same of these keywords; `default` is what having none means."""

    def compare(here: Declared, there: Declared) -> Difference | None:
        mine, theirs = (" ".join(word for word in words if word in one.words) or default for one in (here, there))
        if mine == theirs:
            return None
        return Difference(here, there, f"is {mine or 'not ' + theirs}", theirs or f"not {mine}")

    return compare


def in_layout(name: str, may_be_left_out: bool = False, default: int | None = None) -> Comparison:
    def compare(here: Declared, there: Declared) -> Difference | None:
        mine, theirs = (one.layout.get(name, default) for one in (here, there))
        is_unknown = any(name in one.layout and one.layout[name] is None for one in (here, there))
        if mine == theirs or is_unknown or (may_be_left_out and None in (mine, theirs)):
            return None
        this, that = (f"no {name}" if value is None else f"{name} = {value}" for value in (mine, theirs))
        return Difference(here, there, f"has {this}", that)

    return compare


def in_choice(names: Iterable[str]) -> Comparison:
    """The two must have the same of these layout qualifiers, where both have one."""
    choices = frozenset(names)

    def compare(here: Declared, there: Declared) -> Difference | None:
        mine, theirs = (next((name for name in one.layout if name in choices), None) for one in (here, there))
        return Difference(here, there, f"is {mine}", theirs) if mine and theirs and mine != theirs else None

    return compare


def in_precision(here: Declared, there: Declared) -> Difference | None:
    if here.precision and there.precision and here.precision != there.precision:
        return Difference(here, there, f"is {here.precision}", there.precision)
    return None


def in_value(here: Declared, there: Declared) -> Difference | None:
    if here.value and there.value and here.value != there.value:
        return Difference(here, there, "has one initial value", "another")
    return None


def first(here: Declared, there: Declared, comparisons: Iterable[Comparison]) -> Difference | None:
    return next(filter(None, (compare(here, there) for compare in comparisons)), None)


class Types:
    """Compares types, member by member."""

    def __init__(self, *of_members: Comparison, struct_names: bool = True, sized_by_use: bool = False) -> None:
        """With `sized_by_use`, an array without a size has the one that its indexes imply; else it fits any larger."""
        self._of_members = of_members
        self._struct_names = struct_names
        self._sized_by_use = sized_by_use
        self._same: set[tuple[int, int]] = set()

    def difference(self, here: Declared, there: Declared) -> Difference | None:
        mine, theirs = here.type, there.type
        if not (mine.is_known and theirs.is_known):
            return None
        sizes, other_sizes = self._sizes(here, there), self._sizes(there, here)
        fits = len(sizes) == len(other_sizes) and all(
            one == other or UNKNOWN_SIZE in (one, other) for one, other in zip(sizes, other_sizes, strict=True)
        )
        if not fits or not self._has_same_name(mine, theirs):
            shown = mine._replace(array_sizes=sizes), theirs._replace(array_sizes=other_sizes)
            return Difference(here, there, f"is {shown[0]}", str(shown[1]))
        return self._of_structs(here, there)

    def _sizes(self, one: Declared, other: Declared) -> tuple[int, ...]:
        sizes, others = one.type.array_sizes, other.type.array_sizes
        if sizes[:1] != (UNSIZED,) or not others:
            return sizes
        least = max(one.use.largest_index + 1, 1)
        is_free = not self._sized_by_use and (others[0] == UNSIZED or others[0] >= least)
        return (others[0] if is_free else least, *sizes[1:])

    def _has_same_name(self, mine: Shape, theirs: Shape) -> bool:
        is_free = mine.basic == theirs.basic and (mine.basic == "block" or (mine.members and not self._struct_names))
        return bool(is_free) or mine.name == theirs.name

    def _of_structs(self, here: Declared, there: Declared) -> Difference | None:
        mine, theirs = here.type.members, there.type.members
        # Structs share their members, and one that holds two of the one before doubles the work at each level.
        if (id(mine), id(theirs)) in self._same:
            return None
        for member, other in zip(mine, theirs, strict=False):
            if member.name != other.name:
                return Difference(member, other, "stands", f"'{other.name}' stands in its place")
            if found := self.difference(member, other) or first(member, other, self._of_members):
                return found
        if len(mine) != len(theirs):
            return Difference(here, there, f"has {counted(len(mine), 'member')}", str(len(theirs)))
        self._same.add((id(mine), id(theirs)))
        return None
