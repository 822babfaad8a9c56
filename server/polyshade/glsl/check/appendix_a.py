"""The limits on loops and indexes that WebGL 1 takes from Appendix A of GLSL ES 1.00."""

from collections.abc import Sequence

from polyshade.glsl.check.context import At, Context
from polyshade.glsl.nodes import Aggregate, Binary, Invalid, Loop, Node, Operator, Symbol, Typed, Unary
from polyshade.glsl.symbols import Variable
from polyshade.glsl.traversal import walk
from polyshade.glsl.trees import Trees
from polyshade.glsl.types import ERROR

_COMPARISONS = ("<", ">", "<=", ">=", "==", "!=")


def _declared_index(loop: Loop) -> Binary | None:
    items = loop.init.items if isinstance(loop.init, Aggregate) and loop.init.op == "declaration" else ()
    return items[0] if len(items) == 1 and isinstance(items[0], Binary) else None


def _is_constant(node: Typed) -> bool:
    return node.type.is_const or node.type is ERROR


def _header_problem(loop: Loop) -> tuple[Node | None, str] | None:
    if loop.type != "for":
        return None, f"only 'for' loops are allowed, not '{loop.type}'"
    start = _declared_index(loop)
    if start is None or not isinstance(start.left, Symbol):
        return loop.init, "a loop must declare and initialize one index, as in 'for (int i = 0; ...'"
    index = start.left.variable
    if str(index.type) not in ("int", "float", "error"):
        return start.left, f"a loop index must be an int or a float, not {index.type}"
    if not _is_constant(start.right):
        return start.right, f"the loop index '{index.name}' must start at a constant expression"
    test, step = loop.condition, loop.expression
    if not (isinstance(test, Binary) and test.op in _COMPARISONS and _names(test.left, index)):
        return test, f"the condition must compare the loop index with a constant, as in '{index.name} < 10'"
    if not _is_constant(test.right):
        return test.right, "a loop's bound must be a constant expression; loop to a constant and 'break' early"
    if isinstance(step, Unary) and step.modifies_state and _names(step.operand, index):
        return None
    if isinstance(step, Binary) and step.op in ("+=", "-=") and _names(step.left, index) and _is_constant(step.right):
        return None
    return step, f"the loop index '{index.name}' must step by ++, --, or += or -= with a constant expression"


def _names(node: Node, variable: Variable) -> bool:
    return isinstance(node, Symbol) and node.variable is variable


def check_loop(c: Context, loop: Loop, written: Sequence[tuple[Variable, Node]]) -> None:
    if problem := _header_problem(loop):
        part, message = problem
        if not c.dropped and not (part and any(isinstance(node, Invalid) for node in walk(part))):
            c.error(part or At(loop.start, loop.header_end), "webgl-limit", f"in WebGL 1 {message}")
        return
    for variable, node in written:
        if loop.index and variable is loop.index.variable:
            message = f"in WebGL 1 the body of a loop may not change its index '{variable.name}'"
            c.error(node, "webgl-limit", message, variable)


def check_indexes(c: Context, body: Trees) -> None:
    starts = [_declared_index(loop) for loop in body.loops]
    indexes = {start.left.variable for start in starts if start and isinstance(start.left, Symbol)}
    for node in body.dynamic_indexes:
        type = node.left.type
        if c.stage != "frag" and type.qualifier == "uniform" and not type.is_opaque:
            continue
        if not all(_fits_an_index(part, indexes) for part in walk(node.right)):
            message = f"in WebGL 1 an index into {c.quote(node.left)} may use only constants and loop indexes"
            c.error(node.right, "webgl-limit", message)


def _fits_an_index(node: Node, loop_indexes: set[Variable]) -> bool:
    if isinstance(node, Symbol):
        return _is_constant(node) or node.variable in loop_indexes
    return not (isinstance(node, Operator) and node.modifies_state)
