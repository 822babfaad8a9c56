"""Specialization constants, and the arrays that they size."""

from polyshade.glsl.check.context import Context, Syntax, Where, kind
from polyshade.glsl.nodes import Binary, Field, Symbol, Typed
from polyshade.glsl.symbols import Variable
from polyshade.glsl.types import ERROR, UNKNOWN_SIZE

_ARRAY_SIZE = kind("array_size")


def declare_constant(c: Context, variable: Variable, value: Typed) -> None:
    if not (variable.type.is_scalar or variable.type is ERROR):
        c.error(value, "invalid-layout", f"a specialization constant must be a scalar, not {variable.type}")
    else:
        variable.default = value.value
        claim_id(c, value, variable, variable.qualifiers.layout["constant_id"])


def claim_id(c: Context, where: Where, variable: Variable, number: int | None) -> None:
    if number is not None:
        other = c.find_global(f"#constant {number}")
        if isinstance(other, Variable):
            c.error(where, "overlapping-layout", f"constant_id {number} is already used by '{other.name}'", other)
        c.bind_global(f"#constant {number}", variable)


def note_sizes(c: Context, declarator: Syntax, variable: Variable) -> None:
    """Sets `size_nodes`."""
    if UNKNOWN_SIZE not in variable.type.array_sizes or not c.specialized_sizes:
        return
    specifier = declarator.parent and declarator.parent.child_by_field_name("type")
    written = [*declarator.children, *(specifier.children if specifier else ())]
    nodes = tuple([c.specialized_sizes.get(part.start_byte) for part in written if part.kind_id == _ARRAY_SIZE])
    variable.size_nodes = nodes if any(nodes) else ()


def check_inner_sizes(c: Context, where: Where, variable: Variable) -> None:
    """Of a global or a block."""
    if any(variable.size_nodes[1:]) and variable.qualifiers.storage not in ("", "const", "shared"):
        c.error(where, "invalid-array", "only the first size of this array of arrays may be a specialization constant")


def _size_nodes(array: Typed) -> tuple[object, ...]:
    indexed = 0
    while isinstance(array, Binary) and array.op == "index":
        array, indexed = array.left, indexed + 1
    declared = array.variable if isinstance(array, Symbol) else array.member if isinstance(array, Field) else None
    return declared.size_nodes[indexed:] if declared else ()


def default_length(array: Typed) -> int | None:
    """Of an array whose size is the name of a specialization constant."""
    size = next(iter(_size_nodes(array)), None)
    return int(size.variable.default[0]) if isinstance(size, Symbol) and size.variable.default else None


def check_whole_use(c: Context, value: Typed, action: str) -> None:
    """SPIR-V has no way to copy or compare what has such an array in it."""
    type = value.type
    if any(_size_nodes(value)) or (type.basic == "struct" and type.struct and type.struct.holds_specialized_array):
        message = f"cannot {action} {c.quote(value)} as a whole: a specialization constant gives it its size"
        c.error(value, "invalid-array", message)
