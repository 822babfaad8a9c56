"""The values that a script spells out."""

from itertools import groupby

from polyshade.isl.document import Document
from polyshade.isl.nodes import Node, Object, ObjectKind, Operation, Record
from polyshade.isl.read.kinds import space_of
from polyshade.polyhedra import Answer
from polyshade.polyhedra.calculator.values import Value, literal

_READERS: dict[ObjectKind, str] = {
    "set": "Set", "map": "Map", "union_set": "UnionSet", "union_map": "UnionMap", "val": "Val",
    "pw_qpolynomial": "PwQPolynomial", "union_pw_qpolynomial": "UnionPwQPolynomial",
    "pw_qpolynomial_fold": "PwQPolynomialFold", "union_pw_qpolynomial_fold": "PwQPolynomialFold",
}  # fmt: skip


def misread_floor(found: Node) -> Node | None:
    """One that isl would get wrong in a polynomial; `polyhedra/sums/nesting.py` tells how."""

    def floors(root: Node) -> list[Node]:
        return [node for node in root.walk() if isinstance(node, Operation) and node.op in ("floor", "ceil")]

    values = (piece.value for piece in found.pieces if piece.value) if isinstance(found, Object) else ()
    return next((floor for value in values for floor in floors(value) if len(floors(floor)) > 2), None)


def value_of(document: Document, node: Node) -> Answer[Value] | None:
    """Of a valid object or schedule tree; None for what iscc has no type for."""
    if isinstance(node, Record):
        return literal.ask("Schedule", (node.text,)) if node.kind == "domain" else None
    if not isinstance(node, Object) or node.kind not in _READERS:
        return None
    parts = [node.text]
    if node.kind == "union_pw_qpolynomial_fold":
        groups = groupby(sorted(node.pieces, key=space_of), key=space_of)
        bodies = ("; ".join(document.clean(piece.span) for piece in pieces) for _, pieces in groups)
        parts = [f"{document.parameter_prefix(node)}{{ {body} }}" for body in bodies]
    return literal.ask(_READERS[node.kind], tuple(parts))
