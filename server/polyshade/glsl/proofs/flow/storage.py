"""What kind of storage a variable is, and which part of it an expression names."""

from polyshade.glsl.nodes import Binary, Field, Node, Symbol, Typed, Unary
from polyshade.glsl.symbols import Variable

_INPUT_STORAGE = ("uniform", "in", "attribute", "const")


def root_of(node: Node) -> Variable | None:
    """The variable of which the expression names a part."""
    while True:
        if isinstance(node, Unary) and node.op in ("field", "swizzle"):
            node = node.operand
        elif isinstance(node, Binary) and node.op == "index":
            node = node.left
        else:
            return node.variable if isinstance(node, Symbol) else None


def global_name(node: Typed) -> str:
    """For a global or a member of one; else empty."""
    if isinstance(node, Field) and node.operand.type.basic != "reference":
        owner = global_name(node.operand)
        return owner and f"{owner}.{node.member.name}"
    return node.variable.name if isinstance(node, Symbol) and node.variable.kind == "global" else ""


def declaration_of(array: Typed) -> tuple[Variable | None, int]:
    """The variable or member that an expression names, and the number of indexes after it."""
    node, indexes = array, 0
    while isinstance(node, Binary) and node.op == "index":
        node, indexes = node.left, indexes + 1
    return node.variable if isinstance(node, Symbol) else node.member if isinstance(node, Field) else None, indexes


def storage_of(variable: Variable) -> str:
    return (variable.block or variable).qualifiers.storage if variable.kind != "parameter" else ""


def is_private(variable: Variable) -> bool:
    """Whether only this invocation's own code can change it."""
    return variable.kind in ("local", "parameter") or (variable.kind == "global" and not storage_of(variable))


def is_input(variable: Variable) -> bool:
    qualifiers = variable.block.qualifiers if variable.block else variable.qualifiers
    words = qualifiers.words | variable.qualifiers.words
    return qualifiers.storage in _INPUT_STORAGE or ("readonly" in words and not words & {"volatile", "coherent"})


def is_shared(variable: Variable) -> bool:
    return variable.type.qualifier == "shared" or storage_of(variable) == "shared"


def length_of(index: Binary) -> int:
    """The number of things that the index selects from; 0 if that is not known."""
    type = index.left.type
    return max(type.array_sizes[0], 0) if type.array_sizes else type.columns or (type.size if type.is_vector else 0)


def has_fixed_length(index: Binary) -> bool:
    """Most built-in arrays are as long as the implementation makes them."""
    root = root_of(index.left)
    is_builtin_array = root and root.name.startswith("gl_") and index.left.type.array_sizes
    return length_of(index) > 0 and not (root and is_builtin_array and not root.name.startswith("gl_TessLevel"))
