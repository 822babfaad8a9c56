"""Names that stand for values."""

from polyshade.glsl import builtins, keywords
from polyshade.glsl.builtins import PER_VERTEX_OUTPUTS
from polyshade.glsl.check import io_arrays, names
from polyshade.glsl.check.context import Context, Syntax, expression_handler
from polyshade.glsl.nodes import Symbol, Typed
from polyshade.glsl.symbols import Struct, Variable
from polyshade.glsl.types import ERROR


@expression_handler("identifier")
def _name(c: Context, syntax: Syntax) -> Typed:
    start, end = syntax.start_byte, syntax.end_byte
    name = c.text[start:end]
    variable = c.find(name)
    if not isinstance(variable, Variable):
        variable = _not_the_users(c, syntax, name, variable)
        if variable is None:
            return c.invalid(syntax)
    c.references.append((start, end, variable))
    node = Symbol(start, end, variable)
    if variable.type.element:
        io_arrays.size_use(c, node)
    elif variable.type is ERROR:
        c.is_sound = False
    if variable.kind == "global" and variable.type.qualifier in ("out", "varying"):
        c.bind_global(f"#used {name}", True)
    return node


def _not_the_users(c: Context, syntax: Syntax, name: str, found: object) -> Variable | None:
    if found is None and (variable := names.builtin_variable(name, c.dialect)):
        if name in PER_VERTEX_OUTPUTS and c.stage != "frag" and c.find_global("#block out gl_PerVertex"):
            if variable.type.qualifier == "out":
                c.error(syntax, "unknown-name", f"'{name}' is not among the members of the redeclared gl_PerVertex")
        c.bind_global(f"#used {name}", True)
        return _workgroup_size(c, syntax, variable) if name == "gl_WorkGroupSize" else variable
    if isinstance(found, Struct) or (found is None and names.builtin_type(name, c.dialect)):
        c.error(syntax, "unknown-name", f"'{name}' is a type, not a value; a constructor is written {name}(...)")
    elif isinstance(found, tuple):
        is_subroutine = c.is_only("400 GL_ARB_shader_subroutine") and "subroutine" in found[0].qualifiers.words
        if not is_subroutine and not c.is_only("GL_NV_cooperative_matrix2"):
            c.error(syntax, "unknown-name", f"'{name}' is a function; call it as {name}(...)", found[0])
    elif unavailable := builtins.variables(name):
        names.report_unavailable(c, syntax, "variable", [variable.gate for variable in unavailable])
    elif found is None and keywords.builtin_type(name) and keywords.reserved(name, c.dialect):
        names.resolve_type(c, syntax)
    else:
        names.report_unknown(c, syntax, "variable")
    return None


def _workgroup_size(c: Context, syntax: Syntax, built_in: Variable) -> Variable:
    size = c.find_global("#local size")
    if not isinstance(size, tuple):
        message = "gl_WorkGroupSize needs a layout(local_size_x = ...) before it"
        c.error(syntax, "invalid-layout", message, excusable=True)
        return built_in
    is_known = None not in size
    type = built_in.type.qualified("const" if is_known else "specialization const", built_in.type.precision)
    variable = Variable(built_in.name, type, "builtin", built_in.qualifiers, value=size if is_known else None)
    variable.first = built_in
    return variable
