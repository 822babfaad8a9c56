"""Declaring again a built-in block."""

from polyshade.glsl import builtins
from polyshade.glsl.builtins import PER_VERTEX_OUTPUTS
from polyshade.glsl.check import (
    io_arrays,
    names,
    redeclarations,
)
from polyshade.glsl.check.block_members import Members, as_global, claim_feedback
from polyshade.glsl.check.context import Context, Syntax
from polyshade.glsl.check.conversions import same_type
from polyshade.glsl.check.qualifiers import forbid
from polyshade.glsl.symbols import Struct, Variable


def redeclare_builtin(c: Context, where: Syntax, variable: Variable, members: Members) -> None:
    """`gl_PerVertex` and its like, with the members that the shader uses."""
    struct, storage, name = variable.type.struct, variable.qualifiers.storage, variable.name
    assert struct is not None
    built_in = names.builtin_variable(name, c.dialect) if name else None
    original = built_in.type.struct if built_in else None
    replaced = {name} if name else PER_VERTEX_OUTPUTS if storage == "out" else {member.name for member, _ in members}
    if name and c.stage and (not built_in or not original or built_in.qualifiers.storage != storage):
        c.error(where, "redeclaration", f"this stage has no built-in '{storage}' block named '{name}'", excusable=True)
    elif struct.name not in ("gl_PerVertex", "gl_PerFragment") and not (original and original.name == struct.name):
        c.error(where, "reserved-name", f"cannot declare '{struct.name}': names that start with 'gl_' are reserved")
    elif c.stage and (struct.name == "gl_PerFragment") != (c.stage == "frag"):
        c.error(where, "redeclaration", f"this stage has no built-in block {struct.name}")
    elif built_in and len(variable.type.array_sizes) > len(built_in.type.array_sizes):
        c.error(where, "redeclaration", f"'{name}' is {built_in.type}, and a redeclaration cannot change that")
    elif c.find_global(f"#block {storage} {struct.name}"):
        c.error(where, "redeclaration", f"the '{storage}' block {struct.name} is already redeclared")
    elif any(c.find_global(f"#used {each}") or c.find_global(each) for each in replaced):
        c.error(where, "redeclaration", f"{struct.name} must be redeclared before its first use")
    else:
        io_arrays.check_declaration(c, where, name or struct.name, variable.type, variable.qualifiers)
        for member, declarator in members:
            known = original.by_name.get(member.name) if original else names.builtin_variable(member.name, c.dialect)
            _check_builtin_member(c, declarator, member, known, struct)
        claim_feedback(c, where, variable.qualifiers, members)
    c.bind_global(f"#block {storage} {struct.name}", struct)
    for each in [variable] if name else [as_global(member, struct) for member, _ in members]:
        each.kind = "builtin"
        c.item.declarations.append(each)
        c.bind_global(each.name, each)


def _check_builtin_member(c: Context, where: Syntax, member: Variable, known: Variable | None, block: Struct) -> None:
    if known is None:
        if c.stage and not builtins.variables(member.name):
            c.error(where, "redeclaration", f"{block.name} has no member '{member.name}'", excusable=True)
    elif not same_type(known.type.innermost, member.type.innermost) or bool(known.type.element) != bool(
        member.type.element
    ):
        c.error(where, "redeclaration", f"'{member.name}' is {known.type}, and a redeclaration cannot change that")
    elif member.qualifiers.layout.keys() & {"location", "component"} or member.qualifiers.words & {"patch"}:
        c.error(where, "redeclaration", f"the built-in '{member.name}' cannot be given a location or be 'patch'")
    else:
        forbid(c, where, member.qualifiers, f"the built-in '{member.name}'", "memory")
        redeclarations.check_growth(c, where, member.name, member.type)
