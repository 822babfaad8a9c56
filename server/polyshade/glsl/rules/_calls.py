"""Finds the calls of built-in functions, and reads their constant arguments."""

from collections.abc import Callable, Sequence
from functools import cache

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Aggregate, Typed
from polyshade.glsl.traversal import walk
from polyshade.glsl.trees import matching

Test = Callable[[Aggregate], object]


def calls_of(item: Checked, names: tuple[str, ...], test: Test = bool) -> list[tuple[str, Aggregate]]:
    """Those that pass `test`, which is of the kind that `matching` asks for."""
    if item.body:
        calls = item.body.calls
    elif item.references and any(used.name in names for _, _, used in item.references):
        calls = [node for root in item.nodes for node in walk(root) if isinstance(node, Aggregate)]
    else:
        return []
    return [(call.function.name, call) for call in matching(calls, _selector(names, test)) if call.function]


@cache
def _selector(names: tuple[str, ...], test: Test) -> Test:
    wanted = frozenset(names)
    return lambda call: (function := call.function) and function.name in wanted and function.is_builtin and test(call)


def constants(call: Aggregate, *arguments: Typed) -> Sequence[tuple[float, ...]]:
    """The values that meet in each component of the result; nothing unless all these arguments are constant."""
    values = [argument.value for argument in arguments if argument.value and argument.type.is_const]
    if len(values) < len(arguments):
        return ()
    return [tuple(value[at % len(value)] for value in values) for at in range(call.type.size)]


def written(item: Checked, node: Typed) -> str:
    return item.text[node.start : node.end]
