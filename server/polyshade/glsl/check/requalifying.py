"""Adding a qualifier to a name that is already declared."""

from polyshade.glsl import builtins
from polyshade.glsl.check import (
    interface,
    names,
    specialization,
)
from polyshade.glsl.check.context import Context, Syntax
from polyshade.glsl.check.conversions import CONSTANTS
from polyshade.glsl.symbols import Qualifiers, Variable


def requalify(c: Context, syntax: Syntax, qualifiers: Qualifiers) -> None:
    """`invariant name;` and `precise name;`."""
    name = c.text_of(syntax)
    variable = c.find(name) or names.builtin_variable(name, c.dialect)
    if not isinstance(variable, Variable):
        if unavailable := builtins.variables(name):
            names.report_unavailable(c, syntax, "variable", [each.gate for each in unavailable])
        else:
            names.report_unknown(c, syntax, "variable")
        return
    c.references.append((syntax.start_byte, syntax.end_byte, variable))
    if "constant_id" in qualifiers.layout and variable.kind == "builtin":
        _specialize_builtin(c, syntax, variable, qualifiers)
        return
    if extra := sorted(qualifiers.words - {"invariant", "precise", "spirv"}):
        c.error(syntax, "invalid-qualifier", f"'{extra[0]}' cannot be added to '{name}' after its declaration")
    elif "invariant" in qualifiers.words:
        way = interface.direction(c, variable.qualifiers.storage)
        barred = "420 es100" if name == "gl_FrontFacing" else "420 es300"
        old_input = way == "in" and c.stage != "vert" and not c.is_only(barred)
        if c.scopes:
            c.error(syntax, "invalid-qualifier", "'invariant' must be declared outside functions")
        elif way != "out" and not old_input:
            c.error(syntax, "invalid-qualifier", f"'{name}' is not an output, so it cannot be invariant", variable)
        elif c.find_global(f"#used {name}"):
            c.error(syntax, "invalid-qualifier", f"'{name}' must be made invariant before its first use")
        c.bind_global(f"#invariant {name}", c.place(syntax))


def _specialize_builtin(c: Context, where: Syntax, built_in: Variable, qualifiers: Qualifiers) -> None:
    if not (built_in.type.is_scalar and built_in.type.qualifier in CONSTANTS):
        c.error(where, "invalid-layout", f"only a scalar constant can be specialized, and '{built_in.name}' is none")
    elif c.find_global(f"#used {built_in.name}"):
        c.error(where, "invalid-layout", f"'{built_in.name}' must get its constant_id before its first use")
    else:
        specialization.claim_id(c, where, built_in, qualifiers.layout["constant_id"])
