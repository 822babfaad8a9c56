"""The fix for a variable that has no value."""

from polyshade.glsl.findings import Replacement
from polyshade.glsl.symbols import Variable

_ZEROS = {"bool": "false", "int": "0", "uint": "0u", "float": "0.0"}


def start_at_zero(variable: Variable) -> tuple[Replacement, ...]:
    if variable.kind != "local" or not variable.place or not variable.type.family:
        return ()
    zero = _ZEROS[variable.type.family]
    value = zero if str(variable.type) in _ZEROS else f"{variable.type}({zero})"
    _, start, end = variable.place
    return (Replacement(f"Start '{variable.name}' at {value}", start, end, f"{variable.name} = {value}"),)
