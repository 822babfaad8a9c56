"""A constant argument is one for which the built-in function is undefined.

Drivers give NaN, zero or noise. `sqrt(-1.0)` and `log(0.0)` alone in an initializer or a `return`, the usual ways to
write NaN and infinity, are not reported, nor is code that constants switch off.

```glsl bad frag
#version 330
in float x;
out vec4 color;
void main() { color = vec4(pow(-2.0, x)); }
```

```glsl good frag
#version 330
in float x;
out vec4 color;
void main() { color = vec4(-pow(2.0, x)); }
```
"""

from collections.abc import Callable

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding
from polyshade.glsl.nodes import Aggregate, Typed
from polyshade.glsl.proofs.flow.reach import is_switched_off
from polyshade.glsl.rules._calls import calls_of, constants
from polyshade.glsl.rules._items import per_item
from polyshade.glsl.rules._rule import UnitRule
from polyshade.glsl.traversal import walk

_Undefined = tuple[tuple[int, ...], Callable[..., bool], str]
"""The arguments concerned, the test of their values, and its wording."""

_NEGATIVE: _Undefined = (0,), lambda x: x < 0, "a negative argument"
_NOT_POSITIVE: _Undefined = (0,), lambda x: x <= 0, "an argument that is not positive"
_PAST_ONE: _Undefined = (0,), lambda x: abs(x) > 1, "an argument outside -1 to 1"
_UNDEFINED: dict[str, list[_Undefined]] = {
    "sqrt": [_NEGATIVE],
    "inversesqrt": [_NOT_POSITIVE],
    "log": [_NOT_POSITIVE],
    "log2": [_NOT_POSITIVE],
    "asin": [_PAST_ONE],
    "acos": [_PAST_ONE],
    "acosh": [((0,), lambda x: x < 1, "an argument below 1")],
    "atanh": [((0,), lambda x: abs(x) >= 1, "an argument that is not between -1 and 1")],
    "pow": [
        ((0,), lambda x: x < 0, "a negative base"),
        ((0, 1), lambda x, y: x == 0 >= y, "a base of 0 without a positive power"),
    ],
    "atan": [((0, 1), lambda y, x: y == x == 0, "two zeros")],
    "bitfieldExtract": [((1, 2), lambda at, bits: min(at, bits) < 0 or at + bits > 32, "bits outside the integer")],
    "bitfieldInsert": [((2, 3), lambda at, bits: min(at, bits) < 0 or at + bits > 32, "bits outside the integer")],
    "mod": [((1,), lambda y: y == 0, "a divisor of 0")],
    "normalize": [((0,), lambda x: x == 0, "a vector of length 0")],
}
_NAMES = tuple(_UNDEFINED)
_ONLY_IF_ALL = ("mod", "normalize")
_SPELLINGS = {("sqrt", -1), ("log", -1), ("log", 0), ("log2", 0), ("inversesqrt", 0)}


def _spells_a_special_value(item: Checked, name: str, call: Aggregate) -> bool:
    value = call.arguments[0].value
    if not value or (name, value[0]) not in _SPELLINGS:
        return False
    parents = [node for root in item.nodes for node in walk(root) if call in node.children]
    return any(getattr(parent, "op", "return") in ("initialize", "return", "-") for parent in parents)


def _faults(call: Aggregate) -> list[tuple[list[Typed], str]]:
    """The arguments for which the function is undefined, with the wording."""
    assert call.function
    name, arguments = call.function.name, call.arguments
    if not any(argument.value for argument in arguments) or (name.startswith("bitfield") and "64" in call.type.basic):
        return []
    faults = []
    for positions, is_undefined, wording in _UNDEFINED[name]:
        concerned = [arguments[at] for at in positions if at < len(arguments)]
        verdicts = [is_undefined(*values) for values in constants(call, *concerned) if len(values) == len(positions)]
        if any(verdicts) and (name not in _ONLY_IF_ALL or all(verdicts)):
            faults.append((concerned, wording))
    return faults


def _findings(item: Checked) -> list[Finding]:
    findings = []
    for name, call in calls_of(item, _NAMES, _faults):
        if not (_spells_a_special_value(item, name, call) or any(is_switched_off(root, call) for root in item.nodes)):
            for concerned, wording in _faults(call):
                message = f"'{name}' is undefined for {wording}, and that is what it gets here"
                findings.append(Finding("outside-domain", message, concerned[0].start, concerned[-1].end, "warning"))
    return findings


RULE = UnitRule(lambda unit: per_item(unit, _findings))
