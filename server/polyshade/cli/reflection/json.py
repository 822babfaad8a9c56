"""For programs. What does not apply, or is not known, is `null`."""

import json
from math import isfinite

from polyshade.cli.reflection.facts import blocks_of, kind_of, packing_of, set_of, value_of
from polyshade.glsl.interface.records import Declared, Interface

_Record = dict[str, object]


def render(interface: Interface) -> str:
    blocks = blocks_of(interface)
    record = {
        "stage": interface.stage,
        "inputs": [_varying(one) for one in interface.inputs],
        "outputs": [_varying(one) for one in interface.outputs],
        "uniforms": [_uniform(one, interface) for one in interface.uniforms],
        "blocks": [_block(one, interface) for one in blocks],
        "constants": [_constant(one) for one in interface.constants],
    }
    return json.dumps(record, indent=2) + "\n"


def _named(declared: Declared, *layout_names: str) -> _Record:
    stated = {name: declared.layout.get(name) for name in layout_names}
    return {"name": declared.name, "type": str(declared.type), **stated}


def _varying(declared: Declared) -> _Record:
    members = [_varying(member) for member in declared.type.members]
    return _named(declared, "location", "component") | {"used": declared.use.is_named, "members": members or None}


def _uniform(declared: Declared, interface: Interface) -> _Record:
    members = [_member(member) for member in declared.type.members]
    rest = {"set": set_of(declared, interface), "used": declared.use.is_named, "members": members or None}
    return _named(declared, "location", "binding") | rest


def _constant(declared: Declared) -> _Record:
    value = value_of(declared)
    is_json = not isinstance(value, float) or isfinite(value)
    rest = {"id": declared.layout.get("constant_id"), "value": value if is_json else None}
    return _named(declared) | rest | {"used": declared.use.is_named}


def _block(block: Declared, interface: Interface) -> _Record:
    return {
        "name": block.name,
        "kind": kind_of(block),
        "layout": packing_of(block),
        "set": set_of(block, interface),
        "binding": block.layout.get("binding"),
        "size": block.type.end,
        "members": [_member(member) for member in block.type.members],
        "instance": block.instance + block.type.array_suffix or None,
        "used": block.use.is_named,
    }


def _member(member: Declared) -> _Record:
    place = member.placement
    return _named(member) | {
        "offset": place and place.offset,
        "size": place and place.size,
        "array_stride": place and place.array_stride,
        "matrix_stride": place and place.matrix_stride,
        "row_major": place.is_row_major if place and member.type.columns else None,
        "members": [_member(inner) for inner in member.type.members] or None,
    }
