"""Compares legality and parallel loops with brute force: `python -m tests.oracle.legality [NESTS [FIRST_SEED]]`."""

import sys
from collections import Counter
from random import Random

from tests.polyhedra.random_nests import random_nest, verdicts


def main(nests=1000, first_seed=0):
    tally = Counter()
    for seed in range(first_seed, first_seed + nests):
        nest = random_nest(Random(seed))
        ours, expected = verdicts(nest)
        tally["legal" if expected[0] else "illegal", "equal" if ours == expected else "wrong"] += 1
        if ours != expected:
            print(seed, nest.schedule.text, nest.dependences.validity, ours, expected, sep="\n  ", flush=True)
    print(dict(tally))
    return any(found == "wrong" for _, found in tally)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
