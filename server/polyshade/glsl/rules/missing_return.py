"""A function that returns a value can reach its end without a `return`.

The caller then gets an undefined value, which differs between drivers, and some of them refuse the shader.

```glsl bad frag
#version 330
float sharpened(float x) {
    if (x > 0.5) return 1.0;
}
```

```glsl good frag
#version 330
float sharpened(float x) {
    if (x > 0.5) return 1.0;
    return 0.0;
}
```
"""

from collections.abc import Iterator

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.nodes import Aggregate, Branch, Switch
from polyshade.glsl.proofs.flow.reach import Reach
from polyshade.glsl.rules._rule import FunctionRule
from polyshade.glsl.types import VOID


def check(item: Checked) -> Iterator[Finding]:
    assert item.body
    function = item.body.function
    block = item.body.node.items[-1]
    if function.returns.bare is VOID or not isinstance(block, Aggregate):
        return
    last = block.items[-1] if block.items else None
    if (isinstance(last, Branch) and last.kind == "return") or not Reach(block).runs_off_the_end:
        return
    advice = "add a 'default' case or a 'return' here" if isinstance(last, Switch) else "add a 'return' here"
    message = f"'{function.name}' can reach its end without returning a value of type {function.returns}; {advice}"
    yield Finding("missing-return", message, block.end - 1, block.end, "warning")


RULE = FunctionRule(check)
