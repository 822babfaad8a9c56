"""For reading."""

from collections.abc import Iterator

from polyshade.cli.reflection.facts import blocks_of, kind_of, packing_of, set_of, value_of
from polyshade.glsl.dialect import STAGE_NAMES
from polyshade.glsl.interface.records import Declared, Interface
from polyshade.source.wording import counted

_STATED = ("location", "component", "index", "binding", "constant_id")


def render(interface: Interface) -> str:
    blocks = blocks_of(interface)
    stage = f"{STAGE_NAMES[interface.stage]} shader" if interface.stage else "shader of no known stage"
    lines = [", ".join(str(part) for part in (stage, interface.version, interface.target) if part)]
    parts = interface.inputs, interface.outputs, interface.uniforms, interface.constants
    for title, declared in zip(("inputs", "outputs", "uniforms", "constants"), parts, strict=True):
        if declared:
            lines += ["", title, *_table([row for one in declared for row in _variable(one, interface, 0)])]
    for block in blocks:
        lines += ["", *_block(block, interface)]
    return "\n".join(lines) + "\n"


def _table(rows: list[list[str]], numbers: int = 0) -> list[str]:
    """The first `numbers` columns are set flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligners = [str.rjust if index < numbers else str.ljust for index in range(len(widths))]
    cells = [[align(cell, width) for align, cell, width in zip(aligners, row, widths, strict=True)] for row in rows]
    return [("  " + "  ".join(row)).rstrip() for row in cells]


def _facts(declared: Declared, interface: Interface) -> list[str]:
    number = set_of(declared, interface)
    facts = [] if number is None else [f"set {number}"]
    return facts + [f"{name} {declared.layout[name]}" for name in _STATED if declared.layout.get(name) is not None]


def _variable(declared: Declared, interface: Interface, depth: int) -> Iterator[list[str]]:
    facts = _facts(declared, interface)
    facts += [] if declared.value is None else [f"default {str(value_of(declared)).lower()}"]
    facts += [] if declared.use.is_named or depth else ["unused"]
    yield ["  " * depth + str(declared.type), declared.instance or declared.name, ", ".join(facts)]
    for member in declared.type.members:
        yield from _variable(member, interface, depth + 1)


def _block(block: Declared, interface: Interface) -> list[str]:
    size, packing = block.type.end, packing_of(block)
    is_open = packing in ("shared", "packed")
    facts = [f"{packing} (the driver chooses the offsets)" if is_open else str(packing), *_facts(block, interface)]
    facts += [] if size is None else [counted(size, "byte")]
    rows = [row for member in block.type.members for row in _member(member, 0, 0)]
    title = f"{kind_of(block)} {block.name}{block.type.array_suffix}: {', '.join(facts)}"
    return [title, *_table([["offset", "size", "", "", ""], *rows], 2)]


def _member(member: Declared, base: int | None, depth: int) -> Iterator[list[str]]:
    """Offsets count from the start of the block, into the first element of each array."""
    place = member.placement
    offset = base + place.offset if place and base is not None else None
    facts = [f"array stride {place.array_stride}"] if place and place.array_stride else []
    if place and place.matrix_stride:
        facts.append(f"{'row' if place.is_row_major else 'column'} stride {place.matrix_stride}")
    numbers = ["?" if number is None else str(number) for number in (offset, place.size if place else None)]
    yield [*numbers, "  " * depth + str(member.type), member.name, ", ".join(facts)]
    for inner in member.type.members:
        yield from _member(inner, offset, depth + 1)
