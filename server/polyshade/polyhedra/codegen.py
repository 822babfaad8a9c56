"""Has isl generate loops, and tells which band each comes from."""

from __future__ import annotations

from polyshade.polyhedra import isl, lasting_query
from polyshade.polyhedra.dependences import Dependences, Pairs, carried_by
from polyshade.polyhedra.program import (
    Apply,
    BandMember,
    Block,
    Expression,
    For,
    If,
    Mark,
    Statement,
    User,
    depth_of,
)
from polyshade.polyhedra.reading import enum_name, kept, read, recalled
from polyshade.source.records import NamedTuple


class _Band(NamedTuple):
    depth: int
    instances: isl.UnionSet
    members: list[BandMember]
    contraction: isl.UnionMap


@lasting_query
def from_tree(text: str, dependences: Dependences | None = None, context: str | None = None) -> Statement:
    schedule: isl.Schedule = recalled("Schedule", text)
    converter = _Converter(_bands(schedule), dependences)
    return converter.statement(converter.build(context).node_from_schedule(schedule))


@lasting_query
def from_map(schedule: str, context: str, options: str, dependences: Dependences | None = None) -> Statement:
    converter = _Converter([], dependences)
    build = converter.build(context).set_options(read("UnionMap", options))
    return converter.statement(build.node_from_schedule_map(recalled("UnionMap", schedule)))


@lasting_query
def computed_schedule(constraints: str) -> str:
    return kept("Schedule", read("ScheduleConstraints", constraints).compute_schedule())


def _bands(schedule: isl.Schedule) -> list[_Band]:
    bands: list[_Band] = []
    pending = [schedule.get_root()]
    while pending:
        node = pending.pop()
        if enum_name(node.get_type()) == "band":
            permutable = bool(node.band_get_permutable())
            members = [
                BandMember(len(bands), member, permutable, bool(node.band_member_get_coincident(member)))
                for member in range(node.band_n_member())
            ]
            contraction = isl.UnionMap.from_union_pw_multi_aff(node.get_subtree_contraction())
            bands.append(_Band(node.get_schedule_depth(), node.get_domain(), members, contraction))
        pending.extend(node.get_child(number) for number in reversed(range(node.n_children())))
    return bands


def _expression(expression: isl.AstExpr) -> Expression:
    kind = enum_name(expression.get_type())
    if kind == "id":
        return expression.get_id().get_name()
    if kind == "int":
        return int(str(expression.get_val()))
    arguments = tuple(_expression(expression.get_op_arg(number)) for number in range(expression.get_op_n_arg()))
    return Apply(enum_name(expression.get_op_type()), arguments)


class _Converter:
    def __init__(self, bands: list[_Band], dependences: Dependences | None) -> None:
        self._bands = bands
        self._pairs = Pairs.read(dependences) if dependences else None
        self._schedules: list[isl.UnionMap] = []
        """What each loop runs and when, by the number in its annotation."""

    def build(self, context: str | None) -> isl.AstBuild:
        def note(build: isl.AstBuild) -> isl.Id:
            self._schedules.append(build.get_schedule())
            return isl.Id(f"loop{len(self._schedules) - 1}")

        isl.DEFAULT_CONTEXT.set_ast_build_detect_min_max(1)
        plain = isl.AstBuild.from_context(read("Set", context or "{ : }"))
        # isl calls the callback for as long as the build lives, but does not own it.
        build, self._callback = plain.set_before_each_for(note)
        return build

    def statement(self, node: isl.AstNode) -> Statement:
        kind = enum_name(node.get_type())
        if kind == "for":
            return self._loop(node)
        if kind == "if":
            otherwise = self.statement(node.if_get_else_node()) if node.if_has_else_node() else None
            return If(_expression(node.if_get_cond()), self.statement(node.if_get_then_node()), otherwise)
        if kind == "block":
            items = node.block_get_children()
            return Block(tuple(self.statement(items.get_at(number)) for number in range(len(items))))
        if kind == "mark":
            return Mark(node.mark_get_id().get_name(), self.statement(node.mark_get_node()))
        return User(_expression(node.user_get_expr()))

    def _loop(self, node: isl.AstNode) -> For:
        loop = For(
            node.for_get_iterator().get_id().get_name(),
            _expression(node.for_get_init()),
            None if node.for_is_degenerate() else _expression(node.for_get_cond()),
            _expression(node.for_get_inc()),
            self.statement(node.for_get_body()),
        )
        schedule = self._schedules[int(node.get_annotation().get_name().removeprefix("loop"))]
        for band in self._bands:
            member = depth_of(loop) - band.depth
            if 0 <= member < len(band.members) and not band.instances.is_disjoint(schedule.domain()):
                loop, schedule = loop._replace(origin=band.members[member]), band.contraction.apply_range(schedule)
                break
        if self._pairs is None or loop.condition is None:
            return loop
        return loop._replace(carried=carried_by(self._pairs, schedule))
