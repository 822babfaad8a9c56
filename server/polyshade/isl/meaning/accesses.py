"""Access info, as isl's dataflow analysis is given it."""

from polyshade.isl.document import Document
from polyshade.isl.nodes import Object, Record
from polyshade.polyhedra.dataflow import Accesses

ACCESS_KEYS = ("sink", "must_source", "may_source", "kill")


def order_in(record: Record) -> Object | Record:
    """Of `schedule` and `schedule_map`, the last counts."""
    order = next(entry.value for entry in reversed(record.entries) if entry.key.startswith("schedule"))
    assert isinstance(order, Object | Record)
    return order


def accesses_in(document: Document) -> Accesses:
    """Of a sound document of access info."""
    record = document.roots[0]
    assert isinstance(record, Record)
    sink, must, may, kill = (found.text if (found := record.object(key)) else "{ }" for key in ACCESS_KEYS)
    order = order_in(record)
    return Accesses(sink, must, may, kill, order.text, isinstance(order, Record))
