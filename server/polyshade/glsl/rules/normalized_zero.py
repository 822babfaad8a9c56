"""The argument of `normalize` may be the zero vector.

The result is then NaN on most drivers and zero on some. It is reported where the vector is zero on a whole path or
region: a sum that may get no term, a gradient of something flat, a product with a `step`. A test of the variable
before the call silences it.

```glsl bad frag
#version 330
in float x;
out vec4 color;
void main() { color.xy = normalize(vec2(dFdx(x), dFdy(x))); }
```

```glsl good frag
#version 330
in float x;
out vec4 color;
void main() {
    vec2 slope = vec2(dFdx(x), dFdy(x));
    color.xy = length(slope) > 0.0 ? normalize(slope) : slope;
}
```
"""

from collections.abc import Iterator

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.rules._calls import calls_of
from polyshade.glsl.rules._rule import FunctionRule


def check(item: Checked) -> Iterator[Finding]:
    for _, call in calls_of(item, ("normalize",)):
        from polyshade.glsl.proofs.flow.likely_values import likely_arguments

        argument, likely = call.arguments[0], likely_arguments(item).get(call)
        if likely and likely.vanishes and not argument.value:
            message = "this may be the zero vector, and 'normalize' is undefined then; test its length first"
            yield Finding("normalized-zero", message, argument.start, argument.end, "warning")


RULE = FunctionRule(check, default=False)
