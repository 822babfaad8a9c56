"""From a checked unit to its interface record."""

from __future__ import annotations

from polyshade.glsl import layout
from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Place
from polyshade.glsl.interface import routines
from polyshade.glsl.interface.records import BuiltIn, Declared, Interface, Internals, Placement, Shape, Use
from polyshade.glsl.interface.uses import Uses, joined
from polyshade.glsl.layout import Packing
from polyshade.glsl.nodes import Binary, Invalid, Symbol, Typed
from polyshade.glsl.symbols import Qualifiers, Struct, Variable
from polyshade.glsl.traversal import walk
from polyshade.glsl.types import ERROR, UNSIZED, Type
from polyshade.glsl.unit import Unit
from polyshade.source.cache import derived
from polyshade.source.span import Span

_IN_INTERFACE = frozenset({"in", "out", "inout", "attribute", "varying", "uniform", "buffer", "taskPayloadSharedEXT"})
_IMPLICITLY_SIZED = ("gl_ClipDistance", "gl_CullDistance", "gl_TexCoord", "gl_in")
_HARMLESS = ("macro-redefined", "include-not-found")
"""Errors of directives after which the text is still read as it was meant."""
_INHERITED_BY_OUTPUTS = ("xfb_buffer", "stream")
_LAYOUT = "#layout "
_CHANGING_LAYOUTS = ("#layout uniform", "#layout buffer", "#layout shared", "#layout xfb", "#layout stream")

_Global = tuple[Variable | Struct, Typed | None]
"""A variable with its initializer, or a block or buffer reference without an instance name."""


@derived
def interface_of(unit: Unit) -> Interface:
    gatherer = _Gatherer(unit)
    declared = gatherer.declarations(in_interface=True)
    own = [one for one in declared if one.is_block or not one.name.startswith("gl_")]

    def stored(*storages: str) -> list[Declared]:
        return [one for one in own if one.storage in storages]

    expansion = unit.expansion
    version_span = expansion.version_span
    is_parsed = _is_parsed(unit)
    main = routines.main_of(unit)
    return Interface(
        file=unit.file,
        start=version_span if version_span and version_span.file == unit.file else Span(unit.file, 0, 0),
        stage=unit.config.stage,
        target=unit.config.target,
        version=expansion.version,
        extensions=unit.dialect.extensions,
        inputs=tuple(stored("in")),
        outputs=tuple(stored("out", "inout")),
        uniforms=tuple(one for one in stored("uniform") if not one.is_block),
        blocks=tuple(one for one in stored("uniform", "buffer") if one.is_block),
        references=tuple(one for one in stored("buffer") if one.type.basic == "reference"),
        constants=tuple(stored("const")),
        payloads=tuple(stored("taskPayloadSharedEXT")),
        built_ins=gatherer.built_ins(declared),
        per_vertex_blocks={one.storage: one for one in declared if one.name == "gl_PerVertex"},
        layouts=_stated_layouts(unit),
        main=main,
        near_main=None if main else routines.near_main(unit),
        undefined=routines.undefined(unit, gatherer.uses.reached_bodies),
        stream_call=routines.stream_call(unit),
        is_parsed=is_parsed,
        is_whole=is_parsed and not unit.dialect.open_world,
        has_all_code=is_parsed and (not unit.dialect.open_world or (main is not None and _knows_all_code(unit))),
        unknown_names=frozenset(one.evidence.name for _, item in unit.items for one in item.excused) - {""},
    )


@derived
def interface_with_internals(unit: Unit) -> Interface:
    """Apart from `interface_of`, since placing every function and constant would slow a keystroke in a long shader."""
    variables = _Gatherer(unit).declarations(in_interface=False)
    return interface_of(unit)._replace(internals=Internals(tuple(variables), routines.defined(unit)))


def _is_parsed(unit: Unit) -> bool:
    if any(one.severity == "error" and one.code not in _HARMLESS for one in unit.expansion.diagnostics):
        return False
    return not any(one.code == "syntax-error" for _, item in unit.items if item.findings for one in item.findings)


def _knows_all_code(unit: Unit) -> bool:
    """An unknown variable may be declared in unseen text; an unknown function or macro may do anything."""
    bodies = [item for item in unit.bodies() if item.body and not item.body.is_sound]
    invalid = (node for item in bodies for root in item.nodes for node in walk(root) if isinstance(node, Invalid))
    return all(include.file for include in unit.expansion.includes) and not any(node.may_act for node in invalid)


def _stated_layouts(unit: Unit) -> dict[str, object]:
    """With `xfb_stride 1` for the stride of buffer 1."""
    found: dict[str, object] = {}
    for key, value in unit.globals.items():
        if key[0] == "#":
            if key.startswith(_LAYOUT) and not key.startswith(_CHANGING_LAYOUTS):
                found[key.removeprefix(_LAYOUT)] = value
            elif key.startswith("#stride "):
                found[f"xfb_{key[1:]}"] = value
    return found


@derived
def _globals_in(item: Checked) -> list[_Global]:
    found: list[_Global] = []
    for node in item.nodes:
        for part in node.items if node.op == "declaration" else ():
            if isinstance(part, Symbol):
                found.append((part.variable, None))
            elif isinstance(part, Binary) and isinstance(part.left, Symbol):
                found.append((part.left.variable, part.right))
    if not found and not item.body:
        found += [(one, None) for one in item.declarations if isinstance(one, Struct) and one.qualifiers.storage]
    return found


def _is_in_interface(qualifiers: Qualifiers) -> bool:
    return qualifiers.storage in _IN_INTERFACE or "constant_id" in qualifiers.layout


class _Gatherer:
    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._stage = unit.config.stage
        self.uses = Uses(unit)
        self._members: dict[tuple[Struct, Packing | None, bool], tuple[Declared, ...]] = {}
        pragmas = ["".join(pragma.text.split()) for pragma in unit.expansion.pragmas]
        self._all_invariant = "STDGLinvariant(all)" in pragmas

    def declarations(self, in_interface: bool) -> list[Declared]:
        """An array that is declared again with its size is there once."""
        found: dict[tuple[str, str], Declared] = {}
        defaults: dict[str, int] = {}
        for _, item in self._unit.items:
            if item.body:
                continue
            for name in _INHERITED_BY_OUTPUTS:
                if isinstance(default := item.writes.get(_LAYOUT + name), int):
                    defaults[name] = default
            for declaration, value in _globals_in(item):
                if _is_in_interface(declaration.qualifiers) == in_interface:
                    one = self._global(declaration, value)
                    if defaults and one.storage == "out":
                        one = one._replace(layout={**defaults, **one.layout})
                    found[one.storage, one.name] = one
        return list(found.values())

    def built_ins(self, declared: list[Declared]) -> dict[str, BuiltIn]:
        found = {
            key: BuiltIn(self._span(place), self.uses.of_key(key, key.endswith(_IMPLICITLY_SIZED)))
            for key, place in self.uses.first_places.items()
            if isinstance(key, str)
        }
        for outer in declared:
            for one in (outer.type.members if outer.is_block else (outer,)) if outer.name.startswith("gl_") else ():
                key = f"in {one.name}" if outer.instance == "gl_in" else one.name
                found[key] = BuiltIn(one.span, found[key].use if key in found else Use(), "invariant" in one.words, one)
        for name in ("gl_Position", "gl_PointSize", "gl_FragCoord", "gl_PointCoord"):
            place = self._unit.globals.get(f"#invariant {name}")
            if isinstance(place, Place):
                known = found.get(name, BuiltIn(self._span(place), Use()))
                found[name] = known._replace(span=self._span(place), is_invariant=True)
            elif self._all_invariant and self._stage != "frag":
                found[name] = found.get(name, BuiltIn(self._span(None), Use()))._replace(is_invariant=True)
        return found

    def _span(self, place: Place | None) -> Span:
        is_placed = place and place.origin in self._unit.offsets
        return self._unit.span(*place) if place and is_placed else Span(self._unit.file, 0, 0)

    def _global(self, declaration: Variable | Struct, value: Typed | None) -> Declared:
        type = declaration.type
        block = type.struct if type.basic == "block" or isinstance(declaration, Struct) else None
        qualifiers = block.qualifiers if block else declaration.qualifiers
        storage = qualifiers.storage
        if storage in ("attribute", "varying"):
            storage = "in" if storage == "attribute" or self._stage == "frag" else "out"
        words = qualifiers.words
        if f"#invariant {declaration.name}" in self._unit.globals or (self._all_invariant and storage == "out"):
            words |= {"invariant"}
        is_in_memory = block and storage in ("uniform", "buffer")
        packing = layout.fixed_packing(qualifiers.layout) if is_in_memory else None
        shape = self._shape(type, packing, False)
        if block and type.basic == "reference":
            shape = shape._replace(members=self._members_of(block, packing, False))
        if isinstance(declaration, Variable):
            use = self.uses.of(declaration)
        else:
            use = joined(member.use for member in shape.members)
        named = block or declaration
        return Declared(
            named.name,
            shape,
            self._span(named.place),
            storage,
            type.precision,
            words,
            qualifiers.layout,
            use,
            value.value if value else None,
            value is not None,
            declaration.name if block and declaration is not block else "",
            bool(type.element) and self._is_per_vertex(storage, words),
        )

    def _is_per_vertex(self, storage: str, words: frozenset[str]) -> bool:
        if "patch" in words or "taskNV" in words:
            return False
        if storage == "in":
            return self._stage in ("geom", "tesc", "tese") or "pervertexEXT" in words or "pervertexNV" in words
        return storage == "out" and self._stage in ("tesc", "mesh")

    def _shape(self, type: Type, packing: Packing | None, row_major: bool) -> Shape:
        struct = type.struct if type.basic != "reference" else None
        members = self._members_of(struct, packing, row_major) if struct else ()
        is_known = type is not ERROR and not (struct and struct.incomplete)
        is_known = is_known and (not members or all(member.type.is_known for member in members))
        span = self._span(struct.place) if struct and struct.name and type.basic == "struct" else None
        return Shape(type.name, type.basic, type.size, type.columns, type.array_sizes, members, is_known, span)

    def _members_of(self, struct: Struct, packing: Packing | None, row_major: bool) -> tuple[Declared, ...]:
        """Shared, since a struct that holds two of the one before doubles the work at each level."""
        key = struct, packing, row_major
        if key not in self._members:
            row_major = layout.is_row_major(struct.qualifiers.layout, row_major)
            placements = _placements(struct, packing, row_major) if packing else {}
            members = []
            for member in struct.members:
                own, type = member.qualifiers, layout.type_in_memory(member) if packing else member.type
                shape = self._shape(type, packing, layout.is_row_major(own.layout, row_major))
                is_open_ended = struct.qualifiers.storage == "buffer" and member is struct.members[-1]
                span, use = self._span(member.place), self.uses.of(member, is_open_ended)
                stated = member.type.precision, own.words, own.layout
                members.append(Declared(member.name, shape, span, "", *stated, use, placement=placements.get(member)))
            self._members[key] = tuple(members)
        return self._members[key]


def _placements(struct: Struct, packing: Packing, row_major: bool) -> dict[Variable, Placement]:
    found = {}
    is_known = True
    for member, offset, size, *_ in layout.member_layouts(struct, packing, row_major):
        type, own = layout.type_in_memory(member), member.qualifiers.layout
        is_known = is_known or own.get("offset") is not None
        has_size = layout.is_measurable(type) and UNSIZED not in type.array_sizes
        by_rows = bool(type.columns) and layout.is_row_major(own, row_major)
        if is_known and type is not ERROR and own.get("offset", 0) is not None:
            has_stride = type.element is not None and layout.is_measurable(type.element)
            found[member] = Placement(
                offset,
                size if has_size else None,
                layout.stride(type, packing, layout.is_row_major(own, row_major)) if has_stride else None,
                layout.stride(type.innermost, packing, by_rows) if type.columns else None,
                by_rows,
            )
        is_known = member in found and has_size
    return found
