"""What may be written, and what may be read."""

from polyshade.glsl import gates
from polyshade.glsl.check.context import Context
from polyshade.glsl.nodes import Binary, Field, Swizzle, Symbol, Typed, Unary
from polyshade.glsl.symbols import Variable
from polyshade.glsl.types import ERROR

_READ_ONLY = {
    "const": "it is a constant",
    "specialization const": "it is a specialization constant",
    "readonly": "it is declared const",
    "uniform": "it is a uniform",
    "attribute": "it is a shader input",
}


def access_path(node: Typed) -> list[Typed]:
    """The node and what it selects from, outermost first, up to a variable, a reference or another expression."""
    path = [node]
    while True:
        if isinstance(node, Field | Swizzle):
            node = node.operand
        elif isinstance(node, Binary) and node.op == "index":
            node = node.left
        else:
            return path
        path.append(node)
        if node.type.basic == "reference" and isinstance(path[-2], Field):
            return path


def root_variable(node: Typed) -> Variable | None:
    root = access_path(node)[-1]
    return root.variable if isinstance(root, Symbol) else None


def memory_words(node: Typed) -> set[str]:
    """The qualifier words of everything on the way to the node."""
    words: set[str] = set()
    for step in access_path(node):
        if isinstance(step, Field):
            words |= step.member.qualifiers.words
        elif isinstance(step, Symbol):
            words |= step.variable.qualifiers.words
    return words


def check_writable(c: Context, node: Typed, action: str) -> None:
    if isinstance(node, Symbol) and node.variable.kind == "local" and not node.type.qualifier:
        c.written.append((node.variable, node))
    elif reason := _why_not_writable(c, node):
        c.error(node, "not-assignable", f"cannot {action} {c.quote(node)}: {reason}", root_variable(node))


def _why_not_writable(c: Context, node: Typed) -> str | None:
    path = access_path(node)
    root = path[-1]
    if any(step.type is ERROR for step in path):
        return None
    for step in path:
        if isinstance(step, Swizzle) and len(set(step.components)) < len(step.components):
            return f"the swizzle '{step.letters}' names a component twice"
    if node.type.contains_opaque and c.lacks(gates.BINDLESS) and not node.type.name.startswith("hitObject"):
        return f"{node.type} is an opaque type"
    if len(path) > 1 and root.type.basic == "reference" and isinstance(path[-2], Field):
        return "it is readonly" if "readonly" in memory_words(node) - _own_words(root) else None
    if not isinstance(root, Symbol):
        return "it is a computed value, not a variable"
    variable = root.variable
    c.written.append((variable, node))
    qualifier = variable.type.qualifier
    if qualifier in _READ_ONLY:
        return _READ_ONLY[qualifier]
    if variable.kind in ("local", "parameter"):
        return None
    if qualifier == "in" or (qualifier == "varying" and c.stage == "frag"):
        return "it is a shader input"
    if qualifier.startswith("hitAttribute") and c.stage not in ("rint", None):
        return "only an intersection shader writes hit attributes"
    if qualifier == "taskPayloadSharedEXT" and c.stage == "mesh":
        return "only a task shader writes the payload"
    if qualifier == "buffer":
        if "readonly" in memory_words(node):
            return "it is readonly"
        if any(name.startswith("shaderrecord") for name in variable.qualifiers.layout):
            return "a shader record is read-only"
    if variable.name == "gl_FragDepth" and c.es and c.find_global("#layout early_fragment_tests"):
        return "the shader asks for early_fragment_tests"
    if c.stage == "tesc" and qualifier == "out" and len(path) > 1 and "patch" not in memory_words(node):
        selected = path[-2]
        per_vertex = variable.kind != "builtin" or variable.name == "gl_out"
        if per_vertex and isinstance(selected, Binary) and not _is_invocation_id(selected.right):
            return "a per-vertex output may be written only at the index gl_InvocationID"
    return None


def _own_words(node: Typed) -> frozenset[str]:
    """Those of the variable that holds a reference say nothing of the memory that it points to."""
    if isinstance(node, Field):
        return node.member.qualifiers.words
    return node.variable.qualifiers.words if isinstance(node, Symbol) else frozenset()


def _is_invocation_id(node: Typed) -> bool:
    return node.type is ERROR or (isinstance(node, Symbol) and node.variable.name == "gl_InvocationID")


def check_readable(c: Context, node: Typed) -> None:
    """Call only for a node whose type has the qualifier `buffer`."""
    if not (isinstance(node, Unary) and node.op == "length") and "writeonly" in memory_words(node):
        c.error(node, "invalid-qualifier", f"cannot read {c.quote(node)}: it is writeonly", root_variable(node))
