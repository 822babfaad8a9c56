"""Evaluates the expressions of generated code."""

OPERATIONS = {
    "add": lambda a, b: a + b, "sub": lambda a, b: a - b, "mul": lambda a, b: a * b, "minus": lambda a: -a,
    "min": min, "max": max, "eq": lambda a, b: a == b, "le": lambda a, b: a <= b, "lt": lambda a, b: a < b,
    "ge": lambda a, b: a >= b, "gt": lambda a, b: a > b, "and": lambda a, b: a and b, "or": lambda a, b: a or b,
    "select": lambda a, b, c: b if a else c,
    **dict.fromkeys(["div", "fdiv_q", "pdiv_q"], lambda a, b: a // b),
    **dict.fromkeys(["pdiv_r", "zdiv_r"], lambda a, b: a % b),
}  # fmt: skip


def value(node, names):
    if isinstance(node, tuple):
        return OPERATIONS[node.op](*(value(argument, names) for argument in node.arguments))
    return names.get(node, node)
