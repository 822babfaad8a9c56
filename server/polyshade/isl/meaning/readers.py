"""Finds the reader with which isl takes each object. Nothing else is asked about an object that has none."""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.nodes import Entry, Items, Node, Object, ObjectKind, Record
from polyshade.isl.read.kinds import NOUNS
from polyshade.isl.read.schema import SHAPES
from polyshade.polyhedra import Answer
from polyshade.polyhedra.reading import first_reader

_FUNCTIONS = ("PwAff", "PwMultiAff", "MultiPwAff", "UnionPwAff", "UnionPwMultiAff")
# The text does not fix the type: `{ [i] -> [i/2] }` is a map or a function. isl is given no kind that is absent here.
_READERS: dict[ObjectKind, tuple[str, ...]] = {
    "set": ("Set", *_FUNCTIONS, "MultiVal"),
    "map": ("Map", *_FUNCTIONS),
    "union_set": ("UnionSet", *_FUNCTIONS),
    "union_map": ("UnionMap", *_FUNCTIONS),
    "pw_qpolynomial": ("PwQPolynomial",),
    "union_pw_qpolynomial": ("UnionPwQPolynomial",),
    "pw_qpolynomial_fold": ("PwQPolynomialFold",),
    "multi_union_pw_aff": ("MultiUnionPwAff",),
    "multi_val": ("MultiVal",),
    "val": ("Val",),
    "aff": ("Aff",),
    "pw_aff": ("PwAff",),
    "multi_aff": ("MultiAff",),
    "pw_multi_aff": ("PwMultiAff",),
    "multi_pw_aff": ("MultiPwAff",),
    "union_pw_aff": ("UnionPwAff",),
    "union_pw_multi_aff": ("UnionPwMultiAff",),
    "space": ("Space",),
}


def whole_objects(document: Document) -> Iterator[tuple[Object, tuple[str, ...]]]:
    """The valid objects that isl reads on their own, each with the readers that may be meant."""
    stated: list[str | None] = [document.options.reader] * len(document.roots)
    if document.kind == "codegen_input":
        stated = ["UnionMap", "Set", "UnionMap"]
    for root, reader in zip(document.roots, stated, strict=False):
        yield from _objects_in(root, reader)


def _objects_in(node: Node, reader: str | None) -> Iterator[tuple[Object, tuple[str, ...]]]:
    if isinstance(node, Record):
        values = SHAPES[node.kind].values if node.kind in SHAPES else {}
        for entry in node.entries:
            yield from _objects_in(entry.value, values.get(entry.key))
    elif not isinstance(node, Object):
        inner = node.children() if isinstance(node, Items | Entry) else _outermost(node)
        for child in inner:
            yield from _objects_in(child, None)
    elif node.kind in ("list", "id_map"):
        for member in node.members:
            yield from _objects_in(member, reader.removesuffix("List") if reader and node.kind == "list" else None)
    elif node.valid and node.kind in _READERS and reader != "UnionPwQPolynomialFold":
        # That one is a reader of the C library alone.
        yield node, (reader,) if reader else _READERS[node.kind]


def _outermost(node: Node) -> Iterator[Object]:
    end = -1
    for part in node.walk():
        if isinstance(part, Object) and part.span.start >= end:
            end = part.span.end
            yield part


def reading(found: Object, readers: tuple[str, ...]) -> Answer[str]:
    return first_reader.ask(readers, found.text)


def reading_of(document: Document, found: Object) -> Answer[str] | None:
    """Also for a member of a tuple of functions. None for what isl is not given."""
    for whole, readers in whole_objects(document):
        if whole is found:
            return reading(whole, readers)
        if found in whole.members:
            answer = reading(whole, readers)
            return reading(found, _READERS[found.kind]) if answer.value else answer
    return None


def noun_for(found: Object, reader: str) -> str:
    """By the reader that took it, which need not be the one that its text suggests."""
    kinds = (kind for kind, readers in _READERS.items() if readers[0] == reader)
    return NOUNS[next(kinds, found.kind)]
