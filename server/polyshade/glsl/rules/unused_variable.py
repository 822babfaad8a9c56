"""A local variable is never used.

It is not reported in a header, nor when a macro or inactive `#if` text mentions it. The fix removes a declaration that
stands alone and has no side effects; it is not safe, since the variable may be a sign of a forgotten use.

```glsl bad frag
#version 330
out vec4 color;
void main() {
    float glow = 0.5;
    color = vec4(1.0);
}
```

```glsl good frag
#version 330
out vec4 color;
void main() {
    float glow = 0.5;
    color = vec4(glow);
}
```
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding, Place, Replacement
from polyshade.glsl.nodes import Aggregate, Operator
from polyshade.glsl.rules._items import per_item
from polyshade.glsl.rules._rule import UnitRule
from polyshade.glsl.rules._unused import UncheckedText, is_own, is_whole_shader
from polyshade.glsl.traversal import path_to, walk
from polyshade.glsl.trees import meanings

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit


def _removal(item: Checked, root: Aggregate, name: str, start: int) -> tuple[Replacement, ...]:
    path = path_to(root, start)
    statements = [node for node in path if isinstance(node, Aggregate)]
    declaration = statements[-1]
    stands_alone = (
        len(declaration.items) == 1 and len(statements) > 1 and path[path.index(declaration) - 1] is statements[-2]
    )
    if declaration.op != "declaration" or not stands_alone or "{" in declaration.text:
        return ()
    if any(node.modifies_state for node in walk(declaration) if isinstance(node, Operator)):
        return ()
    return (Replacement(f"Remove '{name}'", declaration.start, declaration.end, ""),)


def _unused(item: Checked) -> list[tuple[str, Finding]]:
    if not item.body or not item.body.locals:
        return []
    used = meanings(item.references)
    # An array that is declared again, with its size, is still the one variable.
    used |= {local.first for local in item.body.locals if local.first}
    found = []
    for local in item.body.locals:
        if local not in used and not local.first and local.kind == "local" and local.place:
            name, (_, start, end) = local.name, local.place
            fixes = _removal(item, item.body.node, name, start)
            finding = Finding("unused-variable", f"'{name}' is never used", start, end, "hint", fixes=fixes, faded=True)
            found.append((name, finding))
    return found


def check(unit: Unit) -> Iterator[tuple[Checked, Finding]]:
    if not is_whole_shader(unit):
        return
    unchecked = UncheckedText(unit)
    for item, (name, finding) in per_item(unit, _unused, bodies_only=True):
        if not unchecked.may_use_local(name, item) and is_own(unit, Place(item.origin, finding.start, finding.end)):
            yield item, finding


RULE = UnitRule(check)
