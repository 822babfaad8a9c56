"""What a kernel's use of shared memory costs: its bytes, bank conflicts, and barriers that order nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from math import prod

from polyshade.glsl import layout
from polyshade.glsl.proofs.flow.storage import is_shared
from polyshade.glsl.proofs.kernels import trace as traits
from polyshade.glsl.proofs.kernels.trace import Access, Barrier, Site, Trace
from polyshade.glsl.proofs.races.obligations import Prover
from polyshade.glsl.proofs.solver.boxes import Box, restricted
from polyshade.glsl.proofs.terms import terms
from polyshade.glsl.proofs.terms.ranges import range_of
from polyshade.glsl.proofs.terms.rewriting import substituted
from polyshade.glsl.proofs.terms.terms import Expr, Term
from polyshade.glsl.symbols import Variable
from polyshade.source.records import NamedTuple

BANKS = 32
_WORD = 4
_PADDINGS = range(1, 9)
_IDLE_STEPS = 30_000

Addresses = list[tuple[int, ...]]


class Conflict(NamedTuple):
    degree: int
    """How many times as long the access takes as it could."""
    remedy: str


class Costs(NamedTuple):
    bytes: dict[Variable, int]
    """Of each shared variable that the kernel uses."""
    conflicts: dict[Site, Conflict]
    idle_barriers: list[Site]

    @property
    def total(self) -> int:
        """`shared` blocks lie over each other."""
        blocks = Counter[object]()
        for variable, size in self.bytes.items():
            blocks[variable.block or (variable.type.basic == "block" and variable)] += size
        return blocks.pop(False, 0) + max(blocks.values(), default=0)


NO_COSTS = Costs({}, {}, [])


def _element_bytes(variable: Variable) -> int:
    element = variable.type.innermost
    return (
        layout.stride(element.array(1), "std430") if variable.type.element else layout.measure(element, "std430").size
    )


def shared_bytes(trace: Trace, accesses: Sequence[Access]) -> dict[Variable, int]:
    used = dict.fromkeys(access.memory for access in accesses if is_shared(access.memory))
    return {each: _element_bytes(each) * prod(trace.lengths.get(each, each.type.array_sizes)) for each in used}


def bank_conflicts(prover: Prover) -> dict[Site, Conflict]:
    """For the first invocations that make each access, in the first trips of its loops."""
    patterns: dict[Variable, list[tuple[Site, Addresses]]] = {}
    for access in prover.accesses:
        lengths = prover.trace.lengths.get(access.memory, ())
        is_element = lengths and all(lengths) and len(access.address) >= len(lengths)
        if is_element and access.kind != "atomic" and (addresses := _addresses(prover, access, len(lengths))):
            patterns.setdefault(access.memory, []).append((access.site, addresses))
    widths = {access.site: layout.measure(access.type, "std430").size for access in prover.accesses}
    found: dict[Site, Conflict] = {}
    for variable, uses in patterns.items():
        layouts = _layouts(variable, prover.trace.lengths[variable])
        degrees = [_degree(addresses, layouts[""], widths[site]) for site, addresses in uses]
        if max(degrees) > 1:
            mending = (
                name
                for name, place in layouts.items()
                if all(_degree(each, place, widths[site]) == 1 for site, each in uses)
            )
            remedy = next(mending, "")
            for (site, _), degree in zip(uses, degrees, strict=True):
                if degree > found.get(site, Conflict(1, "")).degree:
                    found[site] = Conflict(degree, remedy)
    return found


def _addresses(prover: Prover, access: Access, depth: int) -> Addresses:
    trace, address = prover.trace, [prover.invariants.of(each) for each in access.address[:depth]]
    ids, conditions = terms.variables_of(trace.lane), prover.invariants.conditions(access)
    known, others = prover.footprints.known(conditions), terms.variables_of(*address) - ids
    if ids.isdisjoint(terms.variables_of(*address)) or trace.traits(*others) & (
        traits.VARYING | traits.HOST | traits.DATA
    ):
        return []
    firsts: dict[Term, Expr] = {each: range_of(each, known)[0] for each in others}
    wanted = [trace.lane, *(substituted(each, firsts) for each in address)]
    if not terms.variables_of(*wanted) <= ids:
        return []
    rows = Box(ids, known).rows(wanted, restricted([substituted(each, firsts) for each in conditions], ids)) or []
    first_warp = min(rows, default=(0,))[0] // BANKS
    return [row[1:] for row in rows if row[0] // BANKS == first_warp]


def _layouts(variable: Variable, lengths: tuple[int, ...]) -> dict[str, Callable[[Sequence[int]], int]]:
    """The offset of an element in bytes: as it is declared, and by remedy."""
    size = _element_bytes(variable)

    def with_rows_of(row: int) -> Callable[[Sequence[int]], int]:
        strides = [prod((*lengths[at + 1 : -1], row)) for at in range(len(lengths) - 1)] + [1]
        return lambda address: size * sum(map(int.__mul__, address, strides))

    found = {"": with_rows_of(lengths[-1])}
    for padding in _PADDINGS if len(lengths) > 1 else ():
        found[f"make the rows of '{variable.name}' {lengths[-1] + padding} long"] = with_rows_of(lengths[-1] + padding)
    if len(lengths) == 1 and (run := BANKS * _WORD // size) > 1:
        remedy = f"leave one element of '{variable.name}' unused after every {run}, by indexing with i + i / {run}"
        found[remedy] = lambda address: size * (address[0] + address[0] // run)
    return found


def _degree(addresses: Addresses, offset_of: Callable[[Sequence[int]], int], width: int) -> int:
    """A device serves wide elements for fewer invocations at a time."""
    words = max(width // _WORD, 1)
    together, worst = max(BANKS // words, 1), 1
    for start in range(0, len(addresses), together):
        touched = {offset_of(each) // _WORD + at for each in addresses[start : start + together] for at in range(words)}
        worst = max(worst, *Counter(word % BANKS for word in touched).values())
    return worst if words <= BANKS else 1


def idle_barriers(prover: Prover) -> list[Site]:
    """In a kernel without races, barriers that can all go without making one, on buffers and images too."""
    sites = dict.fromkeys(each.site for each in prover.events if isinstance(each, Barrier) and each.kind == "workgroup")
    idle: list[Site] = []
    limit = prover.steps + _IDLE_STEPS

    def is_safe_without(ignored: list[Site]) -> bool:
        return prover.steps < limit and prover.open_pairs(
            prover.written,
            lambda pair: is_shared(pair.later.access.memory) or pair.earlier.access is not pair.later.access,
            lambda barrier: barrier.site in ignored,
            most=1,
            with_isl=False,
        ) == ([], True)

    if sites and not prover.trace.has_other_stores and is_safe_without([]):
        for site in sites:
            if is_safe_without([*idle, site]):
                idle.append(site)
    return idle
