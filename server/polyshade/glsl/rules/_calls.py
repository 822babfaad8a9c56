"""Finds the calls of built-in functions, and reads their constant arguments."""

from collections.abc import Container, Iterator, Sequence

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Aggregate, Typed
from polyshade.glsl.traversal import walk


def calls_of(item: Checked, names: Container[str]) -> Iterator[tuple[str, Aggregate]]:
    if item.body:
        calls = item.body.calls
    elif item.references and any(used.name in names for _, _, used in item.references):
        calls = [node for root in item.nodes for node in walk(root) if isinstance(node, Aggregate)]
    else:
        return
    for call in calls:
        if (function := call.function) and function.name in names and function.is_builtin:
            yield function.name, call


def constants(call: Aggregate, *arguments: Typed) -> Sequence[tuple[float, ...]]:
    """The values that meet in each component of the result; nothing unless all these arguments are constant."""
    values = [argument.value for argument in arguments if argument.value and argument.type.is_const]
    if len(values) < len(arguments):
        return ()
    return [tuple(value[at % len(value)] for value in values) for at in range(call.type.size)]


def written(item: Checked, node: Typed) -> str:
    return item.text[node.start : node.end]
