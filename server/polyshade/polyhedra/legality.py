"""Follows the dependences down a schedule, to see which it breaks and what its bands allow."""

from __future__ import annotations

from polyshade.polyhedra import isl, query
from polyshade.polyhedra.dependences import Dependences, Pair, Pairs, distances_in_words, example, tagged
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


class Member(NamedTuple):
    loop: Carried
    """With the members in this order."""
    carried: Pair | None
    """What makes it sequential."""
    crossing: Pair | None
    """Any pair that reaches the band and differs in this member."""


class Band(NamedTuple):
    members: tuple[Member, ...]
    backward: Pair | None
    """What keeps it from being tiled: a pair with a negative distance."""
    distances: str
    """The vectors, as a set."""

    @property
    def tileable(self) -> bool:
        return self.backward is None


class Judgement(NamedTuple):
    violations: tuple[Violation, ...]
    bands: tuple[Band, ...]
    """In the order of the text. The dimensions of a map are taken in the longest runs that can be tiled."""

    @property
    def legal(self) -> bool:
        return not self.violations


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
    def __init__(self, dependences: Dependences, instances: isl.UnionSet) -> None:
        # An instance that depends on itself asks nothing of a schedule.
        pairs = Pairs.read(dependences).among(instances)
        self.pairs = Pairs(*(part.subtract(instances.universe().identity()) for part in pairs))
        self._conditional, self._conditions = tagged(dependences.conditional), tagged(dependences.conditions)
        self.violations: list[Violation] = []
        self.bands: list[Band] = []
        self._seen = {"sequence": 0, "set": 0}

    def _binding(self, live: Pairs, unparted: isl.UnionMap) -> Pairs:
        """Conditional pairs count as validity where they touch a condition other than these."""
        if live.conditional.is_empty():
            return live
        parted = self._conditions.zip().intersect_domain(self.pairs.conditions.subtract(unparted).wrap()).zip()
        before = self._conditional.intersect_range(parted.domain())
        after = self._conditional.intersect_domain(parted.range())
        bound = live.conditional.intersect(before.union(after).factor_domain())
        return live._replace(validity=live.validity.union(bound), exclusive=live.exclusive.union(bound))

    def report(self, broken: isl.UnionMap, place: Violation) -> None:
        if pair := example(broken):
            self.violations.append(place._replace(pair=pair))

    def unordered(self, live: Pairs, node: tuple[str, int] | None) -> None:
        self.report(self._binding(live, isl.UnionMap("{ }")).validity, Violation(_NOBODY, False, node))

    def band(self, members: list[isl.MultiUnionPwAff], entering: Pairs, first: int = 0) -> Pairs:
        """Gives the pairs that it leaves in one iteration."""
        live, verdicts = entering, []
        for position, member in enumerate(members, first):
            live = self._binding(live, live.conditions.eq_at_multi_union_pw_aff(member))
            self.report(_backward(live.validity, member), Violation(_NOBODY, True, ("band", len(self.bands)), position))
            carried = _crossing(live.exclusive, member)
            pair = example(carried)
            parallel = False if pair else _crossing(live.conditional, member).is_empty() or None
            distances = distances_in_words(_distances(carried, [member]).as_set()) if pair else ""
            verdicts.append(Member(Carried(parallel, distances), pair, example(_crossing(entering.exclusive, member))))
            live = Pairs(*(part.eq_at_multi_union_pw_aff(member) for part in live))
        validity = self._binding(entering, live.conditions).validity
        backward = next(filter(None, (example(_backward(validity, member)) for member in members)), None)
        vectors = _distances(validity, members).project_out_all_params() if members else None
        shown = "" if vectors is None or vectors.is_empty() else str(simplified(vectors))
        self.bands.append(Band(tuple(verdicts), backward, shown))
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
            self.unordered(live, None if band is None else ("band", band))
        for at in range(node.n_children()):
            self.visit(node.get_child(at), live, band)

    def branches(self, kind: str, filters: list[isl.UnionSet], live: Pairs) -> None:
        earlier, wrong, unparted = isl.UnionSet("{ }"), isl.UnionMap("{ }"), isl.UnionMap("{ }")
        for own in filters:
            back = isl.UnionMap.from_domain_and_range(own, earlier)
            wrong = wrong.union(back if kind == "sequence" else back.union(back.reverse()))
            unparted = unparted.union(live.conditions.intersect_domain(own).intersect_range(own))
            earlier = earlier.union(own)
        broken = self._binding(live, unparted).validity.intersect(wrong)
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
            self.unordered(self.band(run, left, size - len(run)), None)


_NOBODY = Pair("", "", "")


@query
def judge(schedule: str, is_tree: bool, dependences: Dependences) -> Judgement | None:
    """Of a schedule tree or a schedule map. None for a map that runs an instance more than once."""
    if is_tree:
        tree: isl.Schedule = read("Schedule", schedule)
        instances = tree.get_domain().apply(tree.get_root().get_child(0).get_subtree_expansion())
        walk = _Walk(dependences, instances)
        walk.visit(tree.get_root(), walk.pairs, None)
    else:
        times: isl.UnionMap = read("UnionMap", schedule)
        if not times.is_single_valued():
            return None
        walk = _Walk(dependences, times.domain())
        walk.flat(times, walk.pairs)
    return Judgement(tuple(walk.violations), tuple(walk.bands))
