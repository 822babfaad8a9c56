"""A constant is too large or too small for the precision at which it is used.

In GLSL ES a `mediump` float need only hold sizes from 2^-14 to 2^14, and a `mediump` integer 16 bits. Desktop drivers
use 32 bits for all, so the shader works there, while on a phone the constant becomes 0 or infinity. An operation has
the highest precision of its operands, so making one of them `highp` mends it.

```glsl bad frag
#version 300 es
precision mediump float;
in float x;
out vec4 color;
void main() { color = vec4(1.0 / (x + 1e-9)); }
```

```glsl good frag
#version 300 es
precision mediump float;
in float x;
out vec4 color;
void main() { color = vec4(1.0 / (x + 1e-3)); }
```
"""

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.nodes import Aggregate, Binary, Node, Typed
from polyshade.glsl.rules._items import per_item
from polyshade.glsl.rules._rule import UnitRule
from polyshade.glsl.traversal import walk

_SMALLEST, _LARGEST = 2.0**-14, 2.0**14
_INTEGERS = {"int": range(-(1 << 15), 1 << 15), "uint": range(1 << 16)}
_NO_ARITHMETIC = ("index", ",", "<<", ">>", "<<=", ">>=")


def _problem(constant: Typed) -> str:
    for number in constant.value or ():
        if constant.type.basic in _INTEGERS and int(number) not in _INTEGERS[constant.type.basic]:
            return f"{int(number)} does not fit the 16 bits that a mediump integer is sure to have"
        if constant.type.basic == "float" and abs(number) > _LARGEST:
            return f"{number:g} is above 16384, the most that mediump is sure to hold"
        if constant.type.basic == "float" and 0 < abs(number) < _SMALLEST:
            return f"{number:g} is below 0.000061, the least that mediump is sure to hold, and may become 0"
    return ""


def _operands_below_highp(node: Node) -> list[Typed]:
    """Those of an operation that is carried out, or stored, at less than `highp`."""
    if isinstance(node, Binary) and node.op in ("=", "initialize"):
        return [node.right] if node.left.type.precision in ("lowp", "mediump") else []
    if isinstance(node, Binary) and node.op not in _NO_ARITHMETIC and not node.value:
        operands = [node.left, node.right]
    elif isinstance(node, Aggregate) and node.function and node.function.is_builtin and not node.value:
        operands = [] if any(one.type.is_opaque for one in node.arguments) else node.arguments
    else:
        return []
    precisions = {operand.type.precision for operand in operands}
    return [] if "highp" in precisions or precisions == {""} else operands


def _findings(item: Checked) -> list[Finding]:
    return [
        Finding("outside-mediump", f"{problem}; use highp here", operand.start, operand.end, "warning")
        for root in (item.nodes if item.dialect.es else ())
        for node in walk(root)
        for operand in _operands_below_highp(node)
        # A constant with a precision of its own is reported where it is declared.
        if operand.type.precision in ("", "highp") and (problem := _problem(operand))
    ]


RULE = UnitRule(lambda unit: per_item(unit, _findings), default=False)
