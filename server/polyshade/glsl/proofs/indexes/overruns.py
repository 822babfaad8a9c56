"""Findings for indexes that are proven out of range, with their fixes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding, Replacement
from polyshade.glsl.nodes import Binary
from polyshade.glsl.proofs.flow.storage import declaration_of, has_fixed_length, length_of
from polyshade.glsl.proofs.indexes import bounds
from polyshade.glsl.proofs.indexes.bounds import Witness
from polyshade.glsl.proofs.indexes.open_indexes import open_questions
from polyshade.glsl.proofs.interpret.facts import IndexSite
from polyshade.glsl.proofs.intervals import Range
from polyshade.glsl.proofs.loops.ordinary import heads_for_its_bound
from polyshade.glsl.proofs.loops.walk import facts_of
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.ranges import WIDE, range_of
from polyshade.glsl.proofs.terms.rewriting import simplified
from polyshade.source.wording import counted, listed

if TYPE_CHECKING:
    from polyshade.glsl.unit import Unit


def overruns(unit: Unit, item: Checked, nodes: Sequence[Binary]) -> Iterator[Finding]:
    for node in nodes:
        if found := witness_of(unit, item, node):
            site, plain = facts_of(unit, item).indexes.get(node), finding(item, node, found)
            yield plain._replace(fixes=(*(_corrected_bounds(item, site) if site else ()), *plain.fixes))


def finding(item: Checked, node: Binary, found: Witness) -> Finding:
    declared, _ = declaration_of(node.left)
    related = ((declared.place, f"'{declared.name}' is declared here"),) if declared and declared.place else ()
    fixes = (clamp_fix(item, node),) if length_of(node) else ()
    text, index = message(item, node, found), node.right
    return Finding("index-out-of-bounds", text, index.start, index.end, "warning", related, fixes)


def witness_of(unit: Unit, item: Checked, node: Binary) -> Witness | None:
    """From the function alone."""
    return bounds.witness(facts_of(unit, item), node) if node in open_questions(item).suspects else None


def unclamped(unit: Unit, item: Checked, nodes: Sequence[Binary]) -> Iterator[Finding]:
    facts = facts_of(unit, item)
    bounds.settle_clamps(unit, item)
    for node in nodes:
        if node.needs_clamp and has_fixed_length(node):
            span = described(bounds.index_range(facts, node, True))
            text = f"this index is not proven in range: {f'it is {span} and ' if span else ''}{extent(item, node)}"
            fixes = (clamp_fix(item, node),)
            yield Finding("unclamped-index", text, node.right.start, node.right.end, "warning", (), fixes)


def described(span: Range | None) -> str:
    """`from 0 to 7`; empty where only the type bounds it."""
    if span is None:
        return ""
    low, high = (end if abs(end) < WIDE else None for end in span)
    if low is not None and high is not None:
        return f"always {low}" if low == high else f"from {low} to {high}"
    return f"at most {high}" if high is not None else f"at least {low}" if low is not None else ""


def extent(item: Checked, node: Binary, quoted: Callable[[str], str] = repr, length: int = 0) -> str:
    """`'w' has 8 elements`."""
    type = node.left.type
    name = " ".join(item.text[node.left.start : node.left.end].split())
    noun = "element" if type.array_sizes else "column" if type.columns else "component"
    return f"{quoted(name) if len(name) <= 40 else 'this ' + str(type)} has {counted(length or length_of(node), noun)}"


def message(item: Checked, node: Binary, found: Witness, quoted: Callable[[str], str] = repr) -> str:
    when = f" when {listed(found.when, 'and')}" if found.when else ""
    further = f"; it goes as far as {found.furthest}" if found.furthest not in (None, found.value) else ""
    value = "out of range" if found.value is None else found.value
    return f"this index is {value}{when}, but {extent(item, node, quoted, found.length)}{further}"


def clamp_fix(item: Checked, node: Binary) -> Replacement:
    index, last = node.right, length_of(node) - 1
    text = item.text[index.start : index.end]
    if not item.dialect.has("130 es300"):
        clamped = f"int(clamp(float({text}), 0.0, {last}.0))"
    else:
        clamped = f"min({text}, {last}u)" if index.type.family == "uint" else f"clamp({text}, 0, {last})"
    return Replacement(f"Clamp the index to 0..{last}", index.start, index.end, clamped)


def _corrected_bounds(item: Checked, site: IndexSite) -> Iterator[Replacement]:
    """Where the index moves with one constant loop, the start or bound that keeps it in range."""
    known, length = site.scope.all_known(), length_of(site.node)
    whole = terms.unwrap(simplified(site.value, known), 0, (1 << 32) - 1)
    for _, loop, _ in reversed(site.scope.levels()):
        header, weight = loop.node.index, terms.linear(whole)[0].get(loop.counter)
        if not (
            weight and header and header.step and heads_for_its_bound(loop.node) and header.variable.type.is_integer
        ):
            continue
        if not (header.start.value and header.bound.value and isinstance(loop.trips.most, int)):
            continue
        low, high = range_of(terms.add(whole, loop.counter, -weight), known)
        if weight < 0:
            low, high, weight = length - 1 - high, length - 1 - low, -weight
        first, last = max(0, -(low // weight)), min(loop.trips.most - 1, (length - 1 - high) // weight)
        start, step, name = int(header.start.value[0]), int(header.step), header.variable.name
        suffix = "u" if header.variable.type.family == "uint" else ""
        test = loop.node.condition
        if first > last or not isinstance(test, Binary) or (first > 0) == (last < loop.trips.most - 1):
            continue
        if first > 0:
            text = item.text[header.start.start : header.start.end]
            text = (
                f"{start + first * step}{suffix}"
                if text[:1].isdigit() and step > 0
                else f"{text} {'+-'[step < 0]} {abs(first * step)}{suffix}"
            )
            is_simple = not isinstance(header.start, Binary) or header.start.op in ("+", "-", "*", "/")
            text = text if is_simple else f"{start + first * step}{suffix}"
            yield Replacement(
                f"Start the loop at {name} = {start + first * step}", header.start.start, header.start.end, text
            )
            return
        end = start + last * step + (1 if step > 0 else -1)
        operator = item.text.find(test.op, test.left.end, test.right.start)
        if "=" in test.op and start + (last + 1) * step == header.bound.value[0] and operator >= 0:
            yield Replacement(f"Change '{test.op}' to '{test.op[0]}'", operator, operator + 2, test.op[0])
        else:
            end = start + last * step if "=" in test.op else end
            yield Replacement(
                f"Change the loop's bound to {end}", header.bound.start, header.bound.end, f"{end}{suffix}"
            )
        return
