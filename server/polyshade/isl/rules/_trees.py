"""What isl finds wrong in a document's schedule tree, with the nodes concerned."""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.nodes import Record
from polyshade.polyhedra.trees import Flaw, TreeNode, flaws
from polyshade.source.wording import listed


def _plain(node: Record) -> TreeNode:
    value = node.object("schedule" if node.kind == "band" else node.kind)
    return TreeNode(node.kind, value.text if value else "", tuple(map(_plain, node.branches())))


def tree_flaws(document: Document, kind: str) -> Iterator[tuple[Flaw, list[Record]]]:
    """Each with the nodes from the root down to it."""
    root = document.roots[0]
    tree = root.get("schedule") if document.kind == "access_info" and isinstance(root, Record) else root
    if document.kind in ("schedule", "access_info") and isinstance(tree, Record):
        for flaw in flaws(_plain(tree)) or ():
            if flaw.kind == kind:
                path = [tree]
                for step in flaw.path:
                    path.append(path[-1].branches()[step])
                yield flaw, path


def instances(flaw: Flaw) -> str:
    names = [f"'{name}'" for name in flaw.statements]
    shown = listed(names if len(names) <= 5 else [*names[:4], f"{len(names) - 4} more"], "and")
    if flaw.whole and all(flaw.statements):
        return f"the statement{'s' * (len(names) > 1)} {shown}"
    return f"the instances {flaw.instances}" if len(flaw.instances) <= 160 else f"some instances of {shown}"
