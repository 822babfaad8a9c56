"""Completes the declaration of an input from the outputs of the stage before."""

import re
from collections.abc import Iterator

from polyshade.glsl.interface.gathering import interface_of
from polyshade.glsl.interface.records import Declared
from polyshade.ide.glsl.context import Context
from polyshade.ide.glsl.offers import LOCAL, Offer
from polyshade.ide.glsl.view import View

_INPUT = re.compile(
    r"[\w\s]*(?:layout\s*\((?P<layout>[^()]*)\))?[\w\s]*\b(?:in|varying)(?:\s+(?:low|medium|high)p)?(?:\s+(?P<type>\w+))?"
)
_LOCATION = re.compile(r"\blocation\s*=\s*(\d+)")


def input_offers(view: View, context: Context, statement: str) -> Iterator[Offer]:
    """`statement` is what stands before the word being typed. After `in` a type and name; after the type, a name."""
    head = _INPUT.fullmatch(statement[-200:])
    if head is None:
        return
    location = _LOCATION.search(head["layout"] or "")
    is_per_vertex = view.unit.config.stage in ("geom", "tesc", "tese")
    declared = {one.name for one in interface_of(view.unit).inputs if one.type.is_known}
    for output in context.outputs_before(view.unit):
        shape = output.type_per_vertex
        is_elsewhere = location and output.layout.get("location") not in (None, int(location[1]))
        if output.name in declared or is_elsewhere or head["type"] not in (None, shape.name):
            continue
        sizes = "[]" * (is_per_vertex and "patch" not in output.words) + shape.array_suffix
        if not output.is_block:
            label = output.name + sizes if head["type"] else f"{shape.name} {output.name}{sizes}"
            yield Offer(label, "variable", LOCAL, _described(output))
        elif not head["type"]:
            members = " ".join(f"{_interpolation(one)}{one.type} {one.name};" for one in shape.members)
            instance = f" {output.instance or 'vertices'}{sizes}" if output.instance or sizes else ""
            yield Offer(f"{output.name} {{ {members} }}{instance}", "block", LOCAL, _described(output))


def _interpolation(declared: Declared) -> str:
    return "".join(f"{word} " for word in ("flat", "noperspective") if word in declared.words)


def _described(output: Declared) -> str:
    location = output.layout.get("location")
    return f"{_interpolation(output)}output of the stage before" + (
        "" if location is None else f", at location {location}"
    )
