"""What the shaders of a program must agree on about built-in variables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from polyshade.glsl.builtins import PER_VERTEX_OUTPUTS
from polyshade.glsl.interface.records import BuiltIn, Declared, Interface
from polyshade.glsl.link import differences
from polyshade.glsl.link.program import Fault, Place, Program, Side, called, called_beside
from polyshade.source.span import Span

_INVARIANT_SOURCES = {"gl_FragCoord": "gl_Position", "gl_PointCoord": "gl_PointSize"}
_EXCLUSIVE = (
    ("gl_ClipVertex", "gl_ClipDistance"),
    ("gl_ClipVertex", "gl_CullDistance"),
    ("gl_FragColor", "gl_FragData"),
)
_MOST_DISTANCES = 8
"""Of clip and cull distances together, on every device in use."""


def _mentions(shaders: Sequence[Interface], name: str) -> list[tuple[Interface, BuiltIn]]:
    return [(shader, shader.built_ins[name]) for shader in shaders if name in shader.built_ins]


def _first_write(shaders: Sequence[Interface], name: str) -> Place | None:
    return next((Place(shader, one.span) for shader, one in _mentions(shaders, name) if one.use.is_written), None)


def within_stage(shaders: Sequence[Interface]) -> Iterator[Fault]:
    for names in _EXCLUSIVE:
        one, other = (_first_write(shaders, name) for name in names)
        # The checker knows of a single shader's two kinds of colour output.
        if one and other and (one.shader is not other.shader or names[0] == "gl_ClipVertex"):
            message = f"a stage cannot write both {names[0]} and {names[1]}"
            yield Fault("invalid-program", message, other, one, f"{names[0]} is used here", "tolerated")
    yield from _distances(shaders)
    if len(shaders) > 1:
        yield from _redeclarations(shaders)


def _size(built_in: BuiltIn) -> int:
    stated = built_in.redeclared.type.array_sizes[:1] if built_in.redeclared else ()
    return max([built_in.use.largest_index + 1, *stated])


def _distances(shaders: Sequence[Interface]) -> Iterator[Fault]:
    clip, cull = (_mentions(shaders, name) for name in ("gl_ClipDistance", "gl_CullDistance"))
    if clip and cull:
        total = sum(max(_size(one) for _, one in mentions) for mentions in (clip, cull))
        if total > _MOST_DISTANCES:
            message = f"there are {total} clip and cull distances together, and devices have {_MOST_DISTANCES}"
            places = [Place(shader, one.span) for shader, one in (cull[0], clip[0])]
            yield Fault("invalid-array", message, places[0], places[1], "gl_ClipDistance is here")


def _in_layout(here: Declared, there: Declared) -> differences.Difference | None:
    this, that = (", ".join(sorted(one.layout)) or "no layout" for one in (here, there))
    return differences.Difference(here, there, f"has {this}", that) if this != that else None


def _redeclarations(shaders: Sequence[Interface]) -> Iterator[Fault]:
    types = differences.Types()
    for name in dict.fromkeys(name for shader in shaders for name in shader.built_ins):
        mentions = _mentions(shaders, name)
        stated = [Side(shader, one.redeclared._replace(use=one.use)) for shader, one in mentions if one.redeclared]
        for side in stated[1:]:
            if found := differences.first(side.declared, stated[0].declared, (types.difference, _in_layout)):
                yield differences.mismatch("global-mismatch", "built-in", side, stated[0], found)
        for shader, one in mentions if stated else ():
            if one.redeclared is None and (problem := _against_redeclaration(name, one, stated[0].declared)):
                yield Fault(
                    "global-mismatch", problem, Place(shader, one.span), stated[0].place, "it is redeclared here"
                )
    for storage in ("in", "out"):
        yield from _same_blocks([(shader, storage) for shader in shaders], "global-mismatch")


def _against_redeclaration(name: str, built_in: BuiltIn, stated: Declared) -> str | None:
    if name == "gl_FragCoord" or (name == "gl_FragDepth" and built_in.use.is_written):
        return f"another shader of this stage redeclares {name}, so this one must do the same"
    if stated.type.array_sizes and 0 < stated.type.array_sizes[0] <= built_in.use.largest_index:
        return f"{name} is used with the index {built_in.use.largest_index}, but another shader makes it {stated.type}"
    return None


def _same_blocks(ends: Sequence[tuple[Interface, str]], code: str) -> Iterator[Fault]:
    """Each end is a shader, with `in` or `out`. Once one redeclares gl_PerVertex, all that use it must, and alike."""
    stated = [Side(shader, shader.per_vertex_blocks[way]) for shader, way in ends if way in shader.per_vertex_blocks]
    for shader, way in ends if stated else ():
        first, block = stated[0], shader.per_vertex_blocks.get(way)
        other = called_beside(first.shader, shader)
        span = block.span if block else _per_vertex_use(shader, way)
        if span and shader.is_whole and (block is None or _member_names(block) != _member_names(first.declared)):
            how = " with other members" if block else ", so this shader must do the same"
            message = f"{other} redeclares gl_PerVertex{how}"
            yield Fault(code, message, Place(shader, span), first.place, "it is redeclared here", "tolerated")


def _member_names(block: Declared) -> list[str]:
    return [member.name for member in block.type.members]


def _per_vertex_use(shader: Interface, way: str) -> Span | None:
    names = ["gl_in"] if way == "in" else ["gl_out", *sorted(PER_VERTEX_OUTPUTS)]
    return next((one.span for name in names if (one := shader.built_ins.get(name)) and one.use.is_named), None)


def across(program: Program, earlier: Sequence[Interface], later: Sequence[Interface]) -> Iterator[Fault]:
    if not program.is_spirv:
        yield from _same_blocks([(earlier[0], "out"), (later[0], "in")], "varying-mismatch")
    for name, source in _INVARIANT_SOURCES.items() if program.is_before(0, 300) else ():
        is_promised = any(one.is_invariant for _, one in _mentions(earlier, source)) or not earlier[0].is_whole
        for shader, one in _mentions(later, name):
            if one.is_invariant and not is_promised:
                message = f"{name} can be invariant only if {source} is so in {called(earlier[0])}"
                other = Place(earlier[0], earlier[0].main or earlier[0].start)
                yield Fault(
                    "varying-mismatch", message, Place(shader, one.span), other, f"this is {called(earlier[0])}"
                )
