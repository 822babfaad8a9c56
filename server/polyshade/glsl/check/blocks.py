"""Interface blocks and buffer references."""

from polyshade.glsl import gates
from polyshade.glsl.check import (
    descriptor_heaps,
    generic_types,
    interface,
    io_arrays,
    layouts,
    locations,
    names,
    specialization,
)
from polyshade.glsl.check.block_members import Members, as_global, check_offsets, claim_feedback, claim_locations
from polyshade.glsl.check.builtin_blocks import redeclare_builtin
from polyshade.glsl.check.context import Context, Syntax, statement_handler
from polyshade.glsl.check.qualifiers import forbid, read_qualifiers
from polyshade.glsl.check.type_specifiers import ARRAY_SIZE, is_incomplete, read_members, with_sizes
from polyshade.glsl.check.variables import declaration
from polyshade.glsl.nodes import Node, Symbol
from polyshade.glsl.symbols import Qualifiers, Struct, Variable
from polyshade.glsl.types import UNSIZED

_STORAGE_GATES = {
    "uniform": "140 es300 GL_ARB_uniform_buffer_object",
    "in": gates.IO_BLOCKS,
    "out": gates.IO_BLOCKS,
    "shared": "GL_EXT_shared_memory_block",
}


@statement_handler("block_declaration")
def _block(c: Context, syntax: Syntax) -> Node:
    first, identifier, body, *instance = syntax.named_children
    qualifiers = read_qualifiers(c, first, False)
    name = c.text_of(identifier)
    is_reference = bool(qualifiers.layout.keys() & {"buffer_reference", "buffer_type"})
    _check_qualifiers(c, identifier, qualifiers)
    if is_reference and c.find_global(name) is None:
        c.bind(name, Struct(name, (), "reference", qualifiers, c.place(identifier)))
    members = list(read_members(c, body, f"the block '{name}'", qualifiers.storage))
    variables = [member for member, _ in members]
    in_force = layouts.with_defaults(c, qualifiers)
    struct = Struct(name, variables, "reference" if is_reference else "block", in_force, c.place(identifier))
    struct.incomplete = is_incomplete(c, body)
    struct.ignores_align = c.is_vulkan and not layouts.in_group(qualifiers.layout, "packing")
    c.item.declarations.append(struct)
    type = struct.type
    if instance:
        type = with_sizes(c, type, [part for part in instance[0].children if part.kind_id == ARRAY_SIZE])
        if instance[0].child_by_field_name("value"):
            c.error(instance[0], "invalid-block", "a block cannot have an initializer")
    where = instance[0].children[0] if instance else identifier
    variable = Variable(
        c.text_of(where) if instance else "", type.qualified(qualifiers.storage), "global", qualifiers, c.place(where)
    )
    if instance:
        specialization.note_sizes(c, instance[0], variable)
    if name.startswith("gl_") and "spirv" not in qualifiers.words:
        redeclare_builtin(c, identifier, variable, members)
    else:
        _declare_name(c, identifier, struct)
        for member, declarator in members:
            _check_member(c, declarator, member, struct, member is variables[-1])
        check_offsets(c, struct, members)
        _check_instance(c, identifier, variable, members)
        if instance:
            names.declare(c, where, variable)
        elif not is_reference:
            for member, declarator in members:
                names.declare(c, declarator.children[0], as_global(member, struct))
    items: list[Node] = [Symbol(where.start_byte, where.end_byte, variable)] if instance else []
    return declaration(c, syntax, items, body.end_byte)


def _check_qualifiers(c: Context, where: Syntax, qualifiers: Qualifiers) -> None:
    storage, layout = qualifiers.storage, qualifiers.layout
    if c.scopes:
        c.error(where, "invalid-block", "a block must be declared outside functions")
    elif storage in ("", "const", "inout", "attribute", "varying"):
        c.error(where, "invalid-block", "a block must be 'uniform', 'buffer', 'in' or 'out'")
    elif (c.stage, storage) in (("vert", "in"), ("frag", "out")):
        c.error(
            where, "invalid-block", f"{'vertex inputs' if storage == 'in' else 'fragment outputs'} cannot be blocks"
        )
    elif c.require(where, f"a block of '{storage}' variables", _STORAGE_GATES.get(storage, "")):
        interface.check_stage_has(c, where, qualifiers)
    if storage not in ("in", "out") or qualifiers.words & {"centroid", "sample"}:
        forbid(c, where, qualifiers, "a block", "auxiliary")
    forbid(c, where, qualifiers, "a block", "interpolation", "invariant", "precision")
    if storage not in ("buffer", "uniform", "shared", *layouts.HEAPS):
        forbid(c, where, qualifiers, f"an '{storage}' block", "memory")
    if not layouts.check_placement(c, where, qualifiers, "block", storage):
        return
    if storage == "uniform" and "std430" in layout and "push_constant" not in layout:
        c.require(where, "std430 for a uniform block", "GL_EXT_scalar_block_layout")
    if c.dialect.webgl and layout.keys() & {"packed", "shared"}:
        c.error(where, "webgl-limit", "WebGL allows only the std140 layout")
    if storage == "uniform" and "location" in layout:
        c.error(where, "invalid-layout", "a uniform block has a binding, not a location")
    for single in ("push_constant", "shaderrecordext", "shaderrecordnv"):
        if single in layout:
            if c.lacks("GL_NV_push_constant_bank"):
                interface.claim_single(c, where, single)
            if "binding" in layout or "set" in layout:
                c.error(where, "invalid-layout", f"a {single} block has no set and no binding")


def _declare_name(c: Context, where: Syntax, struct: Struct) -> None:
    name, storage = struct.name, struct.qualifiers.storage
    names.check_new_name(c, where, name)
    earlier = c.find_global(name)
    if struct.type.basic == "reference":
        if isinstance(earlier, Struct) and earlier.type.basic == "reference" and not earlier.members:
            earlier = None
        if earlier is None:
            c.bind_global(name, struct)
    else:
        earlier = earlier or c.find_global(f"#block {storage} {name}")
        c.bind_global(f"#block {storage} {name}", struct)
        c.bind_global(f"#block {name}", struct)
    if earlier:
        names.report_redeclaration(c, where, name, earlier)


def _check_member(c: Context, where: Syntax, member: Variable, block: Struct, is_last: bool) -> None:
    own, outer, type = member.qualifiers, block.qualifiers, member.type
    storage = outer.storage
    if own.storage not in ("", storage):
        c.error(where, "invalid-qualifier", f"a member of a '{storage}' block cannot be '{own.storage}'")
    if storage in layouts.HEAPS:
        return
    if type.contains_opaque and c.lacks(gates.BINDLESS):
        c.error(where, "invalid-block", f"a block cannot hold {type}, which is or holds an opaque type")
    elif generic_types.is_cooperative(type):
        c.error(where, "invalid-block", f"a block cannot hold {type}")
    if UNSIZED in type.array_sizes[1:] and "perviewNV" not in own.words:
        c.error(where, "invalid-array", "only the first size of an array of arrays may be left out")
    elif UNSIZED in type.array_sizes and not (storage == "buffer" and is_last) and c.es:
        if "perviewNV" not in own.words and c.lacks("GL_EXT_uniform_buffer_unsized_array"):
            c.error(where, "invalid-array", "only the last member of a buffer block may leave out its size")
    interface.check_words(c, where, own, storage)
    interface.check_memory_words(c, where, type, own, storage)
    if storage in ("in", "out"):
        if "bool" in type.leaves and "taskNV" not in outer.words:
            c.error(where, "invalid-declaration", f"the {storage}put '{member.name}' cannot be bool")
        else:
            interface.check_flat(c, where, member.name, type, own.words | outer.words, storage)
    if layouts.check_placement(c, where, own, "member", storage):
        if "location" in own.layout:
            c.require(where, "a location on a member", f"{gates.ENHANCED_LAYOUTS} es310")
            if storage == "uniform":
                c.error(where, "invalid-layout", "a member of a uniform block cannot have a location")
        for name in ("stream", "xfb_buffer"):
            inherited = outer.layout.get(name, c.number(f"#layout {name}") or 0)
            if own.layout.get(name, inherited) != inherited:
                c.error(where, "invalid-layout", f"a member's {name} must be that of its block, {inherited}")


def _check_instance(c: Context, where: Syntax, variable: Variable, members: Members) -> None:
    qualifiers, type = variable.qualifiers, variable.type
    storage, layout = qualifiers.storage, qualifiers.layout
    if variable.name:
        for member, declarator in members:
            names.check_new_name(c, declarator.children[0], member.name)
    if storage in ("in", "out"):
        io_arrays.check_declaration(c, where, variable.name or type.name, type, qualifiers)
        interface.check_words(c, where, qualifiers._replace(words=qualifiers.words & {"patch"}), storage)
    specialization.check_inner_sizes(c, where, variable)
    descriptor_heaps.check_resource(c, where, variable)
    one = locations.without_vertices(c, type, qualifiers)
    if UNSIZED in type.array_sizes[1:] or (c.es and c.stage and UNSIZED in one.array_sizes and not c.is_vulkan):
        c.error(where, "invalid-array", f"the array of blocks '{variable.name}' needs a size")
    elif c.es and len(one.array_sizes) > 1:
        c.error(where, "invalid-array", "GLSL ES has no arrays of arrays of blocks")
    elif type.element and "push_constant" in layout:
        c.error(where, "invalid-block", "a push_constant block cannot be an array")
    if storage in ("in", "out"):
        claim_locations(c, where, variable, one, members)
        claim_feedback(c, where, qualifiers, members)
    elif (location := layout.get("location")) is not None and storage != "uniform":
        locations.claim_location(c, where, variable, type, storage, location)
