"""What built-in functions ask of an argument beyond its type. A parameter names its demand by a word in its row."""

from collections.abc import Callable

from polyshade.glsl import gates
from polyshade.glsl.check import generic_types, names
from polyshade.glsl.check.context import Context
from polyshade.glsl.check.conversions import CONSTANTS
from polyshade.glsl.check.lvalues import access_path, memory_words
from polyshade.glsl.nodes import Aggregate, Field, Swizzle, Symbol, Typed
from polyshade.glsl.symbols import Function
from polyshade.glsl.types import ERROR, SCALARS

_ACQUIRE, _RELEASE, _BOTH, _AVAILABLE, _VISIBLE, _VOLATILE = 2, 4, 8, 0x2000, 0x4000, 0x8000
_ORDERS = _ACQUIRE | _RELEASE | _BOTH
_STORAGE_CLASSES = 0x40 | 0x100 | 0x800 | 0x1000
_ATOMIC_FORMATS = {"r32i", "r32ui", "r32f", "r64i", "r64ui", "rg16f", "rgba16f", "size1x32"}

Demand = Callable[[Context, Typed, str], str | None]
"""Given the argument and the function's name, says what it must be and is not."""


def _constant(c: Context, argument: Typed, name: str) -> str | None:
    return None if argument.type.qualifier in CONSTANTS else "a constant expression"


def _offset(c: Context, argument: Typed, name: str) -> str | None:
    if c.is_only("GL_EXT_texture_offset_non_const GL_NV_gpu_shader5"):
        return None
    low, high = (names.builtin_limit(c, f"gl_{end}ProgramTexelOffset") or 0 for end in ("Min", "Max"))
    if argument.value and not all(low <= part <= high for part in argument.value):
        return f"from {low} to {high}"
    return _constant(c, argument, name)


def _constant_unless(gate: str) -> Demand:
    return lambda c, argument, name: _constant(c, argument, name) if c.lacks(gate) else None


def _component(c: Context, argument: Typed, name: str) -> str | None:
    return "0, 1, 2 or 3" if argument.value and not 0 <= argument.value[0] <= 3 else _constant(c, argument, name)


def _cluster(c: Context, argument: Typed, name: str) -> str | None:
    if argument.value and int(argument.value[0]).bit_count() != 1:
        return "a power of 2"
    return _constant(c, argument, name)


def _extended(c: Context, argument: Typed, name: str) -> None:
    basic = argument.type.basic
    if basic in SCALARS and SCALARS[basic].bits != 32 and basic != "double":
        width = basic.removeprefix("u").removesuffix("_t")
        c.require(argument, f"'{name}' on {argument.type}", f"GL_EXT_shader_subgroup_extended_types_{width}")


def _input(c: Context, argument: Typed, name: str) -> str | None:
    path = access_path(argument)
    if not isinstance(path[-1], Symbol) or path[-1].type.qualifier not in ("in", "varying"):
        return "a shader input"
    if c.lacks("440") and any(isinstance(step, Swizzle) for step in path):
        return f"without a swizzle in {c.dialect.name}"
    if c.es and any(isinstance(step, Field) and step.operand.type.basic == "struct" for step in path):
        return "no member of a struct"
    return None


def _memory(c: Context, argument: Typed, name: str) -> str | None:
    shared = argument.type.qualifier in ("buffer", "shared", "taskPayloadSharedEXT")
    return None if shared or "taskNV" in memory_words(argument) else "a buffer or shared variable"


def _elements(c: Context, argument: Typed, name: str) -> str | None:
    return _memory(c, argument, name) if argument.type.element else "an array"


def _wide_index(c: Context, argument: Typed, name: str) -> str | None:
    if not (argument.type.is_integer and argument.type.is_scalar):
        return "an integer"
    if SCALARS[argument.type.basic].bits == 64:
        c.require(argument, "a 64-bit index", "GL_EXT_shader_64bit_indexing")
    return None


def _reads(c: Context, argument: Typed, name: str) -> str | None:
    if "writeonly" in memory_words(argument):
        return "readable, but it is writeonly"
    return None


def _writes(c: Context, argument: Typed, name: str) -> str | None:
    return "writable, but it is readonly" if "readonly" in memory_words(argument) else None


def _atomic_image(c: Context, argument: Typed, name: str) -> str | None:
    root = access_path(argument)[-1]
    if isinstance(root, Symbol) and root.variable.kind == "global" and root.type.is_opaque:
        if not root.variable.qualifiers.layout.keys() & _ATOMIC_FORMATS and c.lacks(gates.BINDLESS):
            return "an image with the format r32i, r32ui or r32f"
    return (None if name.endswith("Store") else _reads(c, argument, name)) or (
        None if name.endswith("Load") else _writes(c, argument, name)
    )


def _located(space: str) -> Demand:
    def demand(c: Context, argument: Typed, name: str) -> str | None:
        if argument.value and name.endswith("EXT") and not name.startswith("hit"):
            if not c.find_global(f"#location {space} {argument.value[0]} 0"):
                message = f"the last argument of '{name}' must be the location of a {space} variable"
                c.error(argument, "invalid-argument", message, excusable=True)
        return _constant(c, argument, name)

    return demand


def _storage(c: Context, argument: Typed, name: str) -> str | None:
    if argument.value and int(argument.value[0]) & ~_STORAGE_CLASSES:
        return "made of the gl_StorageSemantics constants"
    return _constant(c, argument, name)


def _semantics(c: Context, argument: Typed, name: str) -> str | None:
    if not argument.value:
        return _constant(c, argument, name)
    bits = int(argument.value[0])
    if bits & ~(_ORDERS | _AVAILABLE | _VISIBLE | _VOLATILE):
        return "made of the gl_Semantics constants"
    if (bits & _ORDERS).bit_count() > 1 or (name == "memoryBarrier" and not bits & _ORDERS):
        return "one of acquire, release and acquire-release"
    if bits & (_ACQUIRE | _BOTH) and name.endswith(("Store", "Arrive")):
        return "without acquire semantics"
    if bits & (_RELEASE | _BOTH) and name.endswith(("Load", "Wait")):
        return "without release semantics"
    if bits & _AVAILABLE and not bits & (_RELEASE | _BOTH):
        return "release too, to make writes available"
    if bits & _VISIBLE and not bits & (_ACQUIRE | _BOTH):
        return "acquire too, to make writes visible"
    return "without gl_SemanticsVolatile" if bits & _VOLATILE and "Barrier" in name else None


_DEMANDS: dict[str, Demand] = {
    "const": _constant,
    "scope": _constant,
    "offset": _offset,
    "gather": _constant_unless(gates.GPU_SHADER_5),
    "offsets": _constant_unless("GL_NV_gpu_shader5"),
    "lane": _constant_unless("spirv"),
    "index": _wide_index,
    "component": _component,
    "stream": _component,
    "cluster": _cluster,
    "extended": _extended,
    "input": _input,
    "memory": _memory,
    "elements": _elements,
    "reads": _reads,
    "writes": _writes,
    "atomic": _atomic_image,
    "payload": _located("rayPayload"),
    "callable": _located("callableData"),
    "storage": _storage,
    "semantics": _semantics,
}


def _tensor_access(arguments: list[Typed]) -> str | None:
    tensor, coordinates, data = (argument.type for argument in arguments[:3])
    if len(tensor.arguments) == 2 and isinstance(rank := tensor.arguments[1], int):
        if 0 < coordinates.element_count != rank:
            return f"{rank} coordinates"
        if data.innermost is not tensor.arguments[0]:
            return f"data of the type {tensor.arguments[0]}"
    return "constant operands" if arguments[3:] and arguments[3].type.qualifier not in CONSTANTS else None


def _tensor_size(arguments: list[Typed]) -> str | None:
    rank, dimension = arguments[0].type.arguments[-1:], arguments[1].value
    return (
        "a dimension below the rank"
        if dimension and any(isinstance(n, int) and n <= dimension[0] for n in rank)
        else None
    )


_JOINT_DEMANDS: dict[str, Callable[[list[Typed]], str | None]] = {
    "coopMatMulAdd": lambda arguments: generic_types.product_problem(*(each.type for each in arguments[:3])),
    "tensorReadARM": _tensor_access,
    "tensorWriteARM": _tensor_access,
    "tensorSizeARM": _tensor_size,
}
"""What a function asks of its arguments together."""


def _check_storage_with_order(c: Context, call: Aggregate, function: Function) -> None:
    """Storage classes and an ordering mean something only together."""
    for number, parameter in enumerate(function.parameters):
        if "semantics" in parameter.qualifiers.words:
            storage, semantics = (argument.value for argument in call.arguments[number - 1 : number + 1])
            if storage and semantics and bool(storage[0]) != bool(int(semantics[0]) & _ORDERS):
                if not (c.item.findings and c.item.findings[-1].start >= call.start):
                    message = f"'{function.name}' needs storage semantics with acquire or release, or neither"
                    c.error(call, "invalid-argument", message)


def check_arguments(c: Context, call: Aggregate, function: Function) -> None:
    for parameter, argument in zip(function.parameters, call.items, strict=False):
        for word in parameter.qualifiers.words:
            if word in _DEMANDS and isinstance(argument, Typed) and argument.type is not ERROR:
                if wanted := _DEMANDS[word](c, argument, function.name):
                    message = f"the argument '{parameter.name}' of '{function.name}' must be {wanted}"
                    c.error(argument, "invalid-argument", message)
    _check_storage_with_order(c, call, function)
    if function.name in _JOINT_DEMANDS and (wanted := _JOINT_DEMANDS[function.name](call.arguments)):
        c.error(call, "invalid-argument", f"'{function.name}' needs {wanted}")
