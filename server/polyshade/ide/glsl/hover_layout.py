"""What hover says about where a block and its members lie in memory."""

from collections.abc import Iterator
from itertools import islice

from polyshade.glsl.layout import (
    MemberLayout,
    Packing,
    fixed_packing,
    is_measurable,
    is_row_major,
    member_layouts,
    stride,
)
from polyshade.glsl.nodes import Binary, Field, Node, Symbol
from polyshade.glsl.symbols import Struct, Variable
from polyshade.glsl.types import UNSIZED, Type
from polyshade.ide.glsl.view import View
from polyshade.ide.markdown import inline_code
from polyshade.source.wording import counted

_MOST_ROWS = 30


def _is_in_memory(struct: Struct) -> bool:
    return struct.type.basic != "struct" and struct.qualifiers.storage in ("uniform", "buffer")


def _packing_text(packing: Packing | None) -> str:
    return f"**{packing}**" if packing else "The driver decides this block's layout; under **std140** it would be"


def block_markdown(block: Struct) -> str:
    if not _is_in_memory(block) or block.incomplete or not all(is_measurable(one.type) for one in block.members):
        return ""
    packing = fixed_packing(block.qualifiers.layout)
    placed = member_layouts(block, packing or "std140")
    size = counted(max([one.offset + one.size for one in placed], default=0), "byte")
    open_ended = " and the elements of its last array" if placed and _is_unsized(placed[-1].member.type) else ""
    rows = [
        f"| {inline_code(one.member.name)} | {one.offset} | {one.size or '…'} | {one.padding or ''} |"
        for one in placed[:_MOST_ROWS]
    ]
    table = "\n".join(["| member | offset | size | padding |", "| :-- | --: | --: | --: |", *rows])
    return f"{_packing_text(packing)}: {size}{open_ended}\n\n{table}"


def _is_unsized(type: Type) -> bool:
    return type.array_sizes[:1] == (UNSIZED,)


def _routes(struct: Struct, member: Variable) -> Iterator[list[Variable]]:
    """The chains of members that lead from a struct to a member."""
    for own in struct.members:
        if own is member or (own.place and own.place == member.place):
            yield [own]
        elif own.type.struct and own.type.basic == "struct":
            yield from [[own, *rest] for rest in list(islice(_routes(own.type.struct, member), 1))]


def _written_route(node: Node) -> tuple[Struct, list[Variable]] | None:
    """The block that an access such as `scene.lights[i].color` goes through, and the members on the way."""
    route: list[Variable] = []
    while isinstance(node, Field) or (isinstance(node, Binary) and node.op == "index"):
        if isinstance(node, Field):
            route.insert(0, node.member)
            owner = node.operand.type.struct
            if owner and owner.type.basic != "struct":
                return owner, route
        node = node.children[0]
    if isinstance(node, Symbol) and (block := node.variable.block) and node.variable.name in block.by_name:
        return block, [block.by_name[node.variable.name], *route]
    return None


def _declared_route(view: View, member: Variable) -> tuple[Struct, list[Variable]] | None:
    """The first block that holds the member, itself or in a struct."""
    for _, item in view.unit.items:
        for block in item.declarations if not item.body else ():
            if isinstance(block, Struct) and _is_in_memory(block) and (route := next(_routes(block, member), None)):
                return block, route
    return None


def member_markdown(view: View, member: Variable, use: Node | None) -> str:
    found = _written_route(use) if use else _declared_route(view, member)
    if found is None or not _is_in_memory(found[0]):
        return ""
    block, route = found
    stated = fixed_packing(block.qualifiers.layout)
    packing = stated or "std140"
    owner: Struct | None = block
    row_major = is_row_major(block.qualifiers.layout, False)
    placed: MemberLayout | None = None
    for step in route:
        if owner is None or step not in owner.members:
            return ""
        position = owner.members.index(step)
        if not all(is_measurable(one.type) for one in owner.members[: position + 1]):
            return ""
        placed = member_layouts(owner, packing, row_major)[position]
        row_major = is_row_major(step.qualifiers.layout, row_major)
        owner = step.type.struct
    assert placed
    type = placed.member.type
    within = f" in {inline_code(route[-2].type.name)}" if len(route) > 1 else ""
    facts = [f"offset {placed.offset}{within}", "size set at run time" if _is_unsized(type) else f"size {placed.size}"]
    facts += [f"alignment {placed.alignment}", f"padding {placed.padding}"]
    if type.element:
        facts.append(f"array stride {stride(type, packing, row_major)}")
    if type.innermost.is_matrix:
        facts.append(f"{'row' if row_major else 'column'} stride {stride(type.innermost, packing, row_major)}")
    return f"In the block {inline_code(block.name)}. {_packing_text(stated)}: {', '.join(facts)}"
