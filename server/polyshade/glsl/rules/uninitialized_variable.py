"""A local variable or an `out` parameter is read before anything is written to it.

GLSL does not start variables at zero. Many drivers do, so the shader works on one machine and shows noise on the next.
A value that is written on some path to the read, or in part, is not reported; see `partly-written`.

```glsl bad frag
#version 330
out vec4 color;
void main() {
    float sum;
    for (int i = 0; i < 4; i++) sum += float(i);
    color = vec4(sum);
}
```

```glsl good frag
#version 330
out vec4 color;
void main() {
    float sum = 0.0;
    for (int i = 0; i < 4; i++) sum += float(i);
    color = vec4(sum);
}
```
"""

from collections.abc import Iterator

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.nodes import Symbol
from polyshade.glsl.proofs.flow.first_writes import FirstWrites, unset_variables
from polyshade.glsl.proofs.flow.reach import is_switched_off
from polyshade.glsl.rules._rule import FunctionRule
from polyshade.glsl.rules._starting_values import start_at_zero


def check(item: Checked) -> Iterator[Finding]:
    assert item.body
    tracked, block = unset_variables(item), item.body.node.items[-1]
    if tracked and (writes := FirstWrites(item, set(tracked))).follow(block):
        for read in writes.unwritten_reads:
            if read.variable in tracked and not is_switched_off(block, read):
                tracked.remove(read.variable)
                yield _finding(read)


def _finding(read: Symbol) -> Finding:
    variable = read.variable
    message = f"'{variable.name}' is read before anything is written to it, so its value is undefined"
    if variable.kind == "parameter":
        message += "; an 'out' parameter does not get the caller's value, an 'inout' one does"
    related = ((variable.place, "declared here without a value"),) if variable.place else ()
    return Finding("uninitialized-variable", message, read.start, read.end, "warning", related, start_at_zero(variable))


RULE = FunctionRule(check)
