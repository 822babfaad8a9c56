"""
Compares `polyshade eval` with iscc, which must be on the PATH.

    python -m tests.oracle.iscc FILE...
    python -m tests.oracle.iscc --random 200 [--first-seed 0]

Results are compared as sets and functions. A script is `equal`, `refused` (we say that we cannot) or `differs`.
Look into each that differs: loops, schedules, bounds and samples have several right answers, and change with isl's
version; and iscc 0.41.7 counts points twice when it applies a polynomial to some overlapping unions.
"""

import argparse
import re
import subprocess
import sys
from collections import Counter
from itertools import product
from pathlib import Path
from random import Random

import islpy as isl

from polyshade.isl.analysis import analyse
from polyshade.isl.meaning.c_code import code
from polyshade.isl.script.running import run
from polyshade.polyhedra import Budget
from polyshade.polyhedra.calculator.values import READERS, loaded
from tests.oracle.iscc_scripts import random_script


def _members(text):
    """Of a printed list."""
    members, depth, start = [], 0, 1
    for at, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if (depth == 1 and character == ",") or (depth == 0 and at > 1):
            members.append(text[start:at].strip())
            start = at + 1
    return members


def _points(domain):
    """Some points of each piece, and all near the origin."""
    found = []
    sets = domain.get_set_list()
    for part in (sets.get_at(at) for at in range(len(sets))):
        found += [piece.sample_point() for piece in part.get_basic_sets() if not piece.is_empty()]
        places = [(kind, at) for kind in (isl.dim_type.param, isl.dim_type.set) for at in range(part.dim(kind))]
        grid = list(product((-2, 0, 1, 2, 3, 5, 8, 13, 37), repeat=min(len(places), 4)))
        for values in Random(0).sample(grid, min(len(grid), 150)):
            fixed = part
            for (kind, at), value in zip(places, values, strict=False):
                fixed = fixed.fix_val(kind, at, isl.Val(value))
            found += [] if fixed.is_empty() else [fixed.sample_point()]
    return found


def _same_function(ours, theirs):
    ours, theirs = ours.align_params(theirs.get_space()), theirs.align_params(ours.get_space())
    points = _points(ours.domain().union(theirs.domain()))
    return all(str(ours.eval(point)) == str(theirs.eval(point)) for point in points)


def same(value, printed):
    if "".join(value.text.split()) == "".join(printed.split()):
        return True
    if value.kind == "list":
        members = _members(printed)
        return len(members) == len(value.items) and all(map(same, value.items, members))
    if value.kind == "fold" and len(value.items) == 1 and re.search("max|min", printed):
        folds = (isl.PwQPolynomialFold(text).to_union_pw_qpolynomial_fold() for text in (value.items[0].text, printed))
        return _same_function(*folds)
    if value.kind not in READERS:
        return False
    try:
        ours, theirs = loaded(value), loaded(value._replace(text=printed))
    except isl.Error:
        return False
    if value.kind == "schedule":
        return ours.get_domain().is_equal(theirs.get_domain()) and ours.get_map().is_equal(theirs.get_map())
    return _same_function(ours, theirs) if value.kind == "polynomial" else ours.is_equal(theirs)


def compare(script):
    """The verdict, and what went wrong."""
    try:
        oracle = subprocess.run(["iscc"], input=script, text=True, capture_output=True, timeout=60)
    except subprocess.TimeoutExpired:
        return "no oracle", "time"
    if oracle.stderr or oracle.returncode:
        return "no oracle", oracle.stderr.partition("\n")[0]
    theirs = [line for line in oracle.stdout.splitlines() if line]
    with Budget(float("inf"), patience=30):
        for outcome in run(analyse("script.iscc", script)):
            statement = outcome.document.clean(outcome.statement.span)[:200]
            if outcome.problem:
                verdict = "differs" if outcome.problem.cause == "assertion" else "refused"
                return verdict, f"{statement}: {outcome.problem.message}"
            if outcome.code:
                lines = code(outcome.code, with_braces=True).splitlines()
                if lines != theirs[: len(lines)]:
                    return "differs", "\n".join([statement, *lines, "iscc:", *theirs[: len(lines) + 3]])
                del theirs[: len(lines)]
            elif outcome.printed:
                printed = theirs.pop(0)
                while outcome.printed.kind == "schedule" and theirs and theirs[0].startswith((" ", "child")):
                    printed += "\n" + theirs.pop(0)
                if not same(outcome.printed, printed):
                    return "differs", f"{statement}\n  ours: {outcome.printed.text[:600]}\n  iscc: {printed[:600]}"
    return ("differs", f"iscc also prints {theirs[0]}") if theirs else ("equal", "")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--random", type=int, default=0)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    scripts = {str(path): path.read_text() for path in options.files}
    seeds = range(options.first_seed, options.first_seed + options.random)
    scripts |= {f"seed {seed}": random_script(Random(seed)) for seed in seeds}
    tally = Counter()
    for name, script in scripts.items():
        verdict, detail = compare(script)
        tally[verdict] += 1
        if verdict != "equal":
            print(f"{name}: {verdict}: {detail}", flush=True)
    print(dict(tally))
    return bool(tally["differs"])


if __name__ == "__main__":
    sys.exit(main())
