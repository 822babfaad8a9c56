"""`[[unroll]]` and its like, on statements and functions. A compiler ignores those that it does not know."""

from polyshade.glsl.check.context import Context, Syntax

_GATE = (
    "GL_EXT_control_flow_attributes GL_EXT_control_flow_attributes2 GL_EXT_subgroup_uniform_control_flow"
    " GL_EXT_maximal_reconvergence GL_EXT_function_control_attributes GL_QCOM_multiple_wait_queues"
)
_LEAST_ARGUMENT = {
    **dict.fromkeys(("dependency_length", "iteration_multiple"), 1),
    **dict.fromkeys(("min_iterations", "max_iterations", "peel_count", "partial_count"), 0),
}
_OPPOSITES = {"inline": "noinline", "noinline": "inline"}


def attribute_names(c: Context, syntax: Syntax) -> list[str]:
    c.require(syntax, "an attribute in [[ ]]", _GATE)
    names: list[str] = []
    for attribute in syntax.named_children:
        identifier, *listing = attribute.children
        name = c.text_of(identifier)
        if name in _LEAST_ARGUMENT and listing and listing[0].named_children:
            _check_argument(c, name, listing[0].named_children[0])
        if _OPPOSITES.get(name) in names:
            c.error(attribute, "invalid-function", f"'{name}' and '{_OPPOSITES[name]}' cannot stand together")
        names.append(name)
    return names


def _check_argument(c: Context, name: str, syntax: Syntax) -> None:
    node, least = c.expression(syntax), _LEAST_ARGUMENT[name]
    if node.value and node.type.is_integer and node.value[0] < least:
        c.error(node, "invalid-argument", f"'{name}' must be at least {least}, but this is {node.value[0]}")
