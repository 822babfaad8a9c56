"""TypeScript has no structs, so each is a type for its values, a table of its bytes, and a function that writes it."""

from collections.abc import Iterator

from polyshade.cli.reflection.host_structs import Field, HostStruct, HostStructs
from polyshade.glsl.interface.records import Declared, Interface

_RESERVED = (
    "any ArrayLike await bigint boolean catch class DataView debugger delete enum export extends finally function"
    " implements import instanceof interface let never new null number object package private protected public"
    " RangeError static string super symbol this throw try typeof undefined unknown var with yield"
)


def render(interface: Interface) -> str:
    # A property may have any name, so only the types' names are changed.
    host = HostStructs(interface, _RESERVED.split(), ())
    lines = ["// Made by `polyshade reflect`. Matrices are given column by column, however they lie in memory."]
    for struct in host.structs:
        lines += ["", *_values(struct), *_table(struct), *_writer(struct)]
    for tail in host.tails.values():
        lines += [
            "",
            f"export const {tail.name}Array = {{ offset: {tail.offset}, stride: {tail.element.size} }} as const;",
        ]
    for sentence in host.left_out.values():
        lines += ["", f"// {sentence}"]
    return "\n".join([*lines, *([] if host.structs else ["export {};"])]) + "\n"


def _value_type(field: Field, member: Declared) -> str:
    element, shape = field.element, member.type
    if field.is_raw:
        return "ArrayLike<number>"
    if isinstance(element, HostStruct):
        text = element.name
    else:
        text = "bigint" if element.size == 8 and element.family != "float" else "number"
    depth = len(shape.array_sizes) + (shape.size > 1)
    return "ArrayLike<" * depth + text + ">" * depth


def _values(struct: HostStruct) -> Iterator[str]:
    if struct.note:
        yield f"/** {struct.note} */"
    yield f"export interface {struct.name} {{"
    for field in struct.fields:
        if field.member:
            yield f"  {field.name}: {_value_type(field, field.member)}; // {field.note}"
    yield "}"


def _table(struct: HostStruct) -> Iterator[str]:
    yield from (f"export const {struct.name}Layout = {{", f"  size: {struct.size},", "  fields: {")
    for field in struct.fields:
        yield f"    {field.name}: {{ offset: {field.offset}, size: {field.size} }},"
    yield from ("  },", "} as const;")


def _writer(struct: HostStruct) -> Iterator[str]:
    name = struct.name
    yield f"export function write_{name}(view: DataView, value: {name}, at = 0): void {{"
    yield f'  if (at + {struct.size} > view.byteLength) throw new RangeError("{name} needs {struct.size} bytes");'
    for field in struct.fields:
        if field.member:
            yield "  " + _store(field, field.member)
    yield "}"


def _store(field: Field, member: Declared) -> str:
    element, shape, place = field.element, member.type, member.placement
    loops: list[str] = []
    at, source = [f"at + {field.offset}"], f"value.{field.name}"

    def step(count: int, stride: int) -> str:
        index = f"i{len(loops)}"
        loops.append(f"for (let {index} = 0; {index} < {count}; {index}++) ")
        at.append(f"{index} * {stride}")
        return index

    stride = field.size
    for count in field.counts if field.is_raw else shape.array_sizes:
        stride //= count
        source += f"[{step(count, stride)}]!"
    if isinstance(element, HostStruct):
        return f"{''.join(loops)}write_{element.name}(view, {source}, {' + '.join(at)});"
    if place and place.matrix_stride and not field.is_raw:
        across, down = (
            (element.size, place.matrix_stride) if place.is_row_major else (place.matrix_stride, element.size)
        )
        source += f"[{step(shape.columns, across)} * {shape.size} + {step(shape.size, down)}]!"
    elif shape.size > 1 and not field.is_raw:
        source += f"[{step(shape.size, element.size)}]!"
    is_big = element.size == 8 and element.family != "float"
    setter = f"set{'Big' * is_big}{element.family.title()}{8 * element.size}"
    return f"{''.join(loops)}view.{setter}({' + '.join(at)}, {source}{', true' * (element.size > 1)});"
