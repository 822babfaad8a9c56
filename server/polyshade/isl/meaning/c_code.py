"""Prints a program as C, exactly as isl does."""

from collections.abc import Iterator

from polyshade.polyhedra.program import Apply, Block, Expression, For, If, Mark, Statement

# Each operator with its level in C; a lower level binds tighter.
_INFIX = {
    "member": (".", 2), "mul": ("*", 5), "div": ("/", 5), "pdiv_q": ("/", 5), "pdiv_r": ("%", 5), "zdiv_r": ("%", 5),
    "add": ("+", 6), "sub": ("-", 6), "le": ("<=", 8), "lt": ("<", 8), "ge": (">=", 8), "gt": (">", 8),
    "eq": ("==", 9), "and": ("&&", 13), "and_then": ("&&", 13), "or": ("||", 14), "or_else": ("||", 14),
}  # fmt: skip
_PREFIX = {"minus": "-", "address_of": "&"}
_CHOICES = ("cond", "select")
_LEVELS = {op: level for op, (_, level) in _INFIX.items()} | dict.fromkeys(_PREFIX, 3) | dict.fromkeys(_CHOICES, 15)


def expression(node: Expression) -> str:
    if not isinstance(node, Apply):
        return str(node)
    op, count = node.op, len(node.arguments)
    if op in _PREFIX and count == 1:
        operand = node.arguments[0]
        loose = isinstance(operand, Apply) and _LEVELS.get(operand.op, 2) > 3
        return _PREFIX[op] + (f"({expression(operand)})" if loose else expression(operand))
    if op in _INFIX and count == 2:
        symbol = "." if op == "member" else f" {_INFIX[op][0]} "
        return _operand(op, node.arguments[0], left=True) + symbol + _operand(op, node.arguments[1], left=False)
    parts = [expression(argument) for argument in node.arguments]
    if op in _CHOICES and count == 3:
        return "{} ? {} : {}".format(*parts)
    if op == "call" and parts:
        return f"{parts[0]}({', '.join(parts[1:])})"
    if op == "access" and parts:
        return parts[0] + "".join(f"[{part}]" for part in parts[1:])
    if op in ("min", "max") and count > 2:
        return f"{op}(" * (count - 1) + parts[0] + "".join(f", {part})" for part in parts[1:])
    return f"{'floord' if op == 'fdiv_q' else op}({', '.join(parts)})"


def _operand(op: str, node: Expression, left: bool) -> str:
    inner = node.op if isinstance(node, Apply) else ""
    level, own = _LEVELS.get(inner, 2 if inner else 0), _LEVELS[op]
    needed = level > own or (level == own and not left)
    for_clarity = (
        (own, level) == (14, 13)
        or (op == "mul" and level == own and inner != "mul")
        or (op in ("add", "sub") and inner in ("div", "pdiv_r", "zdiv_r"))
    )
    return f"({expression(node)})" if needed or for_clarity else expression(node)


def header(loop: For) -> str:
    """`for (int c0 = 0; c0 < n; c0 += 1)`, or the declaration that stands for a loop that runs once."""
    start = f"int {loop.iterator} = {expression(loop.init)};"
    if loop.condition is None:
        return start
    return f"for ({start} {expression(loop.condition)}; {loop.iterator} += {expression(loop.step)})"


def code(root: Statement, with_braces: bool = False) -> str:
    """`with_braces`: also around the outermost block, as iscc has them."""
    return "".join(f"{line}\n" for line in _lines(root, enclosed=not with_braces))


def _indented(lines: Iterator[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _opens_scope(node: Statement) -> bool:
    return isinstance(node, Block) or (isinstance(node, For) and node.condition is None)


def _lines(node: Statement, enclosed: bool = False) -> Iterator[str]:
    """`enclosed`: the node has a pair of braces to itself already."""
    if _opens_scope(node) and not enclosed:
        yield from ["{", *_indented(_lines(node, enclosed=True)), "}"]
    elif isinstance(node, Block):
        for item in node.items:
            yield from _lines(item, enclosed=isinstance(item, Block))
    elif isinstance(node, For) and node.condition is None:
        yield header(node)
        yield from _lines(node.body, enclosed=True)
    elif isinstance(node, For):
        head, *body = _governed(header(node), node.body)
        yield from [f"{head}  // {node.carried}" if node.carried else head, *body]
    elif isinstance(node, If):
        yield from _branches(node)
    elif isinstance(node, Mark):
        yield f"// {node.name}"
        yield from _lines(node.body)
    else:
        yield f"{expression(node.expression)};"


def _governed(head: str, body: Statement) -> list[str]:
    lines = _indented(_lines(body, enclosed=True))
    braces = _opens_scope(body) or isinstance(body, Mark) or (isinstance(body, If) and body.otherwise is not None)
    return [f"{head} {{", *lines, "}"] if braces else [head, *lines]


def _branches(first: If) -> Iterator[str]:
    if first.otherwise is None:
        yield from _governed(f"if ({expression(first.condition)})", first.then)
        return
    rest: Statement | None = first
    while isinstance(rest, If):
        yield f"{'' if rest is first else '} else '}if ({expression(rest.condition)}) {{"
        yield from _indented(_lines(rest.then, enclosed=True))
        rest = rest.otherwise
    if rest is not None:
        yield "} else {"
        yield from _indented(_lines(rest, enclosed=True))
    yield "}"
