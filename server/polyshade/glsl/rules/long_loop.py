"""A loop can run more often than the setting `max-loop-iterations` allows.

The default is 254, the most that Direct3D 9 runs; WebGL 1 on old Windows machines is translated to it. A loop with no
known bound is not reported.

```glsl bad frag
#version 330
float settled(float x) {
    for (int i = 0; i < 1000; i++) x = cos(x);
    return x;
}
```

```glsl good frag
#version 330
float settled(float x) {
    for (int i = 0; i < 100; i++) x = cos(x);
    return x;
}
```
"""

from collections.abc import Iterator

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.rules._rule import ProofRule, RuleSettings
from polyshade.glsl.unit import Unit


def check(unit: Unit, item: Checked, settings: RuleSettings) -> Iterator[Finding]:
    if not (item.body and item.body.loops):
        return
    from polyshade.glsl.proofs.loops.counts import trips
    from polyshade.glsl.proofs.loops.walk import facts_of

    limit = settings.max_loop_iterations
    for node, loop in facts_of(unit, item).loops.items():
        count = trips(loop)
        if count.most is not None and count.most > limit:
            runs = f"runs {'' if count.value else 'up to '}{count.most:,} times"
            yield Finding(
                "long-loop", f"this loop {runs}; the limit is {limit}", node.start, node.header_end, "warning"
            )


RULE = ProofRule(check, default=False)
