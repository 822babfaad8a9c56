"""The keys of each kind of YAML mapping, and what their values are."""

from typing import Literal

from polyshade.isl.nodes import RecordKind
from polyshade.source.records import NamedTuple

Family = Literal["tree", "node", "expression", "schedule_constraints", "access_info", "flow_result", "fixed_box"]

AST_OPERATIONS = (
    "and", "and_then", "or", "or_else", "max", "min", "minus", "add", "sub", "mul", "div", "fdiv_q", "pdiv_q",
    "pdiv_r", "zdiv_r", "cond", "select", "eq", "le", "lt", "ge", "gt", "call", "access", "member", "address_of",
)  # fmt: skip


class Shape(NamedTuple):
    """A value's type is a `Family`, one in brackets for a sequence of them, `operation`, or an islpy class."""

    noun: str
    values: dict[str, str]
    required: tuple[tuple[str, ...], ...]
    """One key of each group must be there."""
    orders: tuple[tuple[str, ...], ...] = ()
    """The keys must follow one of these, if there are any."""

    def allowed(self, seen: list[str]) -> list[str]:
        if not self.orders:
            return list(self.values)
        count = len(seen)
        return list(
            dict.fromkeys(order[count] for order in self.orders if list(order[:count]) == seen and count < len(order))
        )

    def missing(self, seen: list[str]) -> list[tuple[str, ...]]:
        return [group for group in self.required if not any(key in seen for key in group)]


def _in_order(noun: str, values: dict[str, str], required: int) -> Shape:
    return Shape(noun, values, tuple((key,) for key in list(values)[:required]), (tuple(values),))


def _with_child(key: str, reader: str, required: int = 1) -> Shape:
    article = "an" if key == "extension" else "a"
    return _in_order(f"{article} {key} node", {key: reader, "child": "tree"}, required)


def _union_maps(*keys: str) -> dict[str, str]:
    return dict.fromkeys(keys, "UnionMap")


SHAPES: dict[RecordKind, Shape] = {
    "domain": _with_child("domain", "UnionSet"),
    "context": _with_child("context", "Set"),
    "filter": _with_child("filter", "UnionSet"),
    "guard": _with_child("guard", "Set"),
    "extension": _with_child("extension", "UnionMap"),
    "mark": _with_child("mark", "Id", required=2),
    "sequence": _in_order("a sequence node", {"sequence": "[tree]"}, 1),
    "set": _in_order("a set node", {"set": "[tree]"}, 1),
    "leaf": _in_order("a leaf", {"leaf": ""}, 1),
    "expansion": Shape(
        "an expansion node",
        {"contraction": "UnionPwMultiAff", "expansion": "UnionMap", "child": "tree"},
        (("contraction",), ("expansion",)),
    ),
    "band": Shape(
        "a band node",
        {
            "schedule": "MultiUnionPwAff",
            "permutable": "Val",
            "coincident": "[Val]",
            "options": "UnionSet",
            "child": "tree",
        },
        (("schedule",),),
    ),
    "schedule_constraints": Shape(
        "schedule constraints",
        {
            "domain": "UnionSet",
            "context": "Set",
            **_union_maps("validity", "proximity", "coincidence", "condition", "conditional_validity"),
        },
        (("domain",),),
    ),
    "access_info": Shape(
        "access info",
        {**_union_maps("sink", "must_source", "may_source", "kill", "schedule_map"), "schedule": "tree"},
        (("sink",), ("schedule_map", "schedule")),
    ),
    "flow_result": Shape(
        "a flow result", _union_maps("must_dependence", "may_dependence", "must_no_source", "may_no_source"), ()
    ),
    "fixed_box": Shape("a fixed box", {"offset": "MultiAff", "size": "MultiVal"}, (("offset",), ("size",))),
    "ast_for": Shape(
        "a for node",
        {**dict.fromkeys(("iterator", "init", "cond", "inc", "value"), "expression"), "body": "node"},
        (("init", "value"), ("cond", "value"), ("inc", "value")),
        (("iterator", "init", "cond", "inc", "body"), ("iterator", "value", "body")),
    ),
    "ast_if": _in_order("an if node", {"guard": "expression", "then": "node", "else": "node"}, 1),
    "ast_mark": _in_order("a mark node", {"mark": "Id", "node": "node"}, 2),
    "ast_user": _in_order("a user node", {"user": "expression"}, 1),
    "ast_op": _in_order("an operation", {"op": "operation", "args": "[expression]"}, 2),
    "ast_id": _in_order("an identifier", {"id": "Id"}, 1),
    "ast_val": _in_order("a value", {"val": "Val"}, 1),
}

KINDS: dict[str, tuple[RecordKind, ...]] = {
    "tree": (
        "domain", "context", "filter", "guard", "extension", "mark", "sequence", "set", "leaf", "expansion", "band",
    ),
    "node": ("ast_for", "ast_if", "ast_mark", "ast_user"),
    "expression": ("ast_op", "ast_id", "ast_val"),
    "schedule_constraints": ("schedule_constraints",),
    "access_info": ("access_info",),
    "flow_result": ("flow_result",),
    "fixed_box": ("fixed_box",),
}  # fmt: skip
"""The kinds of mapping in each family."""

FIRST_KEYS: dict[str, dict[str, RecordKind]] = {
    family: {key: kind for kind in members for key in SHAPES[kind].allowed([]) if key != "child"}
    for family, members in KINDS.items()
}
"""The first key fixes a mapping's kind."""

VALUE_TYPES: dict[str, dict[str, str]] = {
    family: {key: type for kind in members for key, type in SHAPES[kind].values.items()}
    for family, members in KINDS.items()
}

ALL_KEYS = frozenset(key for shape in SHAPES.values() for key in shape.values)
