"""Statements other than declarations and loops."""

from collections.abc import Sequence
from itertools import groupby

from polyshade.glsl import gates
from polyshade.glsl.check.attributes import attribute_names
from polyshade.glsl.check.context import EXPRESSIONS, Context, Syntax, kind, statement_handler
from polyshade.glsl.check.conversions import convert, report_mismatch
from polyshade.glsl.check.expressions import condition
from polyshade.glsl.check.lvalues import check_readable
from polyshade.glsl.check.names import builtin_type
from polyshade.glsl.check.variables import declare_after_type
from polyshade.glsl.nodes import Aggregate, Branch, Invalid, Loop, Node, Selection, Switch, Typed
from polyshade.glsl.parse import TooDeep
from polyshade.glsl.symbols import NO_QUALIFIERS
from polyshade.glsl.types import ERROR, VOID
from polyshade.source.limits import NESTING

_IDENTIFIER, _COMPOUND, _CASE = kind("identifier"), kind("compound_statement"), kind("case_label")
_COMMA, _IF, _ATTRIBUTED = kind("comma_expression"), kind("if_statement"), kind("attributed_statement")
_EXTENSION_STATEMENTS = {
    "demote": "frag GL_EXT_demote_to_helper_invocation",
    "terminateInvocation": "frag GL_EXT_terminate_invocation",
    "ignoreIntersectionEXT": "rahit GL_EXT_ray_tracing",
    "terminateRayEXT": "rahit GL_EXT_ray_tracing",
}


def sequence(syntax: Syntax, items: Sequence[Node]) -> Aggregate:
    return Aggregate(syntax.start_byte, syntax.end_byte, VOID, None, "sequence", items)


def unscoped(c: Context, syntax: Syntax) -> Node:
    """A statement whose braces, if it has any, open no scope: the body of a loop."""
    if syntax.kind_id != _COMPOUND:
        return c.statement(syntax)
    return sequence(syntax, c.each(syntax.named_children, Context.statement))


def scoped(c: Context, syntax: Syntax) -> Node:
    # Brackets are counted before parsing, but statements also nest without them.
    if len(c.scopes) > NESTING and syntax.kind_id != _COMPOUND:
        raise TooDeep(syntax.start_byte)
    c.open_scope()
    node = unscoped(c, syntax)
    c.close_scope(node.end)
    return node


statement_handler("compound_statement")(scoped)


@statement_handler("empty_statement")
def _empty(c: Context, syntax: Syntax) -> Node:
    if c.function is None:
        c.require(syntax, "a ';' that ends no declaration", "460 es100-100")
    return sequence(syntax, [])


@statement_handler("expression_statement")
def _expression(c: Context, syntax: Syntax) -> Node:
    inner = syntax.children[0]
    if inner.kind_id == _IDENTIFIER:
        name = c.text_of(inner)
        if name in _EXTENSION_STATEMENTS and c.find(name) is None:
            c.require(inner, f"'{name}'", _EXTENSION_STATEMENTS[name])
            c.jumps.append(Branch(syntax.start_byte, syntax.end_byte, name))
            return c.jumps[-1]
        if builtin_type(name, c.dialect) or hasattr(c.find(name), "members"):
            return Aggregate(syntax.start_byte, syntax.end_byte, VOID, None, "declaration", [], text=name)
    elif inner.kind_id == _COMMA:
        parts = _between_commas(inner)
        if builtin_type(c.text_of(parts[0]), c.dialect) and all(map(_could_declare, parts)):
            return declare_after_type(c, syntax, parts, NO_QUALIFIERS)
    node = EXPRESSIONS[inner.kind_id](c, inner)
    if isinstance(node, Invalid):
        node.may_act = True
    return node


def _between_commas(syntax: Syntax) -> list[Syntax]:
    parts = []
    while syntax.kind_id == _COMMA:
        syntax, _, last = syntax.children
        parts.append(last)
    return [syntax, *reversed(parts)]


def _could_declare(syntax: Syntax) -> bool:
    return syntax.kind_id == _IDENTIFIER or [part.type for part in syntax.children[:2]] == ["identifier", "="]


@statement_handler("attributed_statement")
def _attributed(c: Context, syntax: Syntax) -> Node:
    names = []
    while syntax.kind_id == _ATTRIBUTED:
        attributes, syntax = syntax.children
        names += attribute_names(c, attributes)
    node = c.statement(syntax)
    if isinstance(node, Loop) and "unroll" in names:
        node.unroll = True
    return node


@statement_handler("if_statement")
def _if(c: Context, syntax: Syntax) -> Node:
    """An `else if` declares nothing, so a chain of them is flat."""
    chain: list[Selection] = []
    rest: Syntax | None = syntax
    while rest and rest.kind_id == _IF:
        parts = rest.children
        test = condition(c, parts[2])
        if not chain:
            c.enclosing.append("if")
        chain.append(Selection(rest.start_byte, rest.end_byte, test, scoped(c, parts[4]), None))
        rest = parts[6] if len(parts) > 6 else None
    for node, following in zip(chain, [*chain[1:], rest and scoped(c, rest)], strict=True):
        node.if_false = following
    c.enclosing.pop()
    return chain[0]


@statement_handler("jump_statement")
def _jump(c: Context, syntax: Syntax) -> Node:
    parts = syntax.children
    word = parts[0].type
    node = Branch(syntax.start_byte, syntax.end_byte, word)
    c.jumps.append(node)
    if word == "return":
        node.expression = _returned(c, syntax, c.expression(parts[1]) if len(parts) > 2 else None)
    elif word == "discard":
        c.require(parts[0], "'discard'", "frag")
    elif "loop" not in c.enclosing and not (word == "break" and "switch" in c.enclosing) and not c.dropped:
        c.error(parts[0], "misplaced-statement", f"'{word}' must be inside a loop" + " or switch" * (word == "break"))
    return node


def _returned(c: Context, syntax: Syntax, value: Typed | None) -> Typed | None:
    function = c.function
    c.has_returned = c.returns_value = True
    if function is None or function.returns is ERROR:
        return value
    name, returns = function.name, function.returns
    if value is None:
        if returns.bare is not VOID:
            c.error(syntax, "invalid-return", f"'{name}' returns {returns}, so 'return' needs a value")
        return None
    if returns.bare is VOID:
        if value.end > value.start:
            c.error(value, "invalid-return", f"'{name}' returns void, so 'return' takes no value")
        return value
    if value.type.qualifier == "buffer":
        check_readable(c, value)
    converted = convert(c, value, returns)
    if converted is None:
        report_mismatch(c, value, returns, f"'{name}' returns {returns}, but this is {value.type}")
    return converted or value


@statement_handler("case_label")
def _stray_label(c: Context, syntax: Syntax) -> Node:
    if not c.dropped:
        c.error(syntax, "invalid-switch", "a label must stand directly in the braces of a switch")
    return c.invalid(syntax)


@statement_handler("switch_statement")
def _switch(c: Context, syntax: Syntax) -> Node:
    parts = syntax.children
    c.require(parts[0], "'switch'", gates.INTEGER_OPERATORS)
    selector = c.expression(parts[2])
    if selector.type.qualifier == "buffer":
        check_readable(c, selector)
    if selector.type is not ERROR and not (selector.type.is_integer and selector.type.is_scalar):
        c.error(
            selector, "invalid-switch", f"a switch selects by an integer, but {c.quote(selector)} is {selector.type}"
        )
    statements = parts[4].named_children
    if statements and statements[0].kind_id != _CASE and not c.dropped:
        c.error(statements[0], "invalid-switch", "a statement cannot come before the first label of a switch")
    c.open_scope()
    c.enclosing.append("switch")
    seen: set[int | None] = set()
    items: list[Node] = []
    for is_label, group in groupby(statements, lambda part: part.kind_id == _CASE):
        row = [*group]
        items += [_label(c, part, selector, seen) for part in row] if is_label else c.each(row, Context.statement)
    c.enclosing.pop()
    c.close_scope(syntax.end_byte)
    if statements and statements[-1].kind_id == _CASE and c.is_only("130-430 460 es300-300 es320") and not c.dropped:
        c.error(statements[-1], "invalid-switch", "the last label needs a statement after it; add 'break;'")
    return Switch(syntax.start_byte, syntax.end_byte, selector, sequence(parts[4], items))


def _label(c: Context, syntax: Syntax, selector: Typed, seen: set[int | None]) -> Branch:
    parts = syntax.children
    value = c.expression(parts[1]) if len(parts) == 3 else None
    node = Branch(syntax.start_byte, syntax.end_byte, parts[0].type, value)
    key = None
    if value:
        type = value.type
        if type is ERROR:
            return node
        if not (type.is_integer and type.is_scalar and type.qualifier.endswith("const")):
            c.error(value, "invalid-switch", f"a label must be a constant integer, but this is {type.description}")
            return node
        if c.es and selector.type.is_integer and type.basic != selector.type.basic and c.lacks(gates.INT_TO_UINT):
            c.error(value, "invalid-switch", f"this label is {type}, but the switch selects by {selector.type}")
        if value.value is None:
            return node
        key = int(value.value[0])
    if key in seen:
        c.error(syntax, "invalid-switch", f"this switch already has the label {c.quote(syntax)}")
    seen.add(key)
    return node
