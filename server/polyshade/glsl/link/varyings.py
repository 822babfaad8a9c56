"""Matches the inputs of a stage with the outputs of the one before it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from polyshade.glsl.interface.records import Declared, Interface
from polyshade.glsl.link import differences, shared_globals
from polyshade.glsl.link.differences import Comparison, Difference, Types, in_layout, in_words
from polyshade.glsl.link.program import Fault, Place, Program, Side, Weight, called, fatal_if, sides
from polyshade.glsl.link.slots import Slot, slots_of
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.source.spelling import closest

_INTERPOLATION = in_words("flat", "noperspective", default="smooth")
_RATE = in_words("patch", "perprimitiveEXT", "perprimitiveNV")
_REPEATED_WORDS = ("flat", "noperspective", "centroid", "sample", "patch")


class Match(NamedTuple):
    input: Side
    outputs: list[Side]
    """Those that feed it. There are several only where locations divide them differently."""


class Boundary:
    """Between two stages."""

    def __init__(self, program: Program, earlier: Sequence[Interface], later: Sequence[Interface]) -> None:
        self._program = program
        self._earlier, self._later = earlier, later
        self.outputs = shared_globals.merged(sides(earlier, lambda shader: shader.outputs))
        self._named: dict[tuple[bool, str], Side] = {}
        self._cells: dict[tuple[bool, int, int], tuple[Side, Slot]] = {}
        for side in self.outputs:
            declared = side.declared
            self._named[declared.is_block, declared.name] = side
            for member in declared.type.members if declared.is_block and not declared.instance else ():
                self._named.setdefault((False, member.name), side._replace(declared=member))
            for slot in slots_of(declared):
                self._cells.update({(self._is_patch(declared), *cell): (side, slot) for cell in slot.cells})
        inputs = shared_globals.merged(sides(later, lambda shader: shader.inputs))
        self.matches = [Match(side, self._feeding(side.declared)) for side in inputs]

    def _is_patch(self, declared: Declared) -> bool:
        """OpenGL counts the locations of a patch apart."""
        return "patch" in declared.words and not self._program.is_vulkan

    def _feeding(self, declared: Declared) -> list[Side]:
        slots = slots_of(declared)
        keys = [(self._is_patch(declared), *cell) for slot in slots for cell in slot.cells]
        located = {self._cells[key][0].declared.span: self._cells[key][0] for key in keys if key in self._cells}
        named = self._named.get((declared.is_block, declared.name))
        if located or not named or (slots and slots_of(named.declared)):
            return list(located.values())
        return [named]

    def faults(self) -> Iterator[Fault]:
        for side, outputs in self.matches:
            if not outputs:
                yield from self._missing(side)
            elif stream := outputs[0].declared.layout.get("stream"):
                message = f"nothing feeds the input '{side.declared.name}': its output goes to stream {stream}, not 0"
                yield Fault("missing-output", message, side.place, outputs[0].place, "it is declared here", "tolerated")
            elif self._program.is_spirv and slots_of(side.declared) and slots_of(outputs[0].declared):
                yield from self._by_location(side, outputs[0])
            elif side.declared.is_block != outputs[0].declared.is_block:
                kinds = ("is a block", "a variable") if side.declared.is_block else ("is a variable", "a block")
                difference = Difference(side.declared, outputs[0].declared, *kinds)
                yield differences.mismatch("varying-mismatch", "input", side, outputs[0], difference, "tolerated")
            else:
                yield from self._as_declared(side, outputs[0])
        yield from self._unread()

    def _missing(self, side: Side) -> Iterator[Fault]:
        declared = side.declared
        is_used = declared.use.is_reached if self._program.is_spirv else declared.use.is_named
        is_unplaced = "location" in declared.layout and not slots_of(declared)
        is_unplaced |= any(one.declared.layout.get("location", 0) is None for one in self.outputs)
        if is_unplaced or not is_used:
            return
        writer = next((shader for shader in self._earlier if shader.main), self._earlier[0])
        location = declared.layout.get("location")
        what = f"{called(writer)} has no output " + ("of that name" if location is None else f"at location {location}")
        message = f"nothing feeds the input '{declared.name}': {what}"
        unread = self._unmatched
        near = self._named.get((declared.is_block, declared.name)) or unread.get(closest(declared.name, unread) or "")
        other, note = Place(writer, writer.main or writer.start), f"this is {called(writer)}"
        if near:
            other, note = near.place, f"{called(writer)} declares '{near.declared.name}' here"
            elsewhere = near.declared.layout.get("location")
            message += f"; it has '{near.declared.name}'" + ("" if elsewhere is None else f" at location {elsewhere}")
        line = "" if near and near.declared.name == declared.name else _output_for(declared, writer)
        yield Fault("missing-output", message, side.place, other, note, self._weight_of_lack(declared), line)

    def _weight_of_lack(self, input: Declared) -> Weight:
        if not all(_shows(shader, input) for shader in self._earlier):
            return "unseen"
        mends = {input.name, "out"} if "location" in input.layout else {input.name}
        if any(not mends.isdisjoint(shader.inactive_words) for shader in self._earlier):
            return "conditional"
        # A shader that calls functions defined elsewhere is only a part of its stage.
        return "presumed" if any(shader.undefined for shader in self._earlier) else fatal_if(input.use.is_reached)

    def _as_declared(self, side: Side, output: Side) -> Iterator[Fault]:
        """OpenGL wants the same type on both sides."""
        program = self._program
        here, there = _of_one_vertex(side.declared), _of_one_vertex(output.declared)
        always: list[Comparison] = [_RATE, *([_INTERPOLATION] if program.is_es else [])]
        placed: list[Comparison] = [in_layout("location", may_be_left_out=True), in_layout("component", default=0)]
        strictly: list[Comparison] = [_INTERPOLATION] if program.is_before(440, 0) else []
        strictly += [in_words("sample", *["centroid"] * here.is_block)] if program.is_before(430, 0) else []
        if not here.is_block:
            strictly += [in_words("invariant")] if program.is_before(420, 300) else []
            strictly += [in_layout("location")] if here.use.is_named and not program.is_spirv else []
        types = Types(*always, *placed, struct_names=False, sized_by_use=True)
        what = "input block" if here.is_block else "input"
        if difference := differences.first(here, there, [types.difference, *always, *placed]):
            is_certain = here.use.is_reached or program.is_es
            yield differences.mismatch("varying-mismatch", what, side, output, difference, fatal_if(is_certain))
        elif difference := differences.first(here, there, [Types(*strictly, struct_names=False).difference, *strictly]):
            yield differences.mismatch("varying-mismatch", what, side, output, difference, "tolerated")

    def _by_location(self, side: Side, output: Side) -> Iterator[Fault]:
        """Each component needs one of its type. An output may be a longer vector than its input."""
        declared = side.declared
        for slot in slots_of(declared) if declared.use.is_reached else ():
            fed = [self._cells.get((self._is_patch(declared), *cell)) for cell in slot.cells]
            output, source = fed[0] or (output, None)
            if source is None and not all(_shows(one, declared) for one in self._earlier):
                return
            if source is None and slot.owner is not declared and not slot.owner.use.is_reached:
                continue
            there = source.owner if source else output.declared
            is_same = source and None not in fed and (source.basic, source.component) == (slot.basic, slot.component)
            if is_same and source and source.size >= slot.size:
                difference = _RATE(_with_words(slot.owner, declared), _with_words(there, output.declared))
            else:
                that = str(there.type_per_vertex) if source else "nothing is there"
                difference = Difference(
                    slot.owner, there, f"is {slot.owner.type_per_vertex} at location {slot.location}", that
                )
            if difference:
                what = "input block" if declared.is_block else "input"
                yield differences.mismatch("varying-mismatch", what, side, output, difference)
                return

    @cached_property
    def _unmatched(self) -> dict[str, Side]:
        matched = {output.declared.span for match in self.matches for output in match.outputs}
        return {side.declared.name: side for side in self.outputs if side.declared.span not in matched}

    def _unread(self) -> Iterator[Fault]:
        read = {
            output.declared.span for side, outputs in self.matches if side.declared.use.is_named for output in outputs
        }
        reader = self._later[0]
        fed: dict[Span, list[Declared]] = {}
        for input, outputs in self.matches:
            for output in outputs:
                fed.setdefault(output.declared.span, []).append(input.declared)
        for side in self.outputs:
            declared = side.declared
            parts = (declared, *declared.type.members) if declared.is_block else (declared,)
            if any(one.span in read or "xfb_offset" in one.layout for one in parts) or side.shader.stage == "tesc":
                continue  # a control shader's invocations read each other's outputs
            # By location an input of any name may read it.
            names = ["location"] if slots_of(declared) else [one.name for one in parts]
            inputs = fed.get(declared.span, [])
            names += [one.instance or one.name for one in inputs] + [m.name for one in inputs for m in one.type.members]
            if all(
                _shows(one, declared) and not one.undefined and one.inactive_words.isdisjoint(names)
                for one in self._later
            ):
                message = f"{called(reader)} does not read the output '{declared.name}'"
                other = Place(reader, inputs[0].span if inputs else reader.main or reader.start)
                yield Fault("unread-output", message, side.place, other, f"this is {called(reader)}", "hint")


def _shows(shader: Interface, declared: Declared) -> bool:
    """Whether we would see it if the shader used the other end of this input or output."""
    is_by_name = "location" not in declared.layout and not declared.is_block
    return shader.has_all_code and not (declared.name in shader.unknown_names if is_by_name else shader.unknown_names)


def _of_one_vertex(declared: Declared) -> Declared:
    return declared._replace(type=declared.type_per_vertex, is_per_vertex=False)


def _with_words(member: Declared, outer: Declared) -> Declared:
    return member._replace(words=member.words | outer.words)


def _output_for(declared: Declared, writer: Interface) -> str:
    """The declaration that would feed an input; empty where that takes more than one line."""
    if declared.type.members or not declared.type.is_known:
        return ""
    shape = declared.type_per_vertex
    stated = [f"{name} = {declared.layout[name]}" for name in ("location", "component") if name in declared.layout]
    words = [f"layout({', '.join(stated)})"] if stated else []
    words += [word for word in _REPEATED_WORDS if word in declared.words]
    is_old = "varying" in declared.words if writer.version is None else writer.version.number < 130
    for_each_vertex = "[]" if writer.stage in ("tesc", "mesh") and "patch" not in declared.words else ""
    words += ["varying" if is_old else "out", shape.name, f"{declared.name}{for_each_vertex}{shape.array_suffix};"]
    return " ".join(words)
