"""What kind of storage a variable is, and which part of it an expression names."""

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Binary, Node, Symbol, Unary
from polyshade.glsl.symbols import Variable
from polyshade.source.cache import derived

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


def is_private(variable: Variable) -> bool:
    """Whether only this invocation's own code can change it."""
    return variable.kind in ("local", "parameter") or (variable.kind == "global" and not variable.qualifiers.storage)


def is_input(variable: Variable) -> bool:
    qualifiers = variable.block.qualifiers if variable.block else variable.qualifiers
    words = qualifiers.words | variable.qualifiers.words
    return qualifiers.storage in _INPUT_STORAGE or ("readonly" in words and not words & {"volatile", "coherent"})


def is_shared(variable: Variable) -> bool:
    return "shared" in (variable.type.qualifier, variable.qualifiers.storage)


def length_of(index: Binary) -> int:
    """The number of things that the index selects from; 0 if that is not known."""
    type = index.left.type
    return max(type.array_sizes[0], 0) if type.array_sizes else type.columns or (type.size if type.is_vector else 0)


def has_fixed_length(index: Binary) -> bool:
    """Most built-in arrays are as long as the implementation makes them."""
    root = root_of(index.left)
    is_builtin_array = root and root.name.startswith("gl_") and index.left.type.array_sizes
    return length_of(index) > 0 and not (root and is_builtin_array and not root.name.startswith("gl_TessLevel"))


@derived
def uses_workgroup(item: Checked) -> bool:
    """Whether the function itself has a barrier or touches shared memory."""
    return any(
        is_shared(used) if isinstance(used, Variable) else used.name == "barrier" for *_, used in item.references
    )
