"""Adds the loop nest that isl generates to an outline. An AST's outline is its loop nest."""

from collections.abc import Iterator, Sequence

from polyshade.ide.records import Kind, LoopSummary, OutlineItem
from polyshade.isl.document import Document
from polyshade.isl.meaning import c_code
from polyshade.isl.meaning.domains import Nesting
from polyshade.isl.meaning.loops import WITH_LOOPS, Places, is_sound
from polyshade.isl.meaning.schedules import why_not
from polyshade.isl.read.stream import shortened
from polyshade.isl.study.documents import is_scop, program_of
from polyshade.isl.study.wording import legality, tileability
from polyshade.polyhedra import Budget
from polyshade.polyhedra.counting import trips_and_total
from polyshade.polyhedra.legality import Judgement
from polyshade.polyhedra.program import Block, For, If, Mark, Statement, loops
from polyshade.source.limits import ISL_STEPS
from polyshade.source.span import Span
from polyshade.source.wording import counted


def with_loops(document: Document, items: Sequence[OutlineItem]) -> Sequence[OutlineItem]:
    if not is_sound(document) or not (document.kind in WITH_LOOPS or is_scop(document)):
        return items
    answer, judged = program_of(document)
    if answer.failure == "missing":
        return items
    whole = document.roots[0].span
    start = whole._replace(end=whole.start)
    if answer.value is None:
        return [*items, OutlineItem("generated code", "node", f"none: {why_not(answer)}", whole, start)]
    judgement = judged.judgement().value if judged else None
    with Budget(ISL_STEPS):
        nest = tuple(_Nest(document, judgement).items(answer.value, Nesting(), whole, start))
    if document.kind == "ast":
        return nest
    detail = counted(sum(1 for _ in loops(answer.value)), "loop")
    detail += ", as isl schedules them" * (document.kind == "schedule_constraints")
    detail += f", {legality(judgement)}" if judged and document.kind != "schedule_constraints" else ""
    return [*items, OutlineItem("generated code", "node", detail, whole, start, nest)]


def marks(loop: For, judgement: Judgement | None) -> list[str]:
    """What the dependences say, where they are known, and otherwise what the band claims."""
    origin = loop.origin
    if loop.carried:
        return [*([tileability(judgement.bands[origin.band])] if origin and judgement else []), str(loop.carried)]
    return ["permutable"] * origin.permutable + ["coincident"] * origin.coincident if origin else []


class _Nest:
    def __init__(self, document: Document, judgement: Judgement | None) -> None:
        self._document = document
        self._judgement = judgement
        self._places = Places(document)

    def items(self, node: Statement, nesting: Nesting, span: Span, name_span: Span) -> Iterator[OutlineItem]:
        """What has no place of its own in the text takes that of the item around it."""
        if isinstance(node, For):
            span, name_span = self._places.of(node) or (span, name_span)
        elif node.span:
            span, name_span = node.span, node.span._replace(end=self._document.tokens_in(node.span)[0].end)

        def item(name: str, kind: Kind, body: Statement | None = None, inner: Nesting = nesting) -> OutlineItem:
            below = () if body is None else tuple(self.items(body, inner, span, name_span))
            return OutlineItem(name, kind, "", span, name_span, below)

        if isinstance(node, Block):
            for member in node.items:
                yield from self.items(member, nesting, span, name_span)
        elif isinstance(node, For) and node.condition is None:
            yield item(c_code.header(node).removesuffix(";"), "variable", node.body, nesting.inside(node))
        elif isinstance(node, For):
            inside = nesting.inside(node)
            summary, formula = self._summary(nesting, inside)
            band = [f"band {node.origin.band + 1}"] if node.origin else []
            trips = [] if summary.trips is None else [counted(summary.trips, "trip")]
            detail = ", ".join([*band, *marks(node, self._judgement), *trips, *formula])
            yield item(c_code.header(node), "loop", node.body, inside)._replace(detail=detail, loop=summary)
        elif isinstance(node, If):
            head = f"if ({c_code.expression(node.condition)})"
            yield item(head, "node", node.then, nesting.under(node.condition, True))
            if node.otherwise is not None:
                yield item("else", "node", node.otherwise, nesting.under(node.condition, False))
        elif isinstance(node, Mark):
            yield item(f"mark {node.name}", "node", node.body)
        else:
            yield item(c_code.expression(node.expression).strip() or '""', "statement")

    def _summary(self, outside: Nesting, inside: Nesting) -> tuple[LoopSummary, list[str]]:
        """And the total in words, where it is a formula."""
        entries, domain = outside._replace(parameters=inside.parameters).text(), inside.text()
        trips, total = (trips_and_total(entries, domain) if entries and domain else None) or (None, None)
        formula = [f"{total.brief or shortened(str(total), 120)} in all"] if total and total.constant is None else []
        return LoopSummary("for", trips, total.constant if total else None, False, domain), formula
