"""Which buffers and images a shader may change."""

from __future__ import annotations

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Aggregate, Binary, Invalid, Node, Symbol, Typed, Unary
from polyshade.glsl.proofs.flow.effects import Callees, memory_argument, outputs
from polyshade.glsl.symbols import Struct, Variable
from polyshade.glsl.traversal import walk
from polyshade.source.cache import derived


def written_memory(callees: Callees, main: Checked) -> set[Variable | Struct]:
    """A buffer reference stands for all that have its type."""
    items = callees.reachable(main)
    written = set[Variable | Struct]().union(*map(_written, items))
    if any(isinstance(each, Variable) and each.kind == "parameter" and "image" in each.type.basic for each in written):
        used = [used for item in items for *_, used in item.references if isinstance(used, Variable)]
        written.update(each for each in used if "image" in each.type.basic and "readonly" not in each.qualifiers.words)
    return written


@derived
def _written(item: Checked) -> set[Variable | Struct]:
    assert item.body
    return {owner for node in walk(item.body.node) for target in _targets(node) if (owner := _owner(target))}


def _targets(node: Node) -> list[Node]:
    if isinstance(node, (Binary, Unary)):
        return [node.children[0]] if node.modifies_state else []
    if isinstance(node, Aggregate) and node.function:
        memory = memory_argument(node)
        return [*outputs(node), *([memory] if memory and "Load" not in node.function.name else [])]
    return list(node.parts) if isinstance(node, Invalid) and node.may_act else []


def _owner(node: Node) -> Variable | Struct | None:
    while isinstance(node, (Binary, Unary)) and node.op in ("index", "field", "swizzle"):
        node = node.children[0]
        if isinstance(node, Typed) and node.type.basic == "reference" and not node.type.element:
            return node.type.struct
    return node.variable if isinstance(node, Symbol) else None
