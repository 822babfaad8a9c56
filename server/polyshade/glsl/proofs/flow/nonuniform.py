"""Finds descriptors that invocations choose differently, without saying so."""

from __future__ import annotations

from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Replacement
from polyshade.glsl.nodes import Aggregate, Binary, Node, Swizzle, Symbol, Typed
from polyshade.glsl.proofs.flow.dependence import Flow, Link
from polyshade.glsl.proofs.flow.dependent_code import (
    Found,
    UnitFindings,
    chained_finding,
    from_roots,
    varies_in_primitive,
)
from polyshade.glsl.proofs.flow.descriptors import chooses_descriptor
from polyshade.glsl.proofs.flow.effects import Callees
from polyshade.glsl.proofs.flow.paths import Decision
from polyshade.glsl.symbols import Function, Variable
from polyshade.source.cache import derived

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

_GRID_IDS = ("gl_LocalInvocationID", "gl_GlobalInvocationID")
_IDS = (*_GRID_IDS, "gl_LocalInvocationIndex", "gl_SubgroupInvocationID", "gl_VertexIndex", "gl_InstanceCustomIndexEXT")
_SCALARISING = ("subgroup", "readFirstInvocation", "readInvocation")
_EXTENSION = "GL_EXT_nonuniform_qualifier"


@derived
def unmarked_descriptors(unit: Unit) -> UnitFindings:
    def missing_nonuniform(callees: Callees, root: Checked) -> Found:
        return _findings(callees, root, unit.local_size or (None, None, None))

    # A loop over the distinct values of a subgroup makes the index uniform by hand.
    if any(used.name.startswith(_SCALARISING) for item in unit.bodies() for *_, used in item.references):
        return {}
    return from_roots(unit, missing_nonuniform, unit.local_size)


def _is_mark(node: Node) -> bool:
    if isinstance(node, Symbol):
        return "nonuniformEXT" in node.variable.qualifiers.words
    return isinstance(node, Aggregate) and node.op == "call" and node.text == "nonuniformEXT"


class _Unmarked(Flow):
    """Follows data alone, and only while it surely differs within a draw or a workgroup."""

    def __init__(self, callees: Callees, root: Checked, local_size: tuple[int | None, ...]) -> None:
        self._local_size = local_size
        is_fragment = root.dialect.stage == "frag"

        def is_source(source: Variable | Function) -> bool:
            return isinstance(source, Variable) and (
                source.name in _IDS or (is_fragment and varies_in_primitive(source))
            )

        super().__init__(callees, root, is_source, through_memory=False)

    def shortcut(self, node: Node) -> tuple[Link | None] | None:
        if isinstance(node, Swizzle) and isinstance(node.operand, Symbol) and node.operand.variable.name in _GRID_IDS:
            if all((self._local_size[axis] or 1) == 1 for axis in node.components):
                return (None,)
        # Dividing an id can give the number of a workgroup, and the members of a block may be flat.
        is_division = isinstance(node, Binary) and node.op in ("/", ">>") and node.type.is_integer
        return (None,) if is_division or _is_mark(node) or _is_flat_member(node) else super().shortcut(node)

    def rejoin(self, decision: Decision[Link | None], since: int) -> None:
        return None

    def write(self, target: Node, value: Link | None, state: dict[Variable, Link]) -> dict[Variable, Link]:
        """One member of a struct says nothing of the others."""
        is_plain = isinstance(target, Symbol) and not target.type.struct
        return super().write(target, value if is_plain else None, state)


def _is_flat_member(node: Node) -> bool:
    member = getattr(node, "member", None)
    return isinstance(node, Typed) and member is not None and "flat" in member.qualifiers.words


def _findings(callees: Callees, root: Checked, local_size: tuple[int | None, ...]) -> Found:
    for index, (item, link) in _Unmarked(callees, root, local_size).indexes.items():
        if chooses_descriptor(index):
            problem = "this index chooses a descriptor and differs between invocations, but lacks 'nonuniformEXT'"
            finding = chained_finding("missing-nonuniform", index.right, problem, link)
            start, end = index.right.start, index.right.end
            fix = Replacement("Wrap it in 'nonuniformEXT'", start, end, f"nonuniformEXT({item.text[start:end]})")
            if _EXTENSION in item.dialect.extensions:
                yield item, finding._replace(fixes=(fix,))
            else:
                yield item, finding._replace(missing_line=f"#extension {_EXTENSION} : enable")
