"""Has isl generate loops, and tells which band each comes from."""

from __future__ import annotations

from typing import Any, NamedTuple

from polyshade.polyhedra import isl, query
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
from polyshade.polyhedra.reading import read


class _Band(NamedTuple):
    depth: int
    instances: isl.UnionSet
    members: list[BandMember]


@query
def from_tree(text: str) -> Statement:
    return _from_schedule(read("Schedule", text))


@query
def from_constraints(text: str) -> Statement:
    constraints: isl.ScheduleConstraints = read("ScheduleConstraints", text)
    return _from_schedule(constraints.compute_schedule(), constraints.get_context())


@query
def from_map(schedule: str, context: str, options: str) -> Statement:
    build = _build(read("Set", context)).set_options(read("UnionMap", options))
    return _Converter([], []).statement(build.node_from_schedule_map(read("UnionMap", schedule)))


def _build(context: isl.Set | None) -> isl.AstBuild:
    isl.DEFAULT_CONTEXT.set_ast_build_detect_min_max(1)
    return isl.AstBuild.alloc(isl.DEFAULT_CONTEXT) if context is None else isl.AstBuild.from_context(context)


def _from_schedule(schedule: isl.Schedule, context: isl.Set | None = None) -> Statement:
    instances: list[isl.UnionSet] = []

    def note(build: isl.AstBuild) -> isl.Id:
        instances.append(build.get_schedule().domain())
        return isl.Id(f"loop{len(instances) - 1}")

    build, _callback = _build(context).set_before_each_for(note)
    root = build.node_from_schedule(schedule)
    return _Converter(_bands(schedule), instances).statement(root)


def _kind(member: Any) -> str:
    """The name of a member of one of islpy's enumerations, which its type stubs take for integers."""
    return str(member.name).removesuffix("_")


def _bands(schedule: isl.Schedule) -> list[_Band]:
    bands: list[_Band] = []
    pending = [schedule.get_root()]
    while pending:
        node = pending.pop()
        if _kind(node.get_type()) == "band":
            permutable = bool(node.band_get_permutable())
            members = [
                BandMember(len(bands), member, permutable, bool(node.band_member_get_coincident(member)))
                for member in range(node.band_n_member())
            ]
            bands.append(_Band(node.get_schedule_depth(), node.get_domain(), members))
        pending.extend(node.get_child(number) for number in reversed(range(node.n_children())))
    return bands


def _expression(expression: isl.AstExpr) -> Expression:
    kind = _kind(expression.get_type())
    if kind == "id":
        return expression.get_id().get_name()
    if kind == "int":
        return int(str(expression.get_val()))
    arguments = tuple(_expression(expression.get_op_arg(number)) for number in range(expression.get_op_n_arg()))
    return Apply(_kind(expression.get_op_type()), arguments)


class _Converter(NamedTuple):
    bands: list[_Band]
    instances: list[isl.UnionSet]
    """What each loop runs, by the number in its annotation."""

    def statement(self, node: isl.AstNode) -> Statement:
        kind = _kind(node.get_type())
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
        for band in self.bands:
            member = depth_of(loop) - band.depth
            if 0 <= member < len(band.members):
                instances = self.instances[int(node.get_annotation().get_name().removeprefix("loop"))]
                if not band.instances.is_disjoint(instances):
                    return loop._replace(origin=band.members[member])
        return loop
