"""What the outline, inlay hints and hover say of loops and dynamic indexes."""

from polyshade.glsl.checked import Checked
from polyshade.glsl.nodes import Binary, Loop
from polyshade.glsl.printing import loop_header, to_glsl
from polyshade.glsl.proofs.flow.storage import length_of
from polyshade.glsl.proofs.indexes import bounds, overruns
from polyshade.glsl.proofs.interpret.facts import LoopFacts
from polyshade.glsl.proofs.loops import counts
from polyshade.glsl.proofs.loops.counts import Count
from polyshade.glsl.proofs.loops.domain import domain
from polyshade.glsl.proofs.loops.walk import facts_of
from polyshade.glsl.proofs.terms.operators import NEVER
from polyshade.glsl.unit import Unit
from polyshade.ide.markdown import code_block, inline_code
from polyshade.ide.records import LoopSummary

_LONGEST_FORMULA = 40


def summary(unit: Unit, item: Checked, node: Loop) -> LoopSummary:
    facts = facts_of(unit, item)
    loop = facts.loops.get(node)
    if loop is None:
        return LoopSummary(node.type, None, None, node.unroll, None)
    trips, total, points = facts.memo.remember(
        (summary, node), lambda: (counts.trips(loop).value, counts.body_total(loop).value, domain(loop).text)
    )
    return LoopSummary(node.type, trips, total, node.unroll, points)


def detail(unit: Unit, item: Checked, node: Loop) -> str:
    """`9 trips, 81 in all, 81 lookups`."""
    loop = facts_of(unit, item).loops.get(node)
    parts = []
    if loop:
        trips, total = _brief(counts.trips(loop)), _brief(counts.body_total(loop))
        lookups = _brief(counts.lookups(unit, item, loop))
        parts = [
            "never ends" if _is_endless(loop) else trips and f"{trips} trip{'s' * (trips != '1')}",
            total and f"{total} in all" if loop.entry.loop else "",
            f"{lookups} lookup{'s' * (lookups != '1')}" if lookups not in ("", "0") else "",
        ]
    return ", ".join(filter(None, [*parts, "unrolled" * node.unroll]))


def _is_endless(loop: LoopFacts) -> bool:
    return loop.trips.least == NEVER


def _brief(count: Count) -> str:
    if count.formula and len(count.formula) <= _LONGEST_FORMULA and (count.is_exact or count.most is None):
        return count.formula if count.is_exact else f"at most {count.formula}"
    if count.most is None:
        return ""
    return f"{count.most:,}" if count.value is not None else f"at most {count.most:,}"


def _in_full(count: Count) -> str:
    if not count.formula:
        return _brief(count) or "not known"
    bound = "" if count.most is None else f", {'which is at most' if count.is_exact else 'and'} {count.most:,}"
    return f"{'' if count.is_exact else 'at most '}{inline_code(count.formula)}{bound}"


def _index_line(node: Loop) -> list[str]:
    index = node.index
    if index is None:
        return []
    limit = inline_code(f"{index.comparison} {to_glsl(index.bound)}")
    line = f"- Index: {inline_code(index.variable.name)} from {inline_code(to_glsl(index.start))} while {limit}"
    line += "" if index.step is None else f", in steps of {index.step:.10g}"
    return [line + "; the body changes it too" * index.is_written]


def loop_markdown(unit: Unit, item: Checked, node: Loop) -> str:
    heading = code_block(loop_header(node), "glsl")
    parts = [*_index_line(node), *["- Marked for unrolling"] * node.unroll]
    loop = facts_of(unit, item).loops.get(node)
    if loop is None:
        cause = "is too large to follow" if item.body and item.body.is_sound else "has errors or unknown names"
        unknown = f"Its trips are not known, since this function {cause}."
        return "\n\n".join(filter(None, [heading, "\n".join(parts), unknown]))
    from polyshade.ide.plot import plot_markdown

    lines = [
        f"- Trips: {'it never ends' if _is_endless(loop) else _in_full(counts.trips(loop))}",
        f"- Runs of its body in one call of the function: {_in_full(counts.body_total(loop))}",
    ]
    lookups = counts.lookups(unit, item, loop)
    if lookups.most != 0:
        lines.append(f"- Texture lookups in one call: {_in_full(lookups)}")
    points = domain(loop)
    title = "Iteration domain:" if points.is_exact else "Iteration domain, with points that may not run:"
    plot = plot_markdown(points.text) if points.dimensions <= 2 else ""
    return "\n\n".join(filter(None, [heading, "\n".join(lines + parts), title, code_block(points.text, "isl"), plot]))


def index_markdown(unit: Unit, item: Checked, node: Binary, in_kernel: str) -> str | None:
    """`in_kernel` is the answer from the whole kernel, for where the function alone has none."""
    facts = facts_of(unit, item)
    span = bounds.index_range(facts, node, with_isl=True)
    if span is None:
        return in_kernel
    if span[0] > span[1]:
        return "This index is never reached."
    values = overruns.described(span)
    if not length_of(node):
        return f"The index is {values}. {in_kernel}".rstrip() if values else in_kernel
    if bounds.is_inside(span, node):
        return f"Proven in range: the index is {values}, and {overruns.extent(item, node, inline_code)}."
    if found := overruns.witness_of(unit, item, node):
        return f"Out of range: {overruns.message(item, node, found, inline_code)}."
    known = f"the index is {values}, and " if values else ""
    return in_kernel or f"Not proven in range, so it needs clamping: {known}{overruns.extent(item, node, inline_code)}."
