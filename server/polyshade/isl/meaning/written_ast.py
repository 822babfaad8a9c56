"""The program that an AST in YAML spells out. This needs no islpy, which has no reader for it."""

from polyshade.isl.nodes import Constant, Items, Node, Record
from polyshade.polyhedra.program import Apply, Block, Expression, For, If, Mark, Statement, User


def statement(node: Node | None) -> Statement:
    """Of a valid node. isl lets a body be left out."""
    if isinstance(node, Items):
        return Block(tuple(statement(item) for item in node.items), node.span)
    if not isinstance(node, Record):
        return Block(())
    if node.kind == "ast_for":
        iterator, body = str(expression(node.get("iterator"))), statement(node.get("body"))
        if node.entry("value"):
            return For(iterator, expression(node.get("value")), None, 1, body, span=node.span)
        init, condition, step = (expression(node.get(key)) for key in ("init", "cond", "inc"))
        return For(iterator, init, condition, step, body, span=node.span)
    if node.kind == "ast_if":
        otherwise = statement(node.get("else")) if node.entry("else") else None
        return If(expression(node.get("guard")), statement(node.get("then")), otherwise, node.span)
    if node.kind == "ast_mark":
        return Mark(_text(node.get("mark")), statement(node.get("node")), node.span)
    return User(expression(node.get("user")), node.span)


def expression(node: Node | None) -> Expression:
    assert isinstance(node, Record)
    arguments, value = node.get("args"), node.get("val")
    if isinstance(arguments, Items):
        return Apply(_text(node.get("op")), tuple(expression(argument) for argument in arguments.items))
    if isinstance(value, Constant) and value.value is not None and value.value.bit_length() < 1000:
        return value.value
    return _text(value or node.get("id"))


def _text(node: Node | None) -> str:
    return node.text if isinstance(node, Constant) else ""
