"""The argument of `pow`, `sqrt`, `inversesqrt` or a logarithm may be negative.

The result is then undefined: one driver takes the absolute value, and another gives NaN, which shows as black specks.
Only what the function's own arithmetic can make negative is reported, such as a sine, a dot product or a difference.
Uniforms, inputs, texels and parameters are taken to lie between 0 and 1.

```glsl bad frag
#version 330
in float x;
out vec4 color;
void main() { color = vec4(pow(sin(x), 4.0)); }
```

```glsl good frag
#version 330
in float x;
out vec4 color;
void main() { color = vec4(pow(abs(sin(x)), 4.0)); }
```
"""

from collections.abc import Iterator

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding, Replacement
from polyshade.glsl.rules._calls import calls_of, written
from polyshade.glsl.rules._rule import FunctionRule

_NAMES = ("pow", "sqrt", "inversesqrt", "log", "log2")
_ROUNDING = 1e-6


def check(item: Checked) -> Iterator[Finding]:
    for name, call in calls_of(item, _NAMES):
        from polyshade.glsl.proofs.flow.likely_values import likely_arguments

        argument, likely = call.arguments[0], likely_arguments(item).get(call)
        if likely and likely.whole[0] < -_ROUNDING and not argument.value:
            text = written(item, argument)
            fixes = (
                Replacement("Take 0 for what is negative", argument.start, argument.end, f"max({text}, 0.0)"),
                Replacement("Take its absolute value", argument.start, argument.end, f"abs({text})"),
            )
            message = f"this may be negative, and '{name}' is undefined then"
            yield Finding("negative-base", message, argument.start, argument.end, "warning", fixes=fixes)


RULE = FunctionRule(check, default=False)
