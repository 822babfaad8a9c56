"""Looks names up, among the user's and then the built-in ones, and says which may be declared."""

from collections.abc import Mapping
from functools import lru_cache

from polyshade.glsl import builtins, keywords
from polyshade.glsl.check.context import Context, Syntax, Where, bounds
from polyshade.glsl.dialect import Dialect, gate
from polyshade.glsl.findings import Evidence, Finding, Replacement, Role
from polyshade.glsl.symbols import Declaration, Function, Struct, Variable
from polyshade.glsl.types import ERROR, Type, named
from polyshade.source.spelling import closest

KEYWORD_TYPES = {
    name: named(name)
    for name in ("void", "bool", "int", "float", "vec2", "vec3", "vec4", "ivec2", "ivec3", "mat2", "mat3", "mat4")
}
"""Every version has these and no declaration can hide them, so they need no look-up."""
_SUGGESTIONS_AN_ITEM = 8
_OTHER_LANGUAGES = {
    "float2": "vec2", "float3": "vec3", "float4": "vec4", "float3x3": "mat3", "float4x4": "mat4", "lerp": "mix",
    "frac": "fract", "fmod": "mod", "atan2": "atan", "rsqrt": "inversesqrt", "ddx": "dFdx", "ddy": "dFdy",
}  # fmt: skip


@lru_cache(maxsize=8192)
def builtin_type(name: str, dialect: Dialect) -> Type | None:
    found = keywords.builtin_type(name)
    if found:
        # Outside Vulkan `texture2D` is a function and `sampler` an ordinary name, whatever the version.
        is_foreign = gate(found[1]).vulkan and dialect.target != "vulkan"
        return found[0] if dialect.has(found[1]) and not is_foreign else None
    struct = builtins.struct(name) if name.startswith("gl_") else None
    return struct[0].type if struct and dialect.has(struct[1]) else None


@lru_cache(maxsize=8192)
def builtin_variable(name: str, dialect: Dialect) -> Variable | None:
    return next((variable for variable in builtins.variables(name) if dialect.has(variable.gate)), None)


@lru_cache(maxsize=8192)
def builtin_functions(name: str, dialect: Dialect) -> tuple[Function, ...]:
    return builtins.functions_in(name, dialect)


def builtin_limit(c: Context, name: str) -> int | None:
    """The value of a constant such as `gl_MaxClipDistances`."""
    variable = builtin_variable(name, c.dialect)
    return int(variable.value[0]) if variable and variable.value else None


def find_type(c: Context, syntax: Syntax) -> Type | None:
    """The type that a name stands for, if it is one."""
    name = c.text_of(syntax)
    if name in KEYWORD_TYPES:
        return KEYWORD_TYPES[name]
    found = c.find(name)
    if isinstance(found, Struct):
        c.references.append((syntax.start_byte, syntax.end_byte, found))
        return found.type
    return builtin_type(name, c.dialect) if found is None else None


def resolve_type(c: Context, syntax: Syntax) -> Type:
    type = find_type(c, syntax)
    if type:
        return type
    name = c.text_of(syntax)
    found = c.find(name)
    if isinstance(found, Variable | tuple):
        declared = found if isinstance(found, Variable) else found[0]
        what = "variable" if isinstance(found, Variable) else "function"
        c.error(syntax, "unknown-name", f"'{name}' is a {what} here, not a type", declared)
    elif (unavailable := keywords.builtin_type(name)) and c.lacks(unavailable[1]):
        report_unavailable(c, syntax, "type", [unavailable[1]])
    else:
        report_unknown(c, syntax, "type")
    c.is_sound = False
    return ERROR


def best_gate(c: Context, candidates: list[str]) -> str:
    """Of the gates of something unavailable, the one whose refusal helps most."""

    def helpfulness(text: str) -> tuple[bool, bool]:
        refusal = gate(text).refusal(c.dialect)
        return (refusal.has_remedy, refusal.lacks != "stage") if refusal else (False, True)

    return max(candidates, key=helpfulness)


def is_unreadable(c: Context, name: str, offset: int) -> bool:
    """Whether the name may be declared in text that we could not parse."""
    return (
        not name
        or any(maybe == name and at <= offset for at, maybe in c.maybe_declared)
        or c.find_global(f"#maybe {name}") is not None
    )


def _is_reported(c: Context, syntax: Syntax, once: bool) -> bool:
    """An error may be given `once` an item for each name, while every use is a hole."""
    name = c.text_of(syntax)
    c.is_sound = False
    if name in c.unknown_names or is_unreadable(c, name, syntax.start_byte):
        return False
    if once and not c.dialect.open_world:
        c.unknown_names.add(name)
    return True


def report_unavailable(c: Context, syntax: Syntax, role: Role, candidates: list[str]) -> None:
    """A built-in name that this dialect lacks; `candidates` are its gates."""
    name = c.text_of(syntax)
    if _is_reported(c, syntax, once=role == "variable"):
        feature = f"the type '{name}'" if role == "type" else f"'{name}'"
        c.require(syntax, feature, best_gate(c, candidates), name, role)


def report_unknown(c: Context, syntax: Syntax, role: Role) -> None:
    """`role` is `variable`, `type` or `function`."""
    name = c.text_of(syntax)
    if not _is_reported(c, syntax, once=True):
        return
    evidence = Evidence(name, role)
    if reason := keywords.reserved(name, c.dialect):
        message = f"'{name}' cannot be used here: {_because(name, reason)}"
        c.error(syntax, "reserved-name", message, evidence=evidence, excusable=True)
        return
    guess = None
    # Most excused names are the host's, so `holes` looks for their near misses only when asked.
    if not c.dialect.open_world and (len(c.unknown_names) <= _SUGGESTIONS_AN_ITEM or name in _OTHER_LANGUAGES):
        guess = near_miss(name, role, c.visible_names(), c.dialect)
    message = f"unknown {'name' if role == 'variable' else role} '{name}'"
    report_with_guess(c, syntax, "unknown-name", message, guess, evidence, excusable=True)


def near_miss(name: str, role: Role, visible: Mapping[str, object], dialect: Dialect) -> str | None:
    """The visible or built-in name that an unknown one is most likely a slip for."""
    wanted = {"variable": Variable, "type": Struct, "function": tuple | Struct}[role]
    own = [key for key, meaning in visible.items() if isinstance(meaning, wanted) and key[:1] != "#"]
    return _OTHER_LANGUAGES.get(name) or closest(name, [*own, *_builtin_names(role, name.startswith("gl"), dialect)])


def with_guess(finding: Finding, guess: str | None) -> Finding:
    if guess is None:
        return finding
    fix = Replacement(f"Change to '{guess}'", finding.start, finding.end, guess)
    return finding._replace(message=f"{finding.message}; did you mean '{guess}'?", fixes=(fix,))


def report_with_guess(
    c: Context, where: Where, code: str, message: str, guess: str | None, evidence: Evidence, excusable: bool
) -> None:
    c.report(with_guess(Finding(code, message, *bounds(where), evidence=evidence), guess), excusable)


def may_be_macro(name: str) -> bool:
    return name.isupper()


@lru_cache(maxsize=64)
def _builtin_names(role: Role, looks_built_in: bool, dialect: Dialect) -> list[str]:
    if role == "variable":
        return [*(builtins.variable_names(dialect) if looks_built_in else ()), "true", "false"]
    return [*keywords.type_names(dialect), *(builtins.function_names(dialect) if role == "function" else ())]


def _because(name: str, reason: str) -> str:
    return reason.replace(f"'{name}'", "it", 1)


@lru_cache(maxsize=8192)
def _objection(name: str, dialect: Dialect) -> str | None:
    if reason := keywords.reserved(name, dialect):
        return _because(name, reason)
    if name.startswith("gl_") and "GL_EXT_spirv_intrinsics" not in dialect.extensions and not dialect.any_version:
        return "names that start with 'gl_' are reserved"
    if "__" in name and dialect.es and dialect.version < 300 and not dialect.webgl:
        return "names with two underscores in a row are reserved"
    if dialect.webgl and name.startswith(("webgl_", "_webgl_")):
        return "WebGL reserves names that start with 'webgl_' or '_webgl_'"
    return None


def check_new_name(c: Context, where: Where, name: str) -> None:
    if objection := _objection(name, c.dialect):
        c.error(where, "reserved-name", f"cannot declare {c.quote(where)}: {objection}")


def report_redeclaration(c: Context, where: Where, name: str, earlier: object) -> None:
    first = earlier[0] if isinstance(earlier, tuple) else earlier
    see = first if isinstance(first, Declaration) else None
    c.error(where, "redeclaration", f"'{name}' is already declared in this scope", see)


def declare(c: Context, where: Where, declaration: Variable | Struct) -> None:
    name = declaration.name
    c.item.declarations.append(declaration)
    if not name:
        return
    check_new_name(c, where, name)
    if c.scopes and c.scopes[-1].setdefault(name, declaration) is declaration:
        return
    earlier = c.find_here(name)
    if earlier is None:
        earlier = c.find_global(f"#block {name}")
        if c.es and c.dialect.version >= 300 and builtin_functions(name, c.dialect):
            c.error(where, "redeclaration", f"'{name}' is a built-in function, which GLSL ES does not let you hide")
    # In GLSL 1.10 functions have a name space of their own.
    if earlier is None or (isinstance(earlier, tuple) and c.is_only("110-110")):
        c.bind(name, declaration)
    else:
        report_redeclaration(c, where, name, earlier)
        if isinstance(declaration, Variable):
            if not (isinstance(earlier, Variable) and earlier.type.bare is declaration.type.bare):
                c.bind(name, Variable(name, ERROR, declaration.kind, place=declaration.place))
