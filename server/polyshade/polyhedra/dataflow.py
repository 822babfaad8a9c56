"""Dependences from accesses and the order in which statements run."""

from __future__ import annotations

from functools import reduce
from typing import Any

from polyshade.polyhedra import isl, query
from polyshade.polyhedra.reading import maps_of, read, simplified
from polyshade.source.records import NamedTuple


class Accesses(NamedTuple):
    """isl's access info."""

    sink: str
    must_source: str
    may_source: str
    kill: str
    schedule: str
    is_tree: bool


class Flow(NamedTuple):
    """The first four are as in a `.flow` file, where a dependence leads to a sink and the element that it reads."""

    must_dependence: str
    may_dependence: str
    must_no_source: str
    may_no_source: str
    certain: str
    """The must dependences, from instance to instance."""
    possible: str
    """Those and the may dependences."""
    instances: str


def flow(
    sink: isl.UnionMap, order: isl.UnionMap | isl.Schedule, must: Any = None, may: Any = None, kill: Any = None
) -> isl.UnionFlow:
    """For use inside a query."""
    info = isl.UnionAccessInfo.from_sink(sink)
    info = info if must is None else info.set_must_source(must)
    info = info if may is None else info.set_may_source(may)
    info = info if kill is None else info.set_kill(kill)
    return (
        info.set_schedule(order) if isinstance(order, isl.Schedule) else info.set_schedule_map(order)
    ).compute_flow()


@query
def flow_of(accesses: Accesses) -> Flow:
    sink, must, may, kill = (read("UnionMap", text) for text in accesses[:4])
    order = read("Schedule" if accesses.is_tree else "UnionMap", accesses.schedule)
    found = flow(sink, order, must, may, kill)
    scheduled = order.get_domain() if accesses.is_tree else order.domain()
    parts = (
        found.get_full_must_dependence(),
        found.get_full_may_dependence(),
        found.get_must_no_source(),
        found.get_may_no_source(),
        simplified(found.get_must_dependence()),
        simplified(found.get_may_dependence()),
        simplified(sink.union(must).union(may).union(kill).domain().intersect(scheduled)),
    )
    return Flow(*map(str, parts))


def united(texts: tuple[str, ...], reader: str = "UnionMap") -> Any:
    return reduce(lambda total, text: total.union(read(reader, text)), texts, read(reader, "{ }"))


@query
def padded_schedule(domains: tuple[str, ...], schedules: tuple[str, ...]) -> str:
    """One map for all statements. Those with fewer dimensions get zeros at the end."""
    parts = maps_of(united(schedules).intersect_domain(united(domains, "UnionSet")))
    longest = max((part.dim(isl.dim_type.out) for part in parts), default=0)
    total = read("UnionMap", "{ }")
    for part in parts:
        size = part.dim(isl.dim_type.out)
        padded = part.flatten_range().add_dims(isl.dim_type.out, longest - size).reset_tuple_id(isl.dim_type.out)
        for position in range(size, longest):
            padded = padded.fix_val(isl.dim_type.out, position, isl.Val(0))
        total = total.union(isl.UnionMap.from_map(padded))
    return str(total)


@query
def memory_dependences(schedule: str, reads: tuple[str, ...], writes: tuple[str, ...]) -> str:
    """Read after write, write after read and write after write."""
    order: isl.UnionMap = read("UnionMap", schedule)
    read_from, written = (united(texts).intersect_domain(order.domain()) for texts in (reads, writes))
    true = flow(read_from, order, must=written).get_may_dependence()
    false = flow(written, order, must=written, may=read_from).get_may_dependence()
    return str(true.union(false).coalesce())
