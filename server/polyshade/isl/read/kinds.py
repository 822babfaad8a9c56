"""Which kind of object some pieces make, and which kinds each of isl's readers takes."""

from polyshade.isl.nodes import Constant, Missing, Name, Object, ObjectKind, Operation, Piece
from polyshade.isl.read.stream import Stream
from polyshade.source.diagnostic import Related

NOUNS: dict[ObjectKind, str] = {
    "set": "set", "map": "map", "union_set": "union set", "union_map": "union map",
    "pw_qpolynomial": "piecewise quasi-polynomial", "union_pw_qpolynomial": "union of quasi-polynomials",
    "pw_qpolynomial_fold": "fold of quasi-polynomials", "union_pw_qpolynomial_fold": "union of folds",
    "multi_union_pw_aff": "tuple of union functions", "multi_val": "tuple of values",
    "multi_id": "tuple of identifiers", "val": "value", "id": "identifier", "vector": "vector", "list": "list",
    "aff": "affine function", "pw_aff": "piecewise affine function", "multi_aff": "tuple of affine functions",
    "pw_multi_aff": "piecewise tuple of affine functions", "multi_pw_aff": "tuple of piecewise affine functions",
    "union_pw_aff": "union of affine functions", "union_pw_multi_aff": "union of tuples of affine functions",
    "space": "space", "id_map": "table of identifiers",
}  # fmt: skip

_UNIONS: dict[ObjectKind, ObjectKind] = {
    "set": "union_set",
    "map": "union_map",
    "pw_qpolynomial": "union_pw_qpolynomial",
    "pw_qpolynomial_fold": "union_pw_qpolynomial_fold",
}

ACCEPTED: dict[str, tuple[ObjectKind, ...]] = {
    "BasicSet": ("set",),
    "Set": ("set",),
    "UnionSet": ("union_set", "set"),
    "BasicMap": ("map", "set"),
    "Map": ("map", "set"),
    "UnionMap": ("union_map", "map"),
    "PwQPolynomial": ("pw_qpolynomial",),
    "UnionPwQPolynomial": ("union_pw_qpolynomial", "pw_qpolynomial"),
    "PwQPolynomialFold": ("pw_qpolynomial_fold",),
    "UnionPwQPolynomialFold": ("union_pw_qpolynomial_fold", "pw_qpolynomial_fold"),
}
"""The readers that share isl's general syntax; the first kind is the one that each returns."""


def a_kind(kind: ObjectKind) -> str:
    noun = NOUNS[kind]
    return f"an {noun}" if noun[0] in "aeio" else f"a {noun}"


def piece_kind(piece: Piece) -> ObjectKind:
    if piece.value is None:
        return "map" if len(piece.tuples) == 2 else "set"
    return "pw_qpolynomial_fold" if fold_of(piece) else "pw_qpolynomial"


def fold_of(piece: Piece) -> str:
    return piece.value.op if isinstance(piece.value, Operation) and piece.value.op in ("min", "max") else ""


def space_of(piece: Piece) -> str:
    return " -> ".join(part.space for part in piece.tuples)


def kind_of(pieces: list[Piece]) -> ObjectKind:
    if not pieces:
        return "union_set"
    kind = piece_kind(pieces[0])
    return _UNIONS[kind] if len({space_of(piece) for piece in pieces}) > 1 else kind


def check_pieces_agree(stream: Stream, pieces: list[Piece]) -> None:
    for piece in pieces[1:]:
        kind, first = piece_kind(piece), piece_kind(pieces[0])
        if kind != first:
            message = f"this piece is {a_kind(kind)}, but the first is {a_kind(first)}; one object cannot hold both"
        elif fold_of(piece) != fold_of(pieces[0]):
            message = "one fold cannot mix 'min' and 'max'"
        else:
            continue
        stream.report("wrong-kind", message, piece.span, related=(Related(pieces[0].span, "the first piece"),))
        return


def check_one_space(stream: Stream, found: Object, wanted: ObjectKind) -> None:
    for piece in found.pieces[1:]:
        if space_of(piece) != space_of(found.pieces[0]):
            first, other = (space_of(part) or "the parameters" for part in (found.pieces[0], piece))
            message = f"expected {a_kind(wanted)}, which has one space, but {other} differs from {first}"
            stream.report("wrong-kind", message, piece.span)
            return


def check_reader(stream: Stream, found: Object, reader: str) -> None:
    accepted = ACCEPTED[reader]
    if found.kind in accepted or _converts(found, reader):
        return
    single = [kind for kind in accepted if _UNIONS.get(kind) == found.kind]
    if single and found.pieces:
        check_one_space(stream, found, single[0])
        return
    actual = a_kind(found.kind) if found.pieces or found.polylib else "'{ }', which has no space"
    span = found.pieces[0].span if found.pieces else found.span
    stream.report("wrong-kind", f"expected {a_kind(accepted[0])}, found {actual}", span)


def _converts(found: Object, reader: str) -> bool:
    if reader in ("Set", "BasicSet") and found.kind == "map" and found.pieces:
        return found.pieces[0].tuples[0].space == "[0]"
    if reader == "UnionMap" and found.kind in ("set", "union_set") and not found.polylib:
        return all(may_be_plainly_empty(piece) for piece in found.pieces)
    return False


def may_be_plainly_empty(piece: Piece) -> bool:
    """`false` and `1 = 0`: isl takes an empty set for an empty union map."""
    if piece.formula is None or (isinstance(piece.formula, Constant) and piece.formula.text == "true"):
        return False
    parts = list(piece.formula.walk())
    denied = any(isinstance(part, Constant) and part.text == "false" for part in parts)
    return denied or not any(isinstance(part, Name | Missing) for part in parts)
