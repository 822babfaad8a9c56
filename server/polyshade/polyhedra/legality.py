"""Follows the dependences down a schedule, to see which it breaks and what its bands allow."""

from __future__ import annotations

from polyshade.polyhedra import isl, query
from polyshade.polyhedra.dependences import Dependences, Pair, Pairs, distances_in_words, example
from polyshade.polyhedra.program import Carried
from polyshade.polyhedra.reading import enum_name, read, sets_of, simplified
from polyshade.source.records import NamedTuple


class Violation(NamedTuple):
    pair: Pair
    is_reversed: bool
    """Otherwise the schedule leaves the order of the two open."""
    node: tuple[str, int] | None
    """The `band`, `sequence` or `set` that decides, and its number among those in the order of the text."""
    member: int = 0
    is_conditional: bool = False


class Member(NamedTuple):
    loop: Carried
    """With the members in this order."""
    carried: Pair | None
    """What makes it sequential."""
    crossing: Pair | None
    """Any pair that reaches the band and differs in this member."""


class Band(NamedTuple):
    members: tuple[Member, ...]
    tileable: bool | None
    backward: Pair | None
    """What keeps it from being tiled: a pair with a negative distance."""
    distances: str
    """The vectors, as a set."""


class Judgement(NamedTuple):
    violations: tuple[Violation, ...]
    bands: tuple[Band, ...]
    """In the order of the text. The dimensions of a map are taken in the longest runs that can be tiled."""

    @property
    def legal(self) -> bool | None:
        if any(not violation.is_conditional for violation in self.violations):
            return False
        return None if self.violations else True


def _member(schedule: isl.MultiUnionPwAff, position: int) -> isl.MultiUnionPwAff:
    return isl.MultiUnionPwAff.from_union_pw_aff(schedule.get_at(position))


def _backward(pairs: isl.UnionMap, member: isl.MultiUnionPwAff) -> isl.UnionMap:
    return pairs.lex_gt_at_multi_union_pw_aff(member)


def _crossing(pairs: isl.UnionMap, member: isl.MultiUnionPwAff) -> isl.UnionMap:
    return pairs.lex_lt_at_multi_union_pw_aff(member).union(_backward(pairs, member))


def _distances(pairs: isl.UnionMap, members: list[isl.MultiUnionPwAff]) -> isl.UnionSet:
    joined = members[0]
    for member in members[1:]:
        joined = joined.flat_range_product(member)
    function = isl.UnionMap.from_multi_union_pw_aff(joined)
    return pairs.apply_domain(function).apply_range(function).deltas()


class _Walk:
    def __init__(self) -> None:
        self.violations: list[Violation] = []
        self.bands: list[Band] = []
        self._seen = {"sequence": 0, "set": 0}

    def report(self, broken: Pairs, place: Violation) -> None:
        if pair := example(broken.validity):
            self.violations.append(place._replace(pair=pair))
        elif place.is_reversed and (pair := example(broken.conditional)):
            self.violations.append(place._replace(pair=pair, is_conditional=True))

    def band(self, members: list[isl.MultiUnionPwAff], entering: Pairs, first: int = 0) -> Pairs:
        """Gives the pairs that it leaves in one iteration."""
        live, verdicts = entering, []
        for position, member in enumerate(members, first):
            broken = Pairs(*(_backward(part, member) for part in live))
            self.report(broken, Violation(_NOBODY, True, ("band", len(self.bands)), position))
            carried = _crossing(live.exclusive, member)
            pair = example(carried)
            parallel = False if pair else _crossing(live.conditional, member).is_empty() or None
            distances = distances_in_words(_distances(carried, [member]).as_set()) if pair else ""
            verdicts.append(Member(Carried(parallel, distances), pair, example(_crossing(entering.exclusive, member))))
            live = Pairs(*(part.eq_at_multi_union_pw_aff(member) for part in live))
        backward = next(filter(None, (example(_backward(entering.validity, member)) for member in members)), None)
        is_sure = all(_backward(entering.conditional, member).is_empty() for member in members)
        vectors = _distances(entering.validity, members).project_out_all_params() if members else None
        shown = "" if vectors is None or vectors.is_empty() else str(simplified(vectors))
        self.bands.append(Band(tuple(verdicts), False if backward else is_sure or None, backward, shown))
        return live

    def visit(self, node: isl.ScheduleNode, live: Pairs, band: int | None) -> None:
        """The pairs are of the instances at the leaves, so what is above an expansion is pulled back to them."""
        kind, contraction = enum_name(node.get_type()), node.get_subtree_contraction()
        if kind == "band":
            schedule = node.band_get_partial_schedule().pullback_union_pw_multi_aff(contraction)
            band = len(self.bands)
            live = self.band([_member(schedule, at) for at in range(node.band_n_member())], live)
        elif kind == "filter":
            live = live.among(node.filter_get_filter().preimage_union_pw_multi_aff(contraction))
        elif kind in ("context", "guard"):
            facts = node.context_get_context() if kind == "context" else node.guard_get_guard()
            prefix = node.get_prefix_schedule_union_map().intersect_range(isl.UnionSet.from_set(facts))
            if not facts.is_params():
                live = live.among(prefix.domain().preimage_union_pw_multi_aff(contraction))
            live = Pairs(*(part.intersect_params(facts.params()) for part in live))
        elif kind in self._seen:
            filters = [node.get_child(at).filter_get_filter() for at in range(node.n_children())]
            self.branches(kind, [each.preimage_union_pw_multi_aff(contraction) for each in filters], live)
        elif kind == "leaf":
            self.report(live, Violation(_NOBODY, False, None if band is None else ("band", band)))
        for at in range(node.n_children()):
            self.visit(node.get_child(at), live, band)

    def branches(self, kind: str, filters: list[isl.UnionSet], live: Pairs) -> None:
        earlier, broken = isl.UnionSet("{ }"), Pairs(*[isl.UnionMap("{ }")] * 3)
        for own in filters:
            back = isl.UnionMap.from_domain_and_range(own, earlier)
            wrong = back if kind == "sequence" else back.union(back.reverse())
            broken = Pairs(*(known.union(part.intersect(wrong)) for known, part in zip(broken, live, strict=True)))
            earlier = earlier.union(own)
        self.report(broken, Violation(_NOBODY, kind == "sequence", (kind, self._seen[kind])))
        self._seen[kind] += 1

    def flat(self, schedule: isl.UnionMap, live: Pairs) -> None:
        """isl gives no order to instances whose times lie in different spaces."""
        parts = [schedule.intersect_range(isl.UnionSet.from_set(times)) for times in sets_of(schedule.range())]
        self.branches("set", [part.domain() for part in parts], live)
        for part in parts:
            left, times = live.among(part.domain()), part.as_multi_union_pw_aff()
            run: list[isl.MultiUnionPwAff] = []
            for position in range(size := times.dim(isl.dim_type.set)):
                member = _member(times, position)
                if run and not _backward(left.validity, member).is_empty():
                    left, run = self.band(run, left, position - len(run)), []
                run.append(member)
            self.report(self.band(run, left, size - len(run)), Violation(_NOBODY, False, None))


_NOBODY = Pair("", "", "")


def _between_others(dependences: Dependences, instances: isl.UnionSet) -> Pairs:
    """An instance that depends on itself asks nothing of a schedule."""
    pairs = Pairs.read(dependences).among(instances)
    return Pairs(*(part.subtract(instances.universe().identity()) for part in pairs))


@query
def judge(schedule: str, is_tree: bool, dependences: Dependences) -> Judgement | None:
    """Of a schedule tree or a schedule map. None for a map that runs an instance more than once."""
    walk = _Walk()
    if is_tree:
        tree: isl.Schedule = read("Schedule", schedule)
        instances = tree.get_domain().apply(tree.get_root().get_child(0).get_subtree_expansion())
        walk.visit(tree.get_root(), _between_others(dependences, instances), None)
    else:
        times: isl.UnionMap = read("UnionMap", schedule)
        if not times.is_single_valued():
            return None
        walk.flat(times, _between_others(dependences, times.domain()))
    return Judgement(tuple(walk.violations), tuple(walk.bands))
