"""Where control can go in a function."""

import operator
from itertools import pairwise

from polyshade.glsl.nodes import Aggregate, Binary, Branch, Loop, Node, Selection, Switch, Typed
from polyshade.glsl.traversal import path_to

Exits = frozenset[str]
"""The ways out of a statement that stay in the function: `next`, `break` and `continue`."""

_NEXT = frozenset({"next"})
_NONE: Exits = frozenset()
_GOES_ON = frozenset({"case", "default", "demote"})
_COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne,
}  # fmt: skip


def is_label(node: Node) -> bool:
    return isinstance(node, Branch) and node.kind in ("case", "default")


def truth(condition: Typed) -> bool | None:
    """What a condition always is, if anything. A specialization constant can still change."""
    if condition.value and condition.type.is_const:
        return bool(condition.value[0])
    if isinstance(condition, Binary) and condition.op in ("&&", "||"):
        decisive = condition.op == "||"
        if decisive in (truth(condition.left), truth(condition.right)):
            return decisive
    return None


def is_entered(loop: Loop) -> bool | None:
    """Whether the body runs at least once, if that is known."""
    if loop.type == "do-while" or loop.condition is None:
        return True
    index = loop.index
    if index and index.start.value and index.bound.value and index.start.type.is_const and index.bound.type.is_const:
        return bool(_COMPARISONS[index.comparison](index.start.value[0], index.bound.value[0]))
    return truth(loop.condition)


def exits(node: Node, trust_constants: bool = True) -> Exits:
    """Without `trust_constants` every `if` may go both ways, as it would with other values for the constants."""
    if isinstance(node, Aggregate):
        return _sequence_exits(node, trust_constants) if node.op == "sequence" else _NEXT
    if isinstance(node, Branch):
        return _NEXT if node.kind in _GOES_ON else frozenset({node.kind} & {"break", "continue"})
    if isinstance(node, Selection) and not node.is_ternary:
        known = truth(node.condition) if trust_constants else None
        if_true = _NONE if known is False else exits(node.if_true, trust_constants)
        if known:
            return if_true
        return if_true | (exits(node.if_false, trust_constants) if node.if_false else _NEXT)
    if isinstance(node, Loop):
        return _loop_exits(node, trust_constants)
    if isinstance(node, Switch):
        inner = _sequence_exits(node.body, trust_constants)
        leaves = "next" in inner or "break" in inner or not _covers_all(node, trust_constants)
        return (inner & {"continue"}) | (_NEXT if leaves else _NONE)
    return _NEXT


def _sequence_exits(sequence: Aggregate, trust_constants: bool) -> Exits:
    found = _NONE
    reachable = True
    for statement in sequence.items:
        if reachable or is_label(statement):
            ways = exits(statement, trust_constants)
            reachable = "next" in ways
            if ways is not _NEXT:
                found |= ways
    return found | _NEXT if reachable else found - _NEXT


def _loop_exits(loop: Loop, trust_constants: bool) -> Exits:
    endless = loop.condition is None or (trust_constants and truth(loop.condition))
    entered = endless or loop.type == "do-while" or (trust_constants and is_entered(loop))
    if not entered:
        return _NEXT
    inner = exits(loop.body, trust_constants)
    return _NEXT if "break" in inner or (inner and not endless) else _NONE


def _covers_all(switch: Switch, trust_constants: bool) -> bool:
    labels = [item for item in switch.body.items if isinstance(item, Branch) and is_label(item)]
    if "default" in [label.kind for label in labels]:
        return True
    cases = {label.expression.value[0] for label in labels if label.expression and label.expression.value}
    selector = switch.selector
    if not trust_constants:
        return False
    if selector.value and selector.type.is_const:
        return selector.value[0] in cases
    if isinstance(selector, Binary) and selector.op in ("&", "%") and selector.right.value:
        count = int(selector.right.value[0]) + (selector.op == "&")
        return 0 < count <= len(cases) and cases.issuperset(range(count))
    return False


def is_switched_off(root: Node, node: Node) -> bool:
    """Whether constants keep the node from running, as they do `x / N` in `if (N > 0)` while `N` is 0."""
    path = path_to(root, node.start)
    return any(_skips(parent, child) for parent, child in pairwise(path))


def _skips(parent: Node, child: Node) -> bool:
    if isinstance(parent, Selection):
        return child is not parent.condition and truth(parent.condition) is (child is not parent.if_true)
    if isinstance(parent, Binary):
        return child is parent.right and parent.op in ("&&", "||") and truth(parent.left) is (parent.op == "||")
    if isinstance(parent, Loop):
        return child in (parent.body, parent.expression) and is_entered(parent) is False
    if isinstance(parent, Switch):
        return child is parent.body and parent.selector.type.is_const
    if not isinstance(parent, Aggregate) or parent.op != "sequence":
        return False
    reachable = True
    for statement in parent.items[: parent.items.index(child)]:
        reachable = is_label(statement) or (reachable and "next" in exits(statement))
    return not reachable
