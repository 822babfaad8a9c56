"""A header for C11 and C++11."""

from collections.abc import Iterator

from polyshade.cli.reflection.host_structs import HostStruct, HostStructs, Number
from polyshade.glsl.interface.records import Interface

# Those of C and C++ that GLSL lets a name be.
_RESERVED = (
    "alignas alignof and and_eq asm assert auto bitand bitor catch char class compl concept consteval constexpr"
    " constinit decltype delete enum explicit export extern friend goto inline int8_t int16_t int32_t int64_t long"
    " mutable namespace new noexcept not not_eq NULL nullptr offsetof operator or or_eq private protected public"
    " register requires restrict short signed size_t sizeof static static_assert template this throw try typedef"
    " typeid typename typeof uint8_t uint16_t uint32_t uint64_t union unsigned using virtual volatile xor xor_eq"
    " linux unix"
)


def render(interface: Interface) -> str:
    host = HostStructs(interface, _RESERVED.split(), _RESERVED.split())
    lines = ["/* Made by `polyshade reflect`. */", "#include <assert.h>", "#include <stddef.h>", "#include <stdint.h>"]
    for struct in host.structs:
        lines += ["", *_struct(struct)]
    for tail in host.tails.values():
        lines += ["", f"enum {{ {tail.name}_offset = {tail.offset}, {tail.name}_stride = {tail.element.size} }};"]
    for sentence in host.left_out.values():
        lines += ["", f"/* {sentence} */"]
    return "\n".join(lines) + "\n"


def _type(element: Number | HostStruct) -> str:
    if isinstance(element, HostStruct):
        return f"struct {element.name}"
    if element.family == "float":
        return "float" if element.size == 4 else "double"
    return f"{element.family}{8 * element.size}_t"


def _struct(struct: HostStruct) -> Iterator[str]:
    name = struct.name
    if struct.note:
        yield f"/* {struct.note} */"
    yield f"typedef struct {name} {{"
    for field in struct.fields:
        counts = "".join(f"[{count}]" for count in field.counts)
        yield f"    {_type(field.element)} {field.name}{counts};" + (f" /* {field.note} */" if field.note else "")
    yield f"}} {name};"
    yield f'static_assert(sizeof({name}) == {struct.size}, "the size of {name}");'
    for field in struct.fields:
        if field.member:
            yield f'static_assert(offsetof({name}, {field.name}) == {field.offset}, "the offset of {field.name}");'
