"""`for`, `while` and `do` statements."""

from polyshade.glsl.check import appendix_a
from polyshade.glsl.check.context import Context, Syntax, kind, statement_handler
from polyshade.glsl.check.expressions import check_condition, condition
from polyshade.glsl.check.statements import scoped, unscoped
from polyshade.glsl.check.variables import declare_condition
from polyshade.glsl.nodes import Aggregate, Binary, Loop, LoopIndex, LoopType, Node, Symbol, Typed, Unary
from polyshade.glsl.parse import TooDeep
from polyshade.glsl.symbols import Variable
from polyshade.glsl.traversal import walk
from polyshade.source.limits import NESTING

_CONDITION_DECLARATION, _EMPTY = kind("condition_declaration"), kind("empty_statement")
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "==": "==", "!=": "!="}


def _condition(c: Context, syntax: Syntax) -> Typed:
    if syntax.kind_id != _CONDITION_DECLARATION:
        return condition(c, syntax)
    node = declare_condition(c, syntax)
    check_condition(c, node)
    return node


def _loop(c: Context, syntax: Syntax, type: LoopType) -> Loop:
    field = syntax.child_by_field_name
    start, test, step, body = field("init"), field("condition"), field("step"), field("body")
    assert body is not None
    position, first_index, first_write = len(c.loops), len(c.dynamic_indexes), 0
    if len(c.scopes) > NESTING and body.type != "compound_statement":
        raise TooDeep(syntax.start_byte)
    c.open_scope()
    c.enclosing.append("loop")
    if type == "do-while":
        inner = scoped(c, body)
        loop = Loop(syntax.start_byte, syntax.end_byte, type, None, test and _condition(c, test), None, inner)
    else:
        init = c.statement(start) if start and start.kind_id != _EMPTY else None
        header = test and _condition(c, test), step and c.expression(step)
        first_write = len(c.written)
        inner = unscoped(c, body)
        loop = Loop(syntax.start_byte, syntax.end_byte, type, init, *header, inner)
    c.enclosing.pop()
    c.close_scope(loop.end)
    loop.header_end = syntax.children[0 if type == "do-while" else -2].end_byte
    loop.index = _index(loop)
    c.loops.insert(position, loop)
    if loop.index:
        if any(variable is loop.index.variable for variable, _ in c.written[first_write:]):
            loop.index = loop.index._replace(is_written=True)
        selectors = [node.right for node in c.dynamic_indexes[first_index:] if "sampler" in node.left.type.basic]
        loop.unroll = any(_is(part, loop.index.variable) for selector in selectors for part in walk(selector))
    if c.dialect.target == "webgl1":
        appendix_a.check_loop(c, loop, c.written[first_write:])
    return loop


statement_handler("for_statement")(lambda c, syntax: _loop(c, syntax, "for"))
statement_handler("while_statement")(lambda c, syntax: _loop(c, syntax, "while"))
statement_handler("do_statement")(lambda c, syntax: _loop(c, syntax, "do-while"))


def _is(node: Node, variable: Variable) -> bool:
    if isinstance(node, Unary) and node.op == "convert":
        node = node.operand
    return isinstance(node, Symbol) and node.variable is variable


def _index(loop: Loop) -> LoopIndex | None:
    test = loop.condition
    if not (isinstance(test, Binary) and test.op in _MIRRORED and loop.init):
        return None
    for start in loop.init.items if isinstance(loop.init, Aggregate) else [loop.init]:
        if isinstance(start, Binary) and start.op in ("initialize", "=") and isinstance(start.left, Symbol):
            variable = start.left.variable
            step = _step(loop.expression, variable)
            if _is(test.left, variable):
                return LoopIndex(variable, start.right, test.op, test.right, step)
            if _is(test.right, variable):
                return LoopIndex(variable, start.right, _MIRRORED[test.op], test.left, step)
    return None


def _step(node: Typed | None, variable: Variable) -> float | None:
    if isinstance(node, Unary) and node.modifies_state and _is(node.operand, variable):
        return 1 if node.op.endswith("++") else -1
    if not (isinstance(node, Binary) and _is(node.left, variable) and variable.type.is_scalar):
        return None
    if node.op == "=" and isinstance(node.right, Binary) and _is(node.right.left, variable):
        node = node.right
    if node.op in ("+", "-", "+=", "-=") and node.right.value:
        return node.right.value[0] if node.op[0] == "+" else -node.right.value[0]
    return None
