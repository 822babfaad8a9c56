"""A script's values as text, and the way to and from isl's objects."""

from __future__ import annotations

from typing import Any, Literal

from polyshade.polyhedra import isl, lasting_query
from polyshade.polyhedra.reading import body_of, kept, maps_of, read, recalled, sets_of
from polyshade.source.records import NamedTuple

Kind = Literal["set", "map", "polynomial", "fold", "function", "schedule", "integer", "boolean", "string", "list"]

READERS: dict[Kind, str] = {
    "set": "UnionSet", "map": "UnionMap", "polynomial": "UnionPwQPolynomial", "function": "PwMultiAff",
    "schedule": "Schedule",
}  # fmt: skip


class Value(NamedTuple):
    kind: Kind
    text: str
    """As iscc prints it, on one line."""
    items: tuple[Value, ...] = ()
    """Of a list, its members. Of a fold, its part in each space: islpy has no reader for a union of folds."""

    @property
    def is_empty_set(self) -> bool:
        return self.kind == "set" and body_of(self.text) in ("", ": false")

    @property
    def is_flagged(self) -> bool:
        """A closure or a bound, with whether it is exact."""
        return self.kind == "list" and len(self.items) == 2 and self.items[1].kind == "boolean"


class Mistaken(NamedTuple):
    """Why an operation has no value: iscc would fail too."""

    message: str


class Beyond(NamedTuple):
    """Why an operation has no value: it cannot be done exactly here."""

    message: str


def string(text: str) -> Value:
    return Value("string", f'"{text}"')


def boolean(truth: bool) -> Value:
    return Value("boolean", str(truth))


def listing(*items: Value) -> Value:
    return Value("list", f"({', '.join(item.text for item in items)})", items)


def loaded(value: Value) -> Any:
    if value.kind == "integer":
        return isl.Val(value.text)
    if value.kind == "boolean":
        return value.text == "True"
    if value.kind == "string":
        return value.text[1:-1]
    if value.kind == "fold":
        return _fold([part.text for part in value.items])
    if value.kind == "polynomial" and not body_of(value.text):
        return isl.UnionPwQPolynomial.zero_space(read("UnionSet", value.text).get_space())
    return recalled(READERS[value.kind], value.text)


def _fold(parts: list[str]) -> isl.UnionPwQPolynomialFold:
    first, *others = (read("PwQPolynomialFold", part).to_union_pw_qpolynomial_fold() for part in parts)
    total: isl.UnionPwQPolynomialFold = first
    for other in others:
        total = total.fold(other)
    return total


def stored(result: Any) -> Value:
    if isinstance(result, bool):
        return boolean(result)
    if isinstance(result, str):
        return string(result)
    if isinstance(result, tuple):
        return listing(*map(stored, result))
    if isinstance(result, isl.UnionPwQPolynomialFold):
        return _stored_fold(result)
    if isinstance(result, isl.Val):
        return Value("integer", str(result))
    if isinstance(result, isl.BasicSet | isl.BasicMap):
        result = result.to_set() if isinstance(result, isl.BasicSet) else isl.Map.from_basic_map(result)
    if isinstance(result, isl.Set | isl.Map):
        result = result.to_union_set() if isinstance(result, isl.Set) else result.to_union_map()
    if isinstance(result, isl.PwQPolynomial):
        result = result.to_union_pw_qpolynomial()
    kind, reader = next(pair for pair in READERS.items() if pair[1] == type(result).__name__)
    return Value(kind, kept(reader, result))


def _stored_fold(fold: isl.UnionPwQPolynomialFold) -> Value:
    parts: list[isl.PwQPolynomialFold] = []
    fold.foreach_pw_qpolynomial_fold(parts.append)
    texts = [str(part) for part in parts if not part.is_zero()]
    prefix = str(fold.get_space()).partition("{")[0]
    # Text that leaves nothing, but still tells isl which fold it is.
    empty = f"{prefix}{{ {'min' if 'min' in str(fold.get_type()) else 'max'}(0) : false }}"
    text = f"{prefix}{{ {'; '.join(map(body_of, texts))} }}"
    return Value("fold", text, tuple(Value("fold", part) for part in texts or [empty]))


@lasting_query
def literal(reader: str, parts: tuple[str, ...]) -> Value:
    """A fold comes as one part for each space, and all else as one part."""
    return stored(_fold(list(parts)) if reader.endswith("Fold") else read(reader, parts[0]))


def _shape(space: isl.Space) -> str:
    name = space.get_tuple_name(isl.dim_type.set) if space.has_tuple_name(isl.dim_type.set) else ""
    if not space.is_wrapping():
        return f"{name}[{space.dim(isl.dim_type.set)}]"
    return f"{name}[{_shape(space.unwrap().domain())} -> {_shape(space.unwrap().range())}]"


@lasting_query
def spaces(value: Value) -> tuple[tuple[str, ...], ...]:
    """Written as `S[2]`: those of a set or of a schedule's domain, or those of a map's domain and of its range."""
    if value.kind == "map":
        parts = [part.get_space() for part in maps_of(loaded(value))]
        return tuple(_shape(part.domain()) for part in parts), tuple(_shape(part.range()) for part in parts)
    if value.kind not in ("set", "schedule"):
        return ()
    points = loaded(value) if value.kind == "set" else loaded(value).get_domain()
    return (tuple(_shape(part.get_space()) for part in sets_of(points) if not part.is_params()),)
