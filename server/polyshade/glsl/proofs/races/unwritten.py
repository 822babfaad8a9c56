"""Finds the reads of shared memory that may come before any write of their element, whatever the uniforms are."""

from __future__ import annotations

from polyshade.glsl.proofs.flow.storage import is_shared
from polyshade.glsl.proofs.kernels import trace as traits
from polyshade.glsl.proofs.kernels.trace import Access
from polyshade.glsl.proofs.races.blame import Blame
from polyshade.glsl.proofs.races.footprints import Address
from polyshade.glsl.proofs.races.obligations import Prover
from polyshade.glsl.proofs.terms.rewriting import simplified
from polyshade.source.records import NamedTuple


class Unwritten(NamedTuple):
    """The addresses of a read that no write may have reached."""

    in_first_trips: set[Address]
    ever: set[Address]


def unwritten_reads(prover: Prover, blame: Blame) -> dict[Access, Unwritten]:
    trace, found = prover.trace, {}
    shared = [each for each in prover.accesses if is_shared(each.memory) and each.memory not in trace.initialized]
    for at, read in enumerate(shared):
        if read.kind == "write" or read.function.endswith(("Exchange", "Store")) or read.function.startswith("coop"):
            continue
        if trace.traits(*read.address) & (traits.HOST | traits.UNCHECKED) or blame.is_steered(read, *read.address):
            continue
        earlier = [each for each in shared[:at] if each.memory is read.memory and each.writes]
        if earlier and trace.traits(*read.address) & traits.DATA:
            continue  # The data may name only elements that were written.
        if addresses := _uncovered(prover, read, None, earlier):
            outer = read.loops()[:1]
            later = [each for each in shared[at:] if each.memory is read.memory and each.loops()[:1] == outer != []]
            found[read] = Unwritten(
                addresses, _uncovered(prover, read, addresses, [each for each in later if each.writes])
            )
    return found


def _addresses(prover: Prover, access: Access, depth: int) -> set[Address] | None:
    conditions = prover.invariants.conditions(access)
    known = prover.footprints.known(conditions)
    address = tuple([simplified(prover.invariants.of(each), known) for each in access.address[:depth]])
    table = prover.footprints.of(address, conditions)
    return None if table is None else set(table)


def _uncovered(prover: Prover, read: Access, addresses: set[Address] | None, writes: list[Access]) -> set[Address]:
    """A write of any part of an element counts for all of it, and one that cannot be listed for everything."""
    if addresses is None:
        addresses = _addresses(prover, read, len(read.address))
        if addresses is None:
            return set() if writes else {()}
    for write in writes:
        depth = min(len(read.address), len(write.address))
        if not addresses or addresses == {()} or (written := _addresses(prover, write, depth)) is None:
            return set()
        addresses = {address for address in addresses if address[:depth] not in written}
    return addresses
