"""The barriers and shared memory that `#if` keeps out of a kernel's build, and the builds that have them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from polyshade.glsl.lexing import without_comments, words
from polyshade.glsl.proofs.flow.effects import Callees
from polyshade.glsl.proofs.flow.storage import is_shared
from polyshade.glsl.symbols import Variable
from polyshade.source.span import Span

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit

_MOST_BUILDS = 4


def left_out(unit: Unit) -> list[Span]:
    """The branches that speak of barriers or shared memory, or call what does. Those of the file itself come first."""
    telling, callees = {"shared", "barrier", "controlBarrier"}, Callees(unit)
    for name, declared in unit.globals.items() if unit.expansion.inactive else ():
        effects = map(callees.effects, declared if isinstance(declared, tuple) and name[0] != "#" else ())
        is_memory = isinstance(declared, Variable) and is_shared(declared)
        if is_memory or any(each and each.cooperates for each in effects):
            telling.add(name)
    spans = sorted(unit.expansion.inactive, key=lambda span: span.file != unit.file)
    return [span for span in spans if not telling.isdisjoint(words(without_comments(_text(unit, span))))]


def builds_with(unit: Unit, spans: list[Span], others: Iterable[Unit]) -> list[tuple[Unit, list[Span]]]:
    """A few of the others, each with those of these branches that it takes."""
    found = [
        (other, [span for span in spans if _text(other, span) == _text(unit, span) and _takes(other, span)])
        for other in others
        if other.dialect.stage == unit.dialect.stage and _is_whole(other)
    ]
    return [(other, taken) for other, taken in found if taken][:_MOST_BUILDS]


def _is_whole(unit: Unit) -> bool:
    """A build that lacks a header or does not compile says nothing of the kernel."""
    return not unit.expansion.open_world and all(each.severity != "error" for each in unit.diagnostics())


def _text(unit: Unit, span: Span) -> str:
    return unit.expansion.sources.get(span.file, "")[span.start : span.end]


def _takes(unit: Unit, span: Span) -> bool:
    return not any(file == span.file and start <= span.start < end for file, start, end in unit.expansion.inactive)
