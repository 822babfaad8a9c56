"""Runs all the checks on a program."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from polyshade.glsl.interface.records import Interface
from polyshade.glsl.link import (
    bindings,
    built_ins,
    composition,
    differences,
    functions,
    outputs,
    shared_globals,
    stage_layouts,
    uniforms,
    unwritten,
)
from polyshade.glsl.link.program import PIPELINE, Fault, Program, sides
from polyshade.glsl.link.varyings import Boundary


def link(shaders: Sequence[Interface], is_complete: bool = False) -> list[Fault]:
    """`is_complete` says that the program has no other stage. Shaders that share a stage need their `internals`."""
    return list(_faults(Program(shaders, is_complete))) if shaders else []


def _faults(program: Program) -> Iterator[Fault]:
    if program.is_complete:
        yield from composition.stages(program)
    if mixed := list(composition.versions(program)):
        yield from mixed
        return  # which rules hold is now anyone's guess
    for stage, shaders in program.stages.items():
        # A ray tracing pipeline has any number of whole shaders of each stage.
        for together in [shaders] if stage in (*PIPELINE, "comp") else [[shader] for shader in shaders]:
            yield from _within_stage(program, together)
    for earlier, later in program.boundaries():
        boundary = Boundary(program, earlier, later)
        yield from boundary.faults()
        yield from unwritten.read_outputs(program, boundary, earlier)
        yield from built_ins.across(program, earlier, later)
        yield from _payload(earlier, later)
    if last := next((program.stages[stage] for stage in reversed(PIPELINE) if stage in program.stages), None):
        yield from unwritten.last_outputs(last)
    if program.is_vulkan:
        yield from bindings.push_constants(program)
    elif len(program.shaders) > 1 and not program.is_spirv:
        yield from uniforms.check(program)
    yield from bindings.collisions(program)


def _within_stage(program: Program, shaders: Sequence[Interface]) -> Iterator[Fault]:
    yield from functions.check(program, shaders)
    yield from stage_layouts.check(program, shaders)
    yield from built_ins.within_stage(shaders)
    yield from unwritten.position(program, shaders)
    yield from shared_globals.unsized_members(shaders)
    yield from outputs.feedback(shaders)
    if len(shaders) > 1:
        yield from shared_globals.check(shaders)
        yield from outputs.overlaps(shaders)


def _payload(earlier: Sequence[Interface], later: Sequence[Interface]) -> Iterator[Fault]:
    sent, taken = (sides(shaders, lambda shader: shader.payloads) for shaders in (earlier, later))
    if sent and taken and taken[0].declared.use.is_reached:
        if difference := differences.Types(struct_names=False).difference(taken[0].declared, sent[0].declared):
            # Only the memory must fit, so the members' names may differ.
            yield differences.mismatch("varying-mismatch", "payload", taken[0], sent[0], difference, "suspect")
