"""Compares parametric counts with enumeration: `python -m tests.oracle.counts [SETS [FIRST_SEED]]`."""

import sys
from collections import Counter
from random import Random

from tests.polyhedra.random_sets import loop_nest, polytope, verdict


def main(sets=1000, first_seed=0):
    tally = Counter()
    for seed in range(first_seed, first_seed + sets):
        shape = polytope if seed % 5 == 0 else loop_nest
        text = shape(Random(seed))
        found = verdict(text)
        tally[shape.__name__, found.split()[0]] += 1
        if found != "equal":
            print(seed, found, text, flush=True)
    print(*(f"{shape} {found}: {number}" for (shape, found), number in sorted(tally.items())), sep="\n")
    return any(found == "wrong" for _, found in tally)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
