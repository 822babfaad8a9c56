"""A statement can never run, because all paths before it leave the block.

Code that only a constant or an `#if` cuts off is not reported, nor is a lone `break` or `return` that is there to
satisfy a compiler.

```glsl bad frag
#version 330
float doubled(float x) {
    return x;
    x *= 2.0;
}
```

```glsl good frag
#version 330
float doubled(float x) {
    x *= 2.0;
    return x;
}
```
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding, Place
from polyshade.glsl.nodes import Aggregate, Branch, Loop, Node, Selection, Switch
from polyshade.glsl.proofs.flow.reach import Reach
from polyshade.glsl.rules._items import per_item
from polyshade.glsl.rules._rule import UnitRule
from polyshade.glsl.trees import OnDemand
from polyshade.source.records import NamedTuple

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

_CONDITIONAL = r"#[ \t]*(?:if|el|endif)"


class _Dead(NamedTuple):
    cause: Node
    statements: list[Node]


def _is_empty(node: Node) -> bool:
    return isinstance(node, Aggregate) and node.op == "sequence" and not node.items


def _is_formality(cause: Node, statements: list[Node]) -> bool:
    if not all(isinstance(statement, Branch) for statement in statements):
        return False
    returns_twice = isinstance(cause, Branch) and cause.kind == "return"
    return not (returns_twice and any(isinstance(one, Branch) and one.expression for one in statements))


def _stops_a_path(statement: Node) -> bool:
    """Whether a part of it never runs, or what follows it."""
    if not isinstance(statement, (Branch, Loop, Selection, Switch)) and getattr(statement, "op", "") != "sequence":
        return False
    reach = Reach(statement, trusts_constants=False)
    return bool(reach.dead) or not reach.runs_off_the_end


def _dead_code(item: Checked) -> list[_Dead]:
    assert item.body
    block = item.body.node.items[-1]
    if isinstance(block.children, OnDemand):
        stops = block.children.matching(_stops_a_path)
        if not stops or (stops[0] is block.children[-1] and isinstance(stops[0], Branch)):
            return []
    # Most functions have one way out, at their end.
    ways_out = [jump for jump in item.body.jumps if jump not in block.children[-1:]]
    if not ways_out and all(loop.condition for loop in item.body.loops):
        return []
    by_last: dict[Node, _Dead] = {}
    for statement, before in Reach(block, trusts_constants=False).dead.items():
        if before:
            run = by_last[statement] = by_last.pop(before, _Dead(before, []))
            run.statements.extend([] if _is_empty(statement) else [statement])
    return [run for run in by_last.values() if not _is_formality(*run)]


def _depends_on_preprocessor(unit: Unit, item: Checked, dead: _Dead) -> bool:
    """Whether the way out comes from a macro or stands under a condition that the dead code is free of."""
    cause = unit.span(item.origin, dead.cause.start, dead.cause.end)
    following = unit.span(item.origin, dead.statements[0].start, dead.statements[0].end)
    if cause.file != following.file:
        return True
    between = unit.expansion.sources[cause.file][cause.start : following.start]
    jumps = r"\b(?:return|break|continue|discard|terminate\w+|ignoreIntersectionEXT)\b"
    expanded = item.text[dead.cause.start : dead.cause.end]
    return bool(re.search(_CONDITIONAL, between)) or len(re.findall(jumps, between)) < len(re.findall(jumps, expanded))


def check(unit: Unit) -> Iterator[tuple[Checked, Finding]]:
    for item, dead in per_item(unit, _dead_code, bodies_only=True):
        if _depends_on_preprocessor(unit, item, dead):
            continue
        cause = dead.cause
        why = f"it follows '{cause.kind}'" if isinstance(cause, Branch) else "no path gets past the statement before it"
        related = ((Place(item.origin, cause.start, cause.end), "control leaves here"),)
        start, end = dead.statements[0].start, dead.statements[-1].end
        yield item, Finding("unreachable-code", f"this never runs: {why}", start, end, "warning", related, faded=True)


RULE = UnitRule(check)
