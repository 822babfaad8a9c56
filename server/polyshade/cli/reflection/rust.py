"""A module for Rust 1.77 or later, which has `offset_of!`."""

from collections.abc import Iterator

from polyshade.cli.reflection.host_structs import Field, HostStruct, HostStructs
from polyshade.glsl.interface.records import Interface

_RESERVED = (
    "_ abstract as async await become box core crate dyn enum extern f32 f64 final fn gen i8 i16 i32 i64 impl let loop"
    " macro match mod move mut override priv pub ref self Self static super trait try type typeof u8 u16 u32 u64"
    " unsafe unsized use usize virtual where yield"
)


def render(interface: Interface) -> str:
    host = HostStructs(interface, _RESERVED.split(), _RESERVED.split())
    lines = ["// Made by `polyshade reflect`."]
    for struct in host.structs:
        lines += ["", *_struct(struct)]
    for tail in host.tails.values():
        lines += ["", f"impl {tail.name} {{", f"    pub const OFFSET: usize = {tail.offset};"]
        lines += [f"    pub const STRIDE: usize = {tail.element.size};", "}"]
    for sentence in host.left_out.values():
        lines += ["", f"// {sentence}"]
    return "\n".join(lines) + "\n"


def _type(field: Field) -> str:
    element = field.element
    text = element.name if isinstance(element, HostStruct) else f"{element.family[0]}{8 * element.size}"
    for count in reversed(field.counts):
        text = f"[{text}; {count}]"
    return text


def _struct(struct: HostStruct) -> Iterator[str]:
    name = struct.name
    if struct.note:
        yield f"/// {struct.note}"
    yield from ("#[repr(C)]", "#[derive(Clone, Copy, Debug)]", "#[allow(non_camel_case_types, non_snake_case)]")
    yield f"pub struct {name} {{"
    for field in struct.fields:
        yield f"    pub {field.name}: {_type(field)}," + (f" // {field.note}" if field.note else "")
    yield "}"
    yield f"const _: () = assert!(core::mem::size_of::<{name}>() == {struct.size});"
    for field in struct.fields:
        if field.member:
            yield f"const _: () = assert!(core::mem::offset_of!({name}, {field.name}) == {field.offset});"
