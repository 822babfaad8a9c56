"""A schedule as isl is given it, whatever it was written as, and its loops."""

from polyshade.polyhedra import Answer, codegen, failure_reason
from polyshade.polyhedra.dependences import Dependences
from polyshade.polyhedra.program import Statement
from polyshade.source.records import NamedTuple


class Schedule(NamedTuple):
    text: str
    is_tree: bool
    """Otherwise a map from instances to times."""
    context: str = "{ : }"
    options: str = "{ }"


def loops_of(schedule: Schedule, dependences: Dependences | None = None) -> Answer[Statement]:
    """With dependences, each loop tells what it carries, unless isl cannot finish that."""
    if schedule.is_tree:
        answer = codegen.from_tree.ask(schedule.text, dependences, schedule.context)
    else:
        answer = codegen.from_map.ask(schedule.text, schedule.context, schedule.options, dependences)
    return loops_of(schedule) if answer.failure and dependences else answer


def why_not(answer: Answer[Statement]) -> str:
    if "unbounded optimum" in answer.message:
        return "a loop would have no first iteration; a bound is missing"
    return failure_reason(answer)
