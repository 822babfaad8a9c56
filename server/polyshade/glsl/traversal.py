"""Ways through the typed tree."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter

from polyshade.glsl.nodes import Node
from polyshade.glsl.trees import OnDemand


class Traverser:
    """Override the visits that you need. During each, `path` holds the nodes above the visited one."""

    def __init__(self, right_to_left: bool = False) -> None:
        self.right_to_left = right_to_left
        self.path: list[Node] = []

    @property
    def depth(self) -> int:
        return len(self.path)

    def pre_visit(self, node: Node) -> bool:
        """Before the children. `False` skips them and the node's other visits."""
        return True

    def in_visit(self, node: Node, next_child: Node) -> bool:
        """Between two children. `False` skips the remaining ones and the post visit."""
        return True

    def post_visit(self, node: Node) -> None:
        """After the children."""

    def traverse(self, node: Node) -> None:
        """It does not recurse, since a sum of thousands of terms is as deep as it is long."""
        pending = [(node, self._children(node))] if self.pre_visit(node) else []
        while pending:
            parent, children = pending[-1]
            position, child = next(children, (0, None))
            if child is None:
                self.post_visit(parent)
            elif not position or self.in_visit(parent, child):
                self.path.append(parent)
                if self.pre_visit(child):
                    pending.append((child, self._children(child)))
                else:
                    self.path.pop()
                continue
            pending.pop()
            if pending:
                self.path.pop()

    def _children(self, node: Node) -> Iterator[tuple[int, Node]]:
        return enumerate(reversed(node.children) if self.right_to_left else node.children)


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, parents first, left to right."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        if children := node.children:
            pending.extend(reversed(children))


def path_to(node: Node, offset: int) -> list[Node]:
    """The nodes from this one down that hold the offset. One that merely ends there counts if no other holds it."""
    path = []
    found = node if node.start <= offset <= node.end else None
    while found:
        path.append(found)
        touching = _touching(found, offset)
        found = next((child for child in touching if offset < child.end), touching[-1] if touching else None)
    return path


def _touching(node: Node, offset: int) -> list[Node]:
    children = node.children
    if isinstance(children, OnDemand):
        first = bisect_left(children, offset, key=attrgetter("end"))
        children = children[first : bisect_right(children, offset, key=attrgetter("start"))]
    return [child for child in children if child.start <= offset <= child.end]
