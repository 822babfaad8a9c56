"""One piece of an object, taken apart into constraints that isl can read one by one."""

from itertools import pairwise

from polyshade.isl.document import Document
from polyshade.isl.nodes import Comparison, Group, Node, Object, Operation, Piece
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span


class Conjunct(NamedTuple):
    node: Node
    siblings: tuple[Node, ...]
    """What `and` joins it with directly, itself included."""
    links: tuple[Span, ...]
    """`0 <= i` and `i < n` for the chain `0 <= i < n`; otherwise the whole."""


def conjuncts(formula: Node, siblings: tuple[Node, ...] = ()) -> list[Conjunct]:
    inner = formula
    while isinstance(inner, Group):
        inner = inner.inner
    if isinstance(inner, Operation) and inner.op == "and":
        operands = tuple(inner.operands)
        return [conjunct for operand in operands for conjunct in conjuncts(operand, operands)]
    links = [formula.span]
    if isinstance(inner, Comparison):
        links = [left[0].span._replace(end=right[-1].span.end) for left, right in pairwise(inner.sides)]
    return [Conjunct(formula, siblings or (formula,), tuple(links))]


def has_fraction(piece: Piece) -> bool:
    """Whether a value is like `i/2`, which a map takes for a constraint, and a function does not."""
    pending: list[Node] = list(piece.tuples[-1:])
    while pending:
        node = pending.pop()
        if isinstance(node, Operation) and node.op == "/":
            return True
        if not (isinstance(node, Operation) and node.op in ("floor", "ceil")):
            pending.extend(node.children())
    return False


class Frame:
    """Writes the set or map on which a piece's constraints act: for a function, its domain."""

    def __init__(self, document: Document, owner: Object, piece: Piece) -> None:
        is_relation = owner.kind.endswith(("set", "map")) and not (has_fraction(piece) and not document.options.reader)
        self.tuples = piece.tuples if is_relation or piece.value else piece.tuples[:-1]
        self.prefix = document.parameter_prefix(owner)
        self._head = "rat: " * piece.rational + " -> ".join(document.clean(part.span) for part in self.tuples)

    def text(self, formula: str = "true", prefix: str = "") -> str:
        # Parameters alone make no map, so they get a tuple without dimensions.
        return f"{prefix or self.prefix}{{ {self._head if self.tuples else '[]'} : {formula} }}"
