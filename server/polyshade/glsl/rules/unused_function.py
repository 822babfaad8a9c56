"""A function is never called.

It is not reported in a header or a file without `main`, nor when a macro or inactive `#if` text mentions it. Entry
points, whose names start with `main`, and subroutines count as called.

```glsl bad frag
#version 330
out vec4 color;
float glow() { return 0.5; }
void main() { color = vec4(1.0); }
```

```glsl good frag
#version 330
out vec4 color;
float glow() { return 0.5; }
void main() { color = vec4(glow()); }
```
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.rules._rule import UnitRule
from polyshade.glsl.rules._unused import UncheckedText, is_own, is_whole_shader

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit


_callees = attrgetter("callees")


def check(unit: Unit) -> Iterator[tuple[Checked, Finding]]:
    if not is_whole_shader(unit):
        return
    called = set(chain.from_iterable(unit.gather(_callees).values()))
    unchecked = UncheckedText(unit)
    for item in [item for function, item in unit.definitions.items() if function not in called]:
        assert item.body
        function = item.body.function
        name, place = function.name, function.place
        if name.startswith("main") or "subroutine" in function.qualifiers.words or place is None:
            continue
        if not unchecked.may_use_global(name) and is_own(unit, place):
            overloads = unit.globals.get(name)
            subject = function.signature if isinstance(overloads, tuple) and len(overloads) > 1 else name
            message = f"'{subject}' is never called"
            yield item, Finding("unused-function", message, place.start, place.end, "hint", faded=True)


RULE = UnitRule(check)
