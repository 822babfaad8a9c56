"""Which operands each of iscc's operators takes, and what it does with them."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from polyshade.polyhedra import isl, lasting_query
from polyshade.polyhedra.calculator import functions, geometry
from polyshade.polyhedra.calculator.values import Beyond, Mistaken, Value, loaded, stored
from polyshade.polyhedra.dataflow import flow
from polyshade.polyhedra.reading import read
from polyshade.polyhedra.sums.symbols import TooHard
from polyshade.source.wording import listed

Action = str | Callable[..., Any]
"""A method of the first operand, or a function of all."""


_SIMPLIFYING = ("+", "-", "*", "%", "==", "=", "lb", "ub")
"""In these, isl takes the gist of a polynomial; see `sums/nesting.py`."""


def _swapped(action: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda left, right: action(right, left)


def _flagged(result: tuple[Any, int]) -> tuple[Any, bool]:
    return result[0], bool(result[1])


def _bound(side: str) -> Action:
    return lambda function: _flagged(function.bound(getattr(isl.fold, side)))


def _bound_over_points(fold: Any, points: Any) -> tuple[Any, bool]:
    return _flagged(points.apply_union_pw_qpolynomial_fold(fold))


def _same_polynomials(first: Any, second: Any) -> bool | Beyond:
    if str(first) == str(second) or not functions.are_equal(first, second):
        return str(first) == str(second)
    return Beyond("'=' compares how these equal polynomials happen to be written; '==' compares their values")


def _repeated(pairs: Any, power: Any) -> Any:
    return pairs.reverse() if power.is_negone() else pairs.fixed_power_val(power)


def _schedule(instances: Any, validity: Any, proximity: Any) -> Any:
    return instances.compute_schedule(validity, proximity)


def _last(sources: Any, sinks: Any, order: Any) -> tuple[Any, Any]:
    found = flow(sinks, order, must=sources)
    return found.get_must_dependence(), found.get_must_no_source()


def _relations(action: Action, operands: int = 1) -> dict[str, Action]:
    return {" ".join([kind] * operands): action for kind in ("set", "map")}


def _functions(action: Action, second: str = "") -> dict[str, Action]:
    return {f"{kind} {second}".strip(): action for kind in ("polynomial", "fold")}


def _ordered(relation: str) -> dict[str, Action]:
    return {"set set": f"lex_{relation}_union_set", "map map": f"lex_{relation}_union_map"}


def _dataflow(operands: str, action: Action) -> dict[str, Action]:
    return {f"{operands} schedule": action, f"{operands} map": action}


_DOMAIN: dict[str, Action] = {"map": "domain", "schedule": "get_domain", **_functions("domain")}
_JOIN: dict[str, Action] = {
    "map map": "apply_range",
    "map polynomial": _swapped(functions.summed_over_images),
    "map fold": _swapped(_bound_over_points),
}
_AFTER: dict[str, Action] = {
    "map map": lambda second, first: first.apply_range(second),
    "polynomial map": functions.summed_over_images,
    "fold map": _bound_over_points,
}

OPERATIONS: dict[str, dict[str, Action]] = {
    "+": {
        **_relations("union", 2),
        "polynomial polynomial": "add",
        "fold polynomial": "add_union_pw_qpolynomial",
        "polynomial fold": lambda function, fold: fold.add_union_pw_qpolynomial(function),
        "integer integer": "add",
        "boolean boolean": operator.or_,
        "string string": operator.add,
    },
    "-": {
        **_relations("subtract", 2),
        "map set": "subtract_domain",
        "polynomial polynomial": "sub",
        "integer integer": "sub",
    },
    "*": {
        **_relations("intersect", 2),
        "map set": "intersect_domain",
        "polynomial polynomial": "mul",
        **_functions("intersect_domain", "set"),
        **_functions("scale_val", "integer"),
        **dict.fromkeys(["integer polynomial", "integer fold"], lambda factor, function: function.scale_val(factor)),
        "integer integer": "mul",
        "boolean boolean": operator.and_,
    },
    "%": {**_relations("gist", 2), "map set": "gist_domain", **_functions("gist", "set")},
    ".": {**_JOIN, "fold fold": "fold"},
    "before": _JOIN,
    "after": _AFTER,
    "apply": {
        "map set": lambda pairs, points: points.apply(pairs),
        "polynomial set": functions.summed_over,
        "fold set": _bound_over_points,
        **_AFTER,
    },
    "@": _functions(functions.evaluated, "set"),
    "->": {"set set": lambda domain, range: isl.UnionMap.from_domain_and_range(domain, range)},
    "->*": {"map set": "intersect_range"},
    "->-": {"map set": "subtract_range"},
    "cross": _relations("product", 2),
    "cross_range": {"map map": "range_product"},
    "=": {**_relations("is_equal", 2), "polynomial polynomial": _same_polynomials, "string string": operator.eq},
    "==": {"polynomial polynomial": functions.are_equal, "fold fold": functions.are_equal_folds},
    "<=": _relations("is_subset", 2),
    "<": _relations("is_strict_subset", 2),
    ">=": _relations(lambda left, right: right.is_subset(left), 2),
    ">": _relations(lambda left, right: right.is_strict_subset(left), 2),
    "<<": _ordered("lt"),
    "<<=": _ordered("le"),
    ">>": _ordered("gt"),
    ">>=": _ordered("ge"),
    "^": {"map integer": _repeated, "integer integer": lambda base, power: read("Val", f"{base}^{power}")},
    "^+": {"map": lambda pairs: _flagged(pairs.transitive_closure())},
    "pow": {"map": lambda pairs: _flagged(pairs.power())},
    "aff": _relations("affine_hull"),
    "poly": {**_relations("polyhedral_hull"), "polynomial": lambda function: function.to_polynomial(0)},
    "lpoly": {"polynomial": lambda function: function.to_polynomial(-1)},
    "upoly": {"polynomial": lambda function: function.to_polynomial(1)},
    "coalesce": {**_relations("coalesce"), **_functions("coalesce")},
    **{word: _relations(word) for word in ("lexmin", "lexmax", "sample", "params")},
    **{word: {"set": word} for word in ("coefficients", "solutions", "lift", "identity", "unwrap")},
    **{word: {"map": word} for word in ("deltas", "deltas_map", "domain_map", "range_map", "wrap", "zip")},
    **dict.fromkeys(("dom", "domain"), _DOMAIN),
    **{word: {"map": "range"} for word in ("ran", "range")},
    "map": {"schedule": "get_map"},
    "scan": {"set": geometry.scanned, "map": geometry.scanned_pairs},
    "vertices": {"set": geometry.vertices},
    "lattice_width": {"set": geometry.lattice_width},
    "card": {"set": functions.count_points, "map": functions.count_images},
    "sum": {"polynomial": functions.summed},
    "lb": {"polynomial": _bound("min")},
    "ub": {"polynomial": _bound("max")},
    "schedule": {"set map map": _schedule},
    "last": _dataflow("map map", _last),
    "any": _dataflow("map map", lambda may, sinks, order: flow(sinks, order, may=may).get_may_dependence()),
    "last any": _dataflow(
        "map map map", lambda must, may, sinks, order: flow(sinks, order, must=must, may=may).get_may_dependence()
    ),
}
"""For each operator, its actions by the kinds of the operands. The first that needs the fewest conversions is taken."""


def _conversions(value: Value, kind: str) -> int | None:
    """How far a value is from a kind; None if it cannot stand for one."""
    if value.kind == kind:
        return 0
    if kind == "string":
        return 100
    is_bound_or_closure = value.is_flagged and value.items[0].kind == kind and kind in ("map", "fold")
    is_nothing = value.is_empty_set and kind in ("map", "polynomial")
    return 1 if is_bound_or_closure or is_nothing or (value.kind, kind) == ("schedule", "map") else None


def _converted(value: Value, kind: str) -> Any:
    if value.kind == kind:
        return loaded(value)
    if kind == "string":
        return value.text
    if value.kind == "list":
        return loaded(value.items[0])
    found = loaded(value)
    if value.kind == "schedule":
        return found.get_map()
    return (isl.UnionMap.empty_space if kind == "map" else isl.UnionPwQPolynomial.zero_space)(found.get_space())


def a_kind(kind: str) -> str:
    return f"an {kind}" if kind == "integer" else f"a {kind}"


def _refusal(op: str, operands: tuple[Value, ...]) -> Mistaken:
    def spelled(kinds: list[str]) -> str:
        return listed([a_kind(kind) for kind in kinds], "and")

    takes = [spelled(kinds.split()) for kinds in OPERATIONS[op]]
    name = "application" if op == "apply" else f"'{op}'"
    advice = f"; it takes {', or '.join(takes)}" if len(takes) <= 4 else ""
    return Mistaken(f"{name} does not take {spelled([operand.kind for operand in operands])}{advice}")


@lasting_query
def operate(op: str, operands: tuple[Value, ...]) -> Value | Mistaken | Beyond:
    fitting: list[tuple[int, int, str]] = []
    for signature in OPERATIONS[op]:
        distances = [_conversions(*pair) for pair in zip(operands, signature.split(), strict=True)]
        if None not in distances:
            fitting.append((sum(filter(None, distances)), len(fitting), signature))
    if not fitting:
        return _refusal(op, operands)
    signature = min(fitting)[-1]
    pairs = list(zip(operands, signature.split(), strict=True))
    if any(kind == "map" and value.is_flagged and value.items[1].text == "False" for value, kind in pairs):
        return Beyond(
            "isl found no exact closure here, only one that may be too large; write '[0]' after it to use that"
        )
    first, *others = (_converted(*pair) for pair in pairs)
    polynomials = (each for each in (first, *others) if isinstance(each, isl.UnionPwQPolynomial))
    if op in _SIMPLIFYING and any(map(functions.has_nested_floors, polynomials)):
        return Beyond(f"isl may get '{op}' wrong on a floor inside a floor; '@' and 'sum' are safe")
    action = OPERATIONS[op][signature]
    try:
        result = getattr(first, action)(*others) if isinstance(action, str) else action(first, *others)
    except TooHard:
        return Beyond("no exact formula was found: there are too many cases")
    return result if isinstance(result, Mistaken | Beyond) else stored(result)
