"""Judgements in words, for findings and for the editor."""

from polyshade.isl.study.records import Nest
from polyshade.polyhedra.dependences import Pair
from polyshade.polyhedra.legality import Band, Judgement, Violation
from polyshade.source.diagnostic import Related


def _when(pair: Pair) -> str:
    return f"for {pair.parameters}, " if pair.parameters else ""


def depends(pair: Pair) -> str:
    return f"{_when(pair)}{pair.sink} depends on {pair.source}"


def broken(violation: Violation) -> str:
    pair = violation.pair
    if violation.is_reversed:
        return f"{_when(pair)}{pair.sink} runs before {pair.source}, on which it depends"
    return f"{depends(pair)}, but the schedule does not put one before the other"


def legality(judgement: Judgement | None) -> str:
    if judgement is None:
        return "legality unknown"
    return "legal" if judgement.legal else f"illegal: {broken(judgement.violations[0])}"


def tileability(band: Band) -> str:
    return "tileable" if band.tileable else "not tileable"


def related(nest: Nest) -> tuple[Related, ...]:
    return tuple(Related(source, "dependences come from here") for source in nest.sources[:4])
