"""Finds the divisions of an item."""

from collections.abc import Sequence

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Binary
from polyshade.glsl.traversal import walk


def divisions(item: Checked) -> Sequence[Binary]:
    if item.body:
        return item.body.divisions
    if "/" not in item.text and "%" not in item.text:
        return []
    return [node for root in item.nodes for node in walk(root) if isinstance(node, Binary) and node.op in ("/", "%")]
