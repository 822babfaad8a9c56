"""The right side of `&&` or `||` has a side effect.

GLSL runs that side only when the left one does not settle the result. HLSL before 2021 runs both, and so do some
drivers and translators. An `if` means the same everywhere.

```glsl bad frag
#version 330
int hits(bool lit, int count) {
    if (lit && count++ > 4) return 0;
    return count;
}
```

```glsl good frag
#version 330
int hits(bool lit, int count) {
    if (lit) {
        if (count++ > 4) return 0;
    }
    return count;
}
```
"""

from collections.abc import Iterator

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.nodes import Binary
from polyshade.glsl.rules._rule import ProofRule, RuleSettings
from polyshade.glsl.unit import Unit


def check(unit: Unit, item: Checked, settings: RuleSettings) -> Iterator[Finding]:
    if not item.body or ("&&" not in item.text and "||" not in item.text):
        return
    from polyshade.glsl.proofs.flow.effects import Callees, side_effect
    from polyshade.glsl.traversal import walk

    callees = Callees(unit)
    for node in walk(item.body.node):
        if isinstance(node, Binary) and node.op in ("&&", "||") and (effect := side_effect(node.right, callees)):
            message = (
                f"this {effect}, but runs only when the left side of '{node.op}' is {str(node.op == '&&').lower()}"
            )
            yield Finding("short-circuit-side-effect", message, node.right.start, node.right.end, "warning")


RULE = ProofRule(check, default=False)
