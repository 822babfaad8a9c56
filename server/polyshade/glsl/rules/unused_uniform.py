"""A uniform, or a whole uniform block, is never used.

The driver removes it, so the application gets no location for it. Single members of a block are not reported, since
they keep the layout. Nothing is reported in a header or a file without `main`, nor when a macro or inactive `#if` text
mentions the name.

```glsl bad frag
#version 330
uniform float glow;
out vec4 color;
void main() { color = vec4(1.0); }
```

```glsl good frag
#version 330
uniform float glow;
out vec4 color;
void main() { color = vec4(glow); }
```
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding, Place
from polyshade.glsl.rules._items import per_item
from polyshade.glsl.rules._rule import UnitRule
from polyshade.glsl.rules._unused import UncheckedText, is_own, is_whole_shader
from polyshade.glsl.symbols import Variable
from polyshade.glsl.trees import global_variables
from polyshade.source.cache import derived
from polyshade.source.records import NamedTuple

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit


class _Uniform(NamedTuple):
    label: str
    place: Place
    names: list[str]
    """The globals through which it is used."""


def _is_uniform(variable: object) -> bool:
    return isinstance(variable, Variable) and variable.kind == "global" and variable.type.qualifier == "uniform"


def _declared(item: Checked) -> list[_Uniform]:
    uniforms: dict[Place, _Uniform] = {}
    for variable in item.writes.values():
        if isinstance(variable, Variable) and _is_uniform(variable) and (variable.block or not variable.first):
            owner = variable.block or variable
            if owner.place and not variable.name.startswith("gl_"):
                label = f"the uniform {'block ' if variable.block else ''}'{owner.name}'"
                uniforms.setdefault(owner.place, _Uniform(label, owner.place, [])).names.append(variable.name)
    return list(uniforms.values())


@derived
def _used(item: Checked) -> set[str]:
    return {used.name for used in global_variables(item.references) if _is_uniform(used)}


def check(unit: Unit) -> Iterator[tuple[Checked, Finding]]:
    uniforms = list(per_item(unit, _declared)) if is_whole_shader(unit) else []
    if not uniforms:
        return
    used = set().union(*unit.gather(_used).values())
    unchecked = UncheckedText(unit)
    for item, (label, place, names) in uniforms:
        if used.isdisjoint(names) and not any(map(unchecked.may_use_global, names)) and is_own(unit, place):
            yield item, Finding("unused-uniform", f"{label} is never used", place.start, place.end, "hint", faded=True)


RULE = UnitRule(check)
