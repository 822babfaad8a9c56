"""A variable is read, or an output is left, where only some paths have written it.

On the other paths its value is undefined: zero on many drivers, and noise on the rest. A read is not reported under a
test of a variable that decided the write or was set with it. Arrays are left out, and writing a part counts as
writing the whole.

```glsl bad frag
#version 330
in float x;
out vec4 color;
void main() {
    vec3 paint;
    if (x < 0.5) paint = vec3(x);
    color = vec4(paint, 1.0);
}
```

```glsl good frag
#version 330
in float x;
out vec4 color;
void main() {
    vec3 paint = vec3(0.0);
    if (x < 0.5) paint = vec3(x);
    color = vec4(paint, 1.0);
}
```
"""

from collections.abc import Iterator

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding, Place
from polyshade.glsl.proofs.flow.first_writes import PartialWrites, unset_variables
from polyshade.glsl.rules._rule import ProofRule, RuleSettings
from polyshade.glsl.rules._starting_values import start_at_zero
from polyshade.glsl.symbols import Function, Variable
from polyshade.glsl.unit import Unit

_WRITING_ONCE = ("vert", "frag", "tese")
_BUILT_IN_OUTPUTS = ("gl_Position", "gl_FragColor", "gl_FragDepth")


def _is_output(variable: Variable, stage: str | None) -> bool:
    storage = variable.qualifiers.storage
    is_own = variable.kind == "global" and (storage == "out" or (storage == "varying" and stage == "vert"))
    return is_own or variable.name in _BUILT_IN_OUTPUTS


def check(unit: Unit, item: Checked, settings: RuleSettings) -> Iterator[Finding]:
    from polyshade.glsl.proofs.flow.effects import Callees

    assert item.body
    callees, stage, block = Callees(unit), unit.dialect.stage, item.body.node.items[-1]
    outputs: set[Variable] = set()
    if (
        item.body.function.name == "main"
        and stage in _WRITING_ONCE
        and (effects := callees.effects(item.body.function))
    ):
        outputs = {variable for variable in effects.written if _is_output(variable, stage)}

    def written_by(function: Function) -> frozenset[Variable]:
        effects = callees.effects(function)
        return effects.written if effects else frozenset(outputs)

    def because(variable: Variable) -> tuple[tuple[Place, str], ...]:
        node = writes.skipped_at.get(variable)
        return ((Place(item.origin, node.start, node.end), "the paths part here"),) if node else ()

    tracked = {variable for variable in unset_variables(item) | outputs if not variable.type.element}
    writes = PartialWrites(item, tracked, written_by)
    if not (tracked and writes.follow(block)):
        return
    for variable, read in writes.partial_reads.items():
        if variable not in outputs:
            message = f"'{variable.name}' is written on only some of the paths that lead here"
            yield Finding(
                "partly-written", message, read.start, read.end, "warning", because(variable), start_at_zero(variable)
            )
    if writes.state:
        for variable in sorted(outputs & writes.state.on_some - writes.state.on_all, key=lambda one: one.name):
            start, end = next(
                ((start, end) for start, end, used in item.references if used is variable), (block.end - 1, block.end)
            )
            message = f"the output '{variable.name}' is written on only some paths through 'main'"
            yield Finding("partly-written", message, start, end, "warning", because(variable))


RULE = ProofRule(check, default=False)
