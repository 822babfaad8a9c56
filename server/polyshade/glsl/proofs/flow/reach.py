"""Which statements of a function can run."""

from itertools import pairwise

from polyshade.glsl.nodes import Binary, Node, Selection, Switch
from polyshade.glsl.proofs.flow.conditions import truth
from polyshade.glsl.proofs.flow.paths import Paths
from polyshade.glsl.traversal import path_to


class Reach(Paths[bool, None]):
    def __init__(self, block: Node, trusts_constants: bool = True) -> None:
        super().__init__(True, None)
        self.trusts_constants = trusts_constants
        self.dead: dict[Node, Node | None] = {}
        """The statements that never run, in order, each with the one before it in its block."""
        self._block = block
        self.runs_off_the_end = False
        if not self.follow(block):
            self.dead.clear()

    def join(self, a: bool, b: bool) -> bool:
        return True

    def run(self, node: Node | None) -> None:
        super().run(node)
        if node is self._block:
            self.runs_off_the_end = self.state is not None

    def pass_over(self, statement: Node, after: Node | None) -> None:
        self.dead[statement] = after


def is_switched_off(root: Node, node: Node) -> bool:
    """Whether constants keep the node from running, as they do `x / N` in `if (N > 0)` while `N` is 0."""
    path = path_to(root, node.start)
    if any(_skips(parent, child) for parent, child in pairwise(path)):
        return True
    is_function = getattr(root, "op", "") == "function"
    return not Reach(root.children[-1] if is_function else root).dead.keys().isdisjoint(path)


def _skips(parent: Node, child: Node) -> bool:
    if isinstance(parent, Selection):
        return child is not parent.condition and truth(parent.condition) is (child is not parent.if_true)
    if isinstance(parent, Binary):
        return child is parent.right and parent.op in ("&&", "||") and truth(parent.left) is (parent.op == "||")
    return isinstance(parent, Switch) and child is parent.body and parent.selector.type.is_const
