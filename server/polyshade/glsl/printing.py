"""Prints nodes: back as GLSL, or as a tree with their properties."""

from collections.abc import Callable

from polyshade.glsl.nodes import (
    ASSIGNMENTS,
    Aggregate,
    Binary,
    Branch,
    Constant,
    Field,
    Invalid,
    Loop,
    Node,
    Operator,
    Selection,
    Switch,
    Swizzle,
    Symbol,
    Typed,
    Unary,
)
from polyshade.glsl.symbols import Value, Variable
from polyshade.glsl.traversal import Traverser
from polyshade.glsl.types import ERROR, VOID, Type, numeric

_LOOSEST_FIRST = (
    ",", " ".join(ASSIGNMENTS), "?", "||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %",
    "prefix", "postfix",
)  # fmt: skip
_BINDING = {op: level for level, ops in enumerate(_LOOSEST_FIRST) for op in ops.split()}
_ASSIGNMENT, _TERNARY, _PREFIX, _POSTFIX = _BINDING["="], _BINDING["?"], _BINDING["prefix"], _BINDING["postfix"]
_INDENT = "    "


def to_glsl(node: Node) -> str:
    """An expression is printed without a `;`. Implicit conversions stay implicit."""
    return _statement(node, "") if is_statement(node) else _expression(node)


def is_statement(node: Node) -> bool:
    if isinstance(node, Aggregate):
        return node.op in ("sequence", "declaration", "prototype", "function")
    if isinstance(node, Selection):
        return not node.is_ternary
    return not isinstance(node, Typed)


def _expression(node: Node, needed: int = 0) -> str:
    text, binding = _bare_expression(node)
    return text if binding >= needed else f"({text})"


def _bare_expression(node: Node) -> tuple[str, int]:
    if isinstance(node, Symbol):
        return node.variable.name, _POSTFIX
    if isinstance(node, Constant):
        return node.text, _POSTFIX
    if isinstance(node, Invalid):
        return node.text, _POSTFIX if node.text.isidentifier() else _ASSIGNMENT
    if isinstance(node, Unary):
        return _unary(node)
    if isinstance(node, Binary):
        return _binary(node)
    if isinstance(node, Selection):
        return _ternary(node), _TERNARY
    assert isinstance(node, Aggregate)
    if node.op == "declaration":  # the condition of a loop
        return _declaration(node), 0
    arguments = ", ".join([_expression(item, _ASSIGNMENT) for item in node.items])
    if node.op == "list":
        return f"{{{arguments}}}", _POSTFIX
    return f"{node.function.name if node.function else node.text or node.type}({arguments})", _POSTFIX


def _unconverted(node: Node) -> Node:
    return node.operand if isinstance(node, Unary) and node.op == "convert" else node


def _ternary(node: Node) -> str:
    parts = []
    while isinstance(node, Selection) and node.if_false:
        parts.append(f"{_expression(node.condition, _TERNARY + 1)} ? {_expression(node.if_true)}")
        node = _unconverted(node.if_false)
    return " : ".join([*parts, _expression(node, _TERNARY)])


def _unary(node: Unary) -> tuple[str, int]:
    if node.op == "convert":
        return _bare_expression(node.operand)
    if isinstance(node, Field):
        suffix = f".{node.member.name}"
    elif isinstance(node, Swizzle):
        suffix = f".{node.letters}"
    elif node.op == "length":
        suffix = ".length()"
    elif node.op.startswith("post"):
        suffix = node.op.removeprefix("post")
    else:
        operand = _expression(node.operand, _PREFIX)
        would_merge = node.op[-1] in "+-" and operand.startswith(node.op[-1])
        return node.op + (f"({operand})" if would_merge else operand), _PREFIX
    operand = _expression(node.operand, _POSTFIX)
    return (f"({operand})" if isinstance(node.operand, Constant) else operand) + suffix, _POSTFIX


def _binary(node: Binary) -> tuple[str, int]:
    if node.op == "index":
        return f"{_expression(node.left, _POSTFIX)}[{_expression(node.right)}]", _POSTFIX
    if node.op == "initialize":
        declared = f"{node.left.type.innermost} " if isinstance(node.left, Symbol) else ""
        return declared + _declarator(node), 0
    binding = _BINDING[node.op]
    if binding == _ASSIGNMENT:
        return f"{_expression(node.left, _PREFIX)} {node.op} {_expression(node.right, binding)}", binding
    parts = []
    left: Node = node
    while isinstance(left, Binary) and _BINDING.get(left.op) == binding:
        parts.append((", " if left.op == "," else f" {left.op} ") + _expression(left.right, binding + 1))
        left = _unconverted(left.left)
    return _expression(left, binding) + "".join(reversed(parts)), binding


def _declarator(node: Node, type_dimensions: int = 0) -> str:
    if isinstance(node, Binary):
        return f"{_declarator(node.left, type_dimensions)} = {_expression(node.right, _ASSIGNMENT)}"
    if not isinstance(node, Symbol):
        return _expression(node)
    sizes = node.type.array_sizes
    own = sizes[: len(sizes) - type_dimensions]
    return node.variable.name + "".join([f"[{size}]" if size > 0 else "[]" for size in own])


def _trailing_dimensions(written: str) -> int:
    """How many `[...]` end a type as written."""
    count = depth = 0
    for character in reversed(written):
        depth += (character == "]") - (character == "[")
        if character == "[" and not depth:
            count += 1
        elif not depth and not character.isspace():
            break
    return count


def _declaration(node: Aggregate) -> str:
    written = " ".join(node.text.split()).removesuffix(";")
    dimensions = _trailing_dimensions(written)
    # The members of a block without an instance name are globals, and its text already declares them.
    items = [item for item in node.items if not (isinstance(item, Symbol) and item.variable.block)]
    return f"{written} {', '.join([_declarator(item, dimensions) for item in items])}".strip()


def _parameter(parameter: Variable) -> str:
    qualifiers = parameter.qualifiers
    others = sorted(qualifiers.words - {"in", "out", "inout", "const", qualifiers.precision})
    constant = ["const"] if "const" in qualifiers.words else []
    direction = [qualifiers.storage] if qualifiers.storage in ("out", "inout") else []
    name = parameter.name + parameter.type.array_suffix
    return " ".join(filter(None, [*others, *constant, *direction, qualifiers.precision, parameter.type.name, name]))


def _function(node: Aggregate, indent: str) -> str:
    function = node.function
    assert function is not None
    parameters = ", ".join([_parameter(parameter) for parameter in function.parameters])
    header = f"{function.returns.precision} {function.returns} {function.name}({parameters})".lstrip()
    return f"{header};" if node.op == "prototype" else f"{header} {_statement(node.items[-1], indent)}"


def loop_header(loop: Loop) -> str:
    condition = _expression(loop.condition) if loop.condition else ""
    if loop.type != "for":
        return f"while ({condition})" if loop.type == "while" else f"do ... while ({condition})"
    empty = loop.init is None or (isinstance(loop.init, Aggregate) and loop.init.op == "sequence")
    init = _statement(loop.init, "") if loop.init and not empty else ";"
    step = _expression(loop.expression) if loop.expression else ""
    return f"for ({f'{init} {condition}'.rstrip()}{f'; {step}'.rstrip()})"


def _is_label(node: Node) -> bool:
    return isinstance(node, Branch) and node.kind in ("case", "default")


def _block(statements: list[Node], indent: str) -> str:
    inner = indent + _INDENT
    lines = [(indent if _is_label(item) else inner) + _statement(item, inner) for item in statements]
    return "\n".join(["{", *lines, indent + "}"])


def _takes_an_else(node: Node) -> bool:
    """Whether an `else` printed after this statement would be read as part of it."""
    while isinstance(node, Selection) and not node.is_ternary:
        if node.if_false is None:
            return True
        node = node.if_false
    return isinstance(node, Loop) and node.type != "do-while" and _takes_an_else(node.body)


def _if(node: Node | None, indent: str) -> str:
    parts = []
    while isinstance(node, Selection) and not node.is_ternary:
        braced = node.if_false is not None and _takes_an_else(node.if_true)
        if_true = _block([node.if_true], indent) if braced else _statement(node.if_true, indent)
        parts.append(f"if ({_expression(node.condition)}) {if_true}")
        node = node.if_false
    return " else ".join([*parts, _statement(node, indent)] if node else parts)


def _statement(node: Node, indent: str) -> str:
    if isinstance(node, Loop):
        body = _statement(node.body, indent)
        attribute = "[[unroll]] " if node.unroll else ""
        if node.type == "do-while" and node.condition:
            return f"{attribute}do {body} while ({_expression(node.condition)});"
        return f"{attribute}{loop_header(node)} {body}"
    if isinstance(node, Switch):
        return f"switch ({_expression(node.selector)}) {_statement(node.body, indent)}"
    if isinstance(node, Branch):
        operand = f" {_expression(node.expression)}" if node.expression else ""
        return node.kind + operand + (":" if _is_label(node) else ";")
    if isinstance(node, Selection) and not node.is_ternary:
        return _if(node, indent)
    if isinstance(node, Aggregate) and node.op == "sequence":
        return _block(list(node.items), indent)
    if isinstance(node, Aggregate) and node.op in ("prototype", "function"):
        return _function(node, indent)
    return _expression(node) + ";"


def value_text(type: Type, value: Value) -> str:
    """A constant as the GLSL expression that makes it."""
    if type.is_scalar:
        return _scalar_text(type, value[0])
    if type.element:
        parts = [type.element] * type.array_sizes[0]
    elif type.struct:
        parts = [member.type for member in type.struct.members]
    elif type.is_matrix:
        parts = [numeric(type.basic, type.size)] * type.columns
    elif type.family:
        parts = [numeric(type.basic)] * type.size
    else:
        return f"{type}({', '.join(map(str, value))})"
    texts = []
    used = 0
    for part in parts:
        texts.append(value_text(part, value[used : used + part.components]) if used < len(value) else "?")
        used += part.components
    return f"{type}({', '.join(texts)})"


def _scalar_text(type: Type, number: float) -> str:
    if type.family == "bool":
        return "true" if number else "false"
    if type.family != "float":
        return f"{int(number)}{'u' if type.family == 'uint' else ''}"
    # A float holds about seven digits; more would show the noise of computing in doubles.
    return repr(float(number if type.basic == "double" else f"{number:.7g}"))


def dump(node: Node, place: Callable[[int, int], str] = "{}..{}".format) -> str:
    """A line for each node, indented under its parent. `place` names a start and an end."""
    dumper = _Dumper(place)
    dumper.traverse(node)
    return "\n".join(dumper.lines)


class _Dumper(Traverser):
    def __init__(self, place: Callable[[int, int], str]) -> None:
        super().__init__()
        self._place = place
        self.lines: list[str] = []

    def pre_visit(self, node: Node) -> bool:
        role = _role(self.path[-1], node) if self.path else ""
        facts = "; ".join(_facts(node))
        # A sum of thousands of terms is as deep as it is long.
        indent = "  " * self.depth if self.depth <= 64 else f"{'  ' * 64}({self.depth}) "
        place = self._place(node.start, node.end)
        self.lines.append(f"{indent}{role}{_title(node)} @{place}{facts and ': '}{facts}")
        return True


def _role(parent: Node, child: Node) -> str:
    names: tuple[str, ...] = ()
    if isinstance(parent, Loop):
        names = ("init", "condition", "expression", "body")
    elif isinstance(parent, Selection):
        names = ("condition", "if_true", "if_false")
    return next((f"{name} = " for name in names if getattr(parent, name) is child), "")


def _title(node: Node) -> str:
    if isinstance(node, Symbol):
        return f"symbol {node.variable.name}".rstrip()
    if isinstance(node, Constant):
        return f"constant {node.text}"
    if isinstance(node, Invalid):
        return f"invalid {' '.join(node.text.split())}"
    if isinstance(node, Unary):
        selected = node.member.name if isinstance(node, Field) else node.letters if isinstance(node, Swizzle) else ""
        return f"unary {node.op} {selected}".rstrip()
    if isinstance(node, Binary):
        return f"binary {node.op}"
    if isinstance(node, Aggregate):
        return f"aggregate {node.op} {node.function.signature if node.function else ''}".rstrip()
    if isinstance(node, Selection):
        return "selection ?:" if node.is_ternary else "selection if"
    if isinstance(node, Loop):
        return f"loop {node.type}"
    return f"branch {node.kind}" if isinstance(node, Branch) else "switch"


def shape_text(type: Type) -> str:
    """`array [4] of 3-component vector of float`."""
    inner = type.innermost
    if inner.is_matrix:
        shape = f"{inner.columns}-column {inner.size}-row matrix of {inner.basic}"
    else:
        shape = f"{inner.size}-component vector of {inner.basic}" if inner.is_vector else inner.basic
    return f"array {type.array_suffix} of {shape}" if type.element else shape


def _facts(node: Node) -> list[str]:
    facts = []
    if isinstance(node, Typed) and node.type.bare not in (VOID, ERROR):
        type = node.type
        facts += [type.description, *([] if type.is_scalar or type.is_opaque else [shape_text(type)])]
        facts.append(f"registers {type.element_registers} each, {type.total_registers} in all")
        if node.value is not None:
            facts.append(f"value {value_text(type, node.value)}")
    if isinstance(node, Operator):
        facts += ["modifies state"] * node.modifies_state + ["constructor"] * node.is_constructor
    if isinstance(node, Binary):
        facts += [node.product] * bool(node.product) + ["needs clamp"] * node.needs_clamp
    if isinstance(node, Loop):
        if index := node.index:
            step = "not constant" if index.step is None else index.step
            bound = f"{index.comparison} {to_glsl(index.bound)}"
            facts.append(f"index {index.variable.name} from {to_glsl(index.start)} while {bound}, step {step}")
        facts += ["unroll"] * node.unroll
    return facts
