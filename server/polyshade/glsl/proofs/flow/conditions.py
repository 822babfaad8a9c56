"""What constants say about where control goes."""

from polyshade.glsl.nodes import Binary, Branch, Loop, Node, Switch, Typed

_HOLDS_WHEN = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "==": (0,), "!=": (-1, 1)}


def is_label(node: Node) -> bool:
    return isinstance(node, Branch) and node.kind in ("case", "default")


def chained(node: Binary) -> list[Typed]:
    """The operands of `a && b && c`."""
    operands: list[Typed] = []
    left: Typed = node
    while isinstance(left, Binary) and left.op == node.op:
        operands.append(left.right)
        left = left.left
    return [left, *reversed(operands)]


def truth(condition: Typed) -> bool | None:
    """What a condition always is, if anything. A specialization constant can still change."""
    if condition.value and condition.type.is_const:
        return bool(condition.value[0])
    if isinstance(condition, Binary) and condition.op in ("&&", "||"):
        decisive = condition.op == "||"
        if decisive in map(truth, chained(condition)):
            return decisive
    return None


def is_entered(loop: Loop) -> bool | None:
    """Whether the body runs at least once, if that is known."""
    if loop.type == "do-while" or loop.condition is None:
        return True
    index = loop.index
    if index and index.start.value and index.bound.value and index.start.type.is_const and index.bound.type.is_const:
        start, bound = index.start.value[0], index.bound.value[0]
        return (start > bound) - (start < bound) in _HOLDS_WHEN[index.comparison]
    return truth(loop.condition)


def has_default(switch: Switch) -> bool:
    return any(isinstance(item, Branch) and item.kind == "default" for item in switch.body.items)


def cases_cover_all(switch: Switch) -> bool:
    labels = [item.expression for item in switch.body.items if isinstance(item, Branch) and item.kind == "case"]
    cases = {label.value[0] for label in labels if label and label.value}
    selector = switch.selector
    if selector.value and selector.type.is_const:
        return selector.value[0] in cases
    if isinstance(selector, Binary) and selector.op in ("&", "%") and selector.right.value:
        count = int(selector.right.value[0]) + (selector.op == "&")
        return 0 < count <= len(cases) and cases.issuperset(range(count))
    return False
