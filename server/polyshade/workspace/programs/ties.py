"""The declarations in other stages that are the same thing as one in a file, for the editor."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from polyshade.glsl import lexing
from polyshade.glsl.interface.gathering import interface_of
from polyshade.glsl.interface.records import Declared
from polyshade.glsl.link.program import PIPELINE, Program, Side, by_name, sides
from polyshade.glsl.link.varyings import Boundary
from polyshade.glsl.unit import Unit
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.workspace.files.languages import has_glsl_suffix, is_host
from polyshade.workspace.programs import rivals
from polyshade.workspace.programs.grouping import Group, groups_of, host_calls
from polyshade.workspace.programs.shaders import Shader
from polyshade.workspace.programs.survey import Survey


class Tie(NamedTuple):
    """Two names, as the user's files have them."""

    later: Span
    earlier: Span
    is_fed: bool
    """They are an input and the output that feeds it, and no uniforms."""
    is_same_word: bool
    """Where locations match them, the names may differ."""


def spans_named(shader: Shader, word: str) -> list[Span]:
    """Where the shader's interface declares the word, be that as a member or a struct."""
    pending, seen, spans = list(shader.interface.declared), set(), []
    for declared in pending:
        spans += [declared.span] if declared.name == word else []
        if id(declared.type.members) not in seen:
            seen.add(id(declared.type.members))
            pending += declared.type.members
            spans += [declared.type.span] if declared.type.span and declared.type.name == word else []
    return [shader.placed(span) for span in spans]


def may_declare(shader: Shader, word: str) -> bool:
    return word in shader.interface.inactive_names or bool(spans_named(shader, word))


def groups_around(survey: Survey, file: str) -> list[Group]:
    """With the programs that only other files tell of, which a check of this file would not wait for."""
    groups = groups_of(survey, file)
    if has_glsl_suffix(file):
        words = lexing.words(os.path.basename(file))
        for host in survey.project_files():
            if is_host(host) and survey.has_words(host, words):
                groups += [one for one in host_calls(survey, host) if any(file == name for name, _ in one.mentions)]
        if not any(group.evidence != "inferred" for group in groups):
            groups += [group for group in _adopted(survey, file) if any(one.file == file for one in group.shaders)]
    return groups


def _adopted(survey: Survey, file: str) -> Iterator[Group]:
    """Each shader without a partner of its stem, with the one vertex shader beside it that feeds it."""
    own = survey.shaders_in(file).shaders
    is_feeder = any(shader.stage == "vert" for shader in own)
    strays = list(rivals.strays(survey, file)) if is_feeder else [] if survey.siblings(file) else own
    for stray in strays:
        feeders = [one for one in rivals.vertex_shaders_beside(survey, file) if rivals.fits(one, stray)]
        if len({one.identity for one in feeders}) == 1 and any(one.use.is_named for one in stray.interface.inputs):
            yield Group((*feeders, stray), "inferred")


def ties_in(groups: Sequence[Group]) -> Iterator[Tie]:
    for shaders in [shaders for group in groups for _, shaders in group.programs() if len(shaders) > 1]:
        owners = {id(shader.interface): shader for shader in shaders}
        for later, earlier, is_fed in _pairs(Program([shader.interface for shader in shaders])):
            one, other = owners[id(later.shader)], owners[id(earlier.shader)]
            for here, there, is_same_word in _alike(later.declared, earlier.declared, set()):
                if here.file in one.texts and there.file in other.texts:
                    yield Tie(one.placed(here), other.placed(there), is_fed, is_same_word)


def _pairs(program: Program) -> Iterator[tuple[Side, Side, bool]]:
    for earlier, later in program.boundaries():
        for side, outputs in Boundary(program, earlier, later).matches:
            yield from [(side, output, True) for output in outputs]
    shared = [sides(program.shaders, lambda shader: (*shader.uniforms, *shader.blocks))]
    shared += [sides(shaders, lambda shader: (*shader.inputs, *shader.outputs)) for shaders in program.stages.values()]
    for group in [group for together in shared for group in by_name(together).values()]:
        yield from [(later, earlier, False) for earlier, later in combinations(group, 2)]


def _alike(here: Declared, there: Declared, seen: set[int]) -> Iterator[tuple[Span, Span, bool]]:
    """The two, their structs, and their members of one name."""
    yield here.span, there.span, here.name == there.name
    mine, theirs = here.type, there.type
    if id(mine.members) not in seen:
        seen.add(id(mine.members))
        if mine.span and theirs.span and mine.name == theirs.name:
            yield mine.span, theirs.span, True
        others = {member.name: member for member in theirs.members}
        for member in mine.members:
            yield from _alike(member, others[member.name], seen) if member.name in others else ()


def greyed_ties(survey: Survey, groups: Sequence[Group], word: str) -> Iterator[Tie]:
    """Where a shader declares the word only in an `#if` branch that is off, the name alone ties it to its partners."""
    for group in groups:
        greyed = [span for shader in group.shaders for span in _greyed(survey, shader, word)]
        active = [one.placed(it.span) for one in group.shaders for it in _between_stages(one) if it.name == word]
        yield from [Tie(span, other, False, True) for span in greyed for other in (*greyed, *active) if other != span]


def _between_stages(shader: Shader) -> list[Declared]:
    interface = shader.interface
    inputs = () if shader.stage == "vert" else interface.inputs
    return [*inputs, *(() if shader.stage == "frag" else interface.outputs), *interface.uniforms, *interface.blocks]


def _greyed(survey: Survey, shader: Shader, word: str) -> Iterator[Span]:
    if word in shader.interface.inactive_names and not spans_named(shader, word):
        storage = {"vert": "out", "frag": "in"}.get(shader.stage or "", "in|out")
        declaration = re.compile(rf"\b(?:{storage}|varying|uniform)\s[^;(){{}}]{{0,200}}?\b({re.escape(word)})\b")
        for file in sorted(shader.texts):
            text = shader.region.text if shader.region and file == shader.file else survey.reader.source(file).text
            if found := declaration.search(lexing.code_of(text)):
                yield shader.placed(Span(file, *found.span(1)))


def outputs_before(survey: Survey, file: str, unit: Unit) -> list[Declared]:
    """`unit` is one of the file's builds."""
    interface = interface_of(unit)
    found: dict[str, Declared] = {}
    for group in groups_around(survey, file) if interface.stage in PIPELINE else ():
        own = [one.interface for one in group.shaders if one.file == file and one.stage == interface.stage]
        if any(one.main == interface.main for one in own):
            for earlier, later in Program([shader.interface for shader in group.shaders]).boundaries():
                if later[0].stage == interface.stage:
                    found |= {output.name: output for shader in earlier for output in shader.outputs}
    return list(found.values())
