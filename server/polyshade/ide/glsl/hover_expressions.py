"""Hover on operators, literals, swizzles and constructors."""

import re

from polyshade.glsl.nodes import Aggregate, Binary, Constant, Field, Node, Selection, Swizzle, Typed, Unary
from polyshade.glsl.printing import shape_text, value_text
from polyshade.glsl.types import ERROR
from polyshade.ide.glsl import kernels, loops
from polyshade.ide.glsl.context import Context
from polyshade.ide.glsl.view import Spot, View
from polyshade.ide.markdown import code_block, inline_code

_MOST_SCALARS = 64
_PRODUCTS = {
    "vector*scalar": "Vector × scalar: each component is scaled.",  # noqa: RUF001
    "vector*matrix": "Vector × matrix: the vector is taken as a row.",  # noqa: RUF001
    "matrix*vector": "Matrix × vector: the vector is taken as a column.",  # noqa: RUF001
    "matrix*scalar": "Matrix × scalar: each component is scaled.",  # noqa: RUF001
    "matrix*matrix": "Matrix × matrix: the product of linear algebra, not of components.",  # noqa: RUF001
}


def expression_hover(view: View, spot: Spot, context: Context | None = None) -> tuple[int, int, str] | None:
    """The token at the spot, and what is to be said of the expression that it belongs to."""
    path = [node for node in spot.path if spot.offset < node.end]
    node = path[-1] if path else None
    if not isinstance(node, Typed) or node.type is ERROR:
        return None
    token = _own_token(spot, node)
    if token is None:
        return None
    parts = [code_block(_heading(node), "glsl"), *_remarks(node)]
    if node.value is not None and len(node.value) <= _MOST_SCALARS:
        value = value_text(node.type.bare, node.value)
        if not (isinstance(node, Constant) and value == node.text):
            parts.append(f"Value: {inline_code(value)}")
    if isinstance(node, Binary) and node.op == "index" and spot.item.body:
        in_kernel, banks = kernels.index_markdown(view, context, spot.item, node) if context else ("", "")
        parts += [loops.index_markdown(view.unit, spot.item, node, in_kernel) or "", banks]
    return (*token, "\n\n".join(filter(None, parts)))


def _own_token(spot: Spot, node: Typed) -> tuple[int, int] | None:
    """The part of the node's text that is not a child's, if the spot is on it."""
    if isinstance(node, Constant):
        return node.start, node.end
    if isinstance(node, Binary):
        pattern = r"[\[\]]" if node.op == "index" else "=" if node.op == "initialize" else re.escape(node.op)
    elif isinstance(node, Swizzle):
        pattern = r"\w+"
    elif isinstance(node, Unary) and not isinstance(node, Field):
        pattern = re.escape(node.op.removeprefix("post"))
    elif isinstance(node, Selection) and node.is_ternary:
        pattern = "[?:]"
    elif isinstance(node, Aggregate) and node.op == "construct":
        pattern = r"\w+"
    else:
        return None
    start = max([node.start, *[child.end for child in node.children if child.end <= spot.offset]])
    end = min([node.end, *[child.start for child in node.children if child.start > spot.offset]])
    tokens = re.compile(pattern).finditer(spot.item.text, start, end)
    return next((token.span() for token in tokens if token.start() <= spot.offset < token.end()), None)


def _type(node: Node) -> str:
    """Of an operand only what bears on the result: being constant, and the precision."""
    assert isinstance(node, Typed)
    type = node.type
    return " ".join(filter(None, [type.qualifier if "const" in type.qualifier else "", type.precision, str(type)]))


def _heading(node: Typed) -> str:
    result = _type(node)
    if isinstance(node, Constant):
        return f"{result} {node.text}"
    if isinstance(node, Binary):
        left, right = _type(node.left), _type(node.right)
        if node.op == "initialize":
            return f"{left} = {right}"
        return f"{left}[{right}] -> {result}" if node.op == "index" else f"{left} {node.op} {right} -> {result}"
    if isinstance(node, Swizzle):
        return f"{_type(node.operand)}.{node.letters} -> {result}"
    if isinstance(node, Unary):
        if node.op == "length":
            return f"{_type(node.operand)}.length() -> {result}"
        before, after = ("", node.op.removeprefix("post")) if node.op.startswith("post") else (node.op, "")
        return f"{before}{_type(node.operand)}{after} -> {result}"
    operands = [_type(_unconverted(child)) for child in node.children]
    if isinstance(node, Selection):
        return f"{operands[0]} ? {operands[1]} : {operands[2]} -> {result}"
    shown = [*operands[:16], *["..."] * (len(operands) > 16)]
    return f"{node.type}({', '.join(shown)}) -> {result}"


def _unconverted(node: Node) -> Node:
    return node.operand if isinstance(node, Unary) and node.op == "convert" else node


def _remarks(node: Typed) -> list[str]:
    remarks = []
    if isinstance(node, Aggregate) and (node.type.is_vector or node.type.is_matrix):
        remarks.append(f"Constructs a {shape_text(node.type)}.")
    if isinstance(node, Binary):
        if node.product:
            remarks.append(_PRODUCTS[node.product])
        elif node.op in ("*", "/", "*=", "/=") and node.type.size > 1:
            remarks.append("Component by component.")
        elif node.op in ("/", "/=") and node.type.is_integer:
            remarks.append("Integer division: the fraction is dropped.")
        for side, operand in (("left", node.left), ("right", node.right)):
            if isinstance(operand, Unary) and operand.op == "convert":
                types = f"{inline_code(str(operand.operand.type))} to {inline_code(str(operand.type))}"
                remarks.append(f"The {side} operand is converted from {types}.")
    return remarks
