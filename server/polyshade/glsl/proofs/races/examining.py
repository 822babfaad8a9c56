"""Examines one run of a kernel: proves what it can, and plays the rest in search of a fault."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from polyshade.glsl.proofs.flow.storage import is_shared
from polyshade.glsl.proofs.kernels import trace as traits
from polyshade.glsl.proofs.kernels.trace import Access, Barrier, Gap, Index, Site, Trace
from polyshade.glsl.proofs.races.blame import Blame
from polyshade.glsl.proofs.races.obligations import Open, Prover
from polyshade.glsl.proofs.races.unwritten import unwritten_reads
from polyshade.glsl.proofs.races.watching import Fault, Suspects, Watch
from polyshade.glsl.proofs.replay.player import Player, sliced
from polyshade.glsl.proofs.replay.steering import steered
from polyshade.glsl.proofs.replay.worlds import Recipe, World, usual_recipes
from polyshade.glsl.proofs.solver.emptiness import conjuncts
from polyshade.glsl.proofs.terms.terms import Expr
from polyshade.source.records import NamedTuple

PLAY_BUDGET = 2_500_000
_STEERED_PLAYS = 8
_BUFFER_PAIRS = 12
_FAR_OFF = "only large values of data, or a later workgroup, bring them together"


class Doubt(NamedTuple):
    """Why a claim is not proven."""

    claim: str
    site: Site
    message: str
    other: Site | None = None


class Examination:
    """`budget` bounds all its plays together."""

    def __init__(self, trace: Trace, budget: int) -> None:
        self.trace = trace
        self.budget = budget
        self.prover = prover = Prover(trace)
        self.blame = Blame(prover)
        self.faults: list[Fault] = []
        self._indexes = prover.open_indexes()
        self._barriers = prover.open_barriers()
        self._pairs, self._has_all_pairs = prover.open_pairs([each for each in prover.written if is_shared(each)])
        # Nothing is promised of buffers, so they matter only where there could be a warning.
        buffers = [each for each in prover.written if not is_shared(each)] if budget else []
        self._pairs += prover.open_pairs(
            buffers, lambda pair: not self.blame.excuse_for_race(pair), most=_BUFFER_PAIRS
        )[0]
        self._excuses = {id(each): self._excuse(each) for each in (*self._indexes, *self._pairs)}
        self._keep_nearby()
        self._search()

    def _keep_nearby(self) -> None:
        for at, race in enumerate(self._pairs):
            if self.budget and not self._excuses[id(race)]:
                del self._excuses[id(race)]
                self._pairs[at] = (near := self.blame.nearby(race)) or race
                self._excuses[id(self._pairs[at])] = "" if near else _FAR_OFF

    def _excuse(self, question: Open) -> str:
        if isinstance(question.event, Index):
            return self.blame.excuse_for_overrun(question.event, is_first_group=True)
        return self.blame.excuse_for_race(question.pair) if question.pair else ""

    @cached_property
    def _questions(self) -> list[Open]:
        """Those for which a play that fails is a warning."""
        return [each for each in (*self._barriers, *self._pairs, *self._indexes) if not self._excuses.get(id(each))]

    @cached_property
    def suspects(self) -> Suspects:
        is_followed = self.trace.is_complete and not any("races" in gap.claims for gap in self.trace.gaps)
        reads = unwritten_reads(self.prover, self.blame) if is_followed and not self._aliases else {}
        found = Suspects({}, set(), set(), reads, self.prover.overwritten)
        for event, _, _, pair in self._questions:
            if pair:
                found.rivals.setdefault(pair.later.access, []).append(pair.earlier.access)
            elif isinstance(event, Index):
                found.indexes.add(event)
            elif isinstance(event, Barrier):
                found.barriers.add(event)
        return found

    @cached_property
    def _aliases(self) -> list[Access]:
        """An access to each `shared` block, if there are several. They all lie over the same memory."""
        shared = [each for each in self.prover.accesses if is_shared(each.memory)]
        blocks = {
            each.memory.block or each.memory: each
            for each in shared
            if each.memory.block or each.memory.type.basic == "block"
        }
        return list(blocks.values()) if len(blocks) > 1 else []

    def _recipes(self) -> Iterator[Recipe]:
        usual = usual_recipes(self.trace.run)
        yield usual[0]
        yield from usual[1:2] if self._has_more_to_find else ()
        tried: set[object] = set()
        for question in self._questions:
            key = (question.event.site, question.pair and question.pair.earlier.access.site)
            if key not in tried and len(tried) < _STEERED_PLAYS and not self._is_confirmed(question):
                tried.add(key)
                conditions = conjuncts(*question.conditions)
                yield steered(self.trace, conditions, question.solution.point, self.prover.twins.second)
        for read in list(self.suspects.reads)[:2]:
            if not any(fault.deed.event.site == read.site for fault in self.faults):
                yield steered(self.trace, self.prover.invariants.conditions(read), {}, set())
        yield from (recipe for recipe in usual[2:] if self._has_more_to_find)

    @property
    def _has_more_to_find(self) -> bool:
        return not all(map(self._is_confirmed, self._questions))

    def _is_confirmed(self, question: Open) -> bool:
        """Or explained by another fault at one of its places."""
        sites = {question.event.site, *([question.pair.earlier.access.site] if question.pair else [])}
        kind = "race" if question.pair else "overrun" if isinstance(question.event, Index) else "divergence"
        return any(
            fault.kind == kind and deed and deed.event.site in sites
            for fault in self.faults
            for deed in (fault.deed, fault.other)
        )

    def _search(self) -> None:
        if not self.budget or not (watched := self.suspects.events()):
            return
        part = sliced(self.trace, watched, self.suspects.valued)
        is_given = any(self.trace.source(each).kind in ("datum", "result", "group") for each in part.unknowns)
        played: list[Recipe] = []
        for seed, recipe in enumerate(self._recipes()):
            if recipe in played:
                continue
            played.append(recipe)
            watch = Watch(self.suspects, self.blame)
            player = Player(self.trace, part, World(recipe, seed), watch, min(self.budget, PLAY_BUDGET))
            player.play()
            self.budget -= player.values.work
            is_first_group = not any(map(player.values.group, range(3)))
            self.faults += [fault for fault in watch.faults if self._is_own(fault, is_first_group)]
            if self.budget <= 0 or not is_given:
                return

    def _is_own(self, fault: Fault, is_first_group: bool) -> bool:
        event = fault.deed.event
        return not (isinstance(event, Index) and self.blame.excuse_for_overrun(event, is_first_group))

    def doubts(self) -> list[Doubt]:
        found = [Doubt(claim, gap.site, gap.message) for gap in self._gaps() for claim in gap.claims]
        for question in (*self._barriers, *self._indexes, *self._pairs):
            event, pair = question.event, question.pair
            why = self._excuses.get(id(question)) or question.solution.failure
            ending = f": {why}" if why else ""
            if isinstance(event, Barrier):
                why = why or self._cause(*event.guards(), *(loop.goes_on for loop in event.loops()))
                found.append(
                    Doubt("barriers", event.site, f"not all invocations are proven to reach this barrier: {why}")
                )
            elif isinstance(event, Index):
                found.append(Doubt("bounds", event.site, f"this index is not proven below {event.length}{ending}"))
            elif pair and is_shared(memory := pair.later.access.memory):
                message = f"this access to '{memory.name}' is not proven free of races{ending}"
                found.append(Doubt("races", event.site, message, pair.earlier.access.site))
        return found + self._consequences(found)

    def _cause(self, *conditions: Expr) -> str:
        found = self.trace.traits(*conditions)
        if found & traits.UNCHECKED:
            return "the way there depends on text that is not checked"
        return f"the way there depends on {'data' if found & traits.DATA else 'the invocation'}"

    def _gaps(self) -> list[Gap]:
        gaps = [
            Gap(each.site, ("races",), "'shared' blocks overlap, which is not followed") for each in self._aliases[:1]
        ]
        if not self._has_all_pairs:
            gaps.append(Gap(self.prover.accesses[-1].site, ("races",), "there are too many accesses to compare"))
        return [*self.trace.gaps, *gaps]

    def _consequences(self, doubts: list[Doubt]) -> list[Doubt]:
        """The proof about races relies on that about barriers, and that one on what is read from shared memory."""
        claims = {doubt.claim: doubt for doubt in doubts}
        if "barriers" in claims and "races" not in claims:
            if any(each.writes and is_shared(each.memory) for each in self.prover.accesses):
                return [Doubt("races", claims["barriers"].site, "races are ruled out only if all reach this barrier")]
        if "races" in claims and "barriers" not in claims:
            for event in self.prover.events:
                if isinstance(event, Barrier) and event.kind == "workgroup":
                    if self.trace.traits(*event.guards(), *(loop.goes_on for loop in event.loops())) & traits.SHARED:
                        message = "all reach this barrier only if the shared value that decides it is in no race"
                        return [Doubt("barriers", event.site, message)]
        return []
