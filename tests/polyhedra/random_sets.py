"""Seeded parametric sets, and a comparison of their counts with enumeration."""

from itertools import product

import islpy as isl

from polyshade.polyhedra.counting import number_of_points

ITERATORS = "ijkl"


def _bound(random, outer):
    terms = random.sample(outer, min(len(outer), random.choice((0, 1, 1, 2))))
    return "".join(f" {random.choice('++-')} {random.choice(('', '', '', '2'))}{name}" for name in terms)


def _nest(random):
    """Triangular, trapezoid, strided and tiled loops."""
    names, constraints = [], []
    for depth, name in enumerate(ITERATORS[: random.randint(1, 3)]):
        outer = list(ITERATORS[:depth])
        low = f"{random.randint(-1, 2)}{_bound(random, outer)}"
        constraints.append(f"{low} <= {name} < {random.choice('nm')}{_bound(random, outer)}")
        if random.random() < 0.2:
            constraints.append(f"{name} <= {random.choice(['n', 'm', '9', *outer])} + {random.randint(0, 3)}")
        if random.random() < 0.25:
            constraints.append(f"({name} - ({low})) mod {random.choice((2, 2, 3, 4))} = 0")
        if random.random() < 0.25:
            size = random.choice((2, 4, 8, 32))
            names.insert(0, f"t{name}")
            constraints.append(f"{size}t{name} <= {name} < {size}t{name} + {size}")
        names.append(name)
    return names, " and ".join(constraints)


def loop_nest(random):
    names, formula = _nest(random)
    pieces = [f"S[{', '.join(names)}] : {formula}"]
    if random.random() < 0.25:
        names, formula = _nest(random)
        pieces.append(f"{random.choice('ST')}[{', '.join(names)}] : {formula}")
    return f"[n, m] -> {{ {'; '.join(pieces)} }}"


def polytope(random):
    """A box cut by arbitrary planes, now and then an equality or an existential variable."""
    names = ITERATORS[: random.randint(1, 3)]

    def form():
        return " + ".join(f"{random.randint(-5, 5)}{name}" for name in [*names, random.choice("nm")])

    constraints = [f"-3 <= {name} <= {random.choice('nm')}" for name in names]
    constraints += [f"{form()} {random.choice(['<='] * 5 + ['='])} {random.randint(-5, 20)}" for _ in range(2)]
    if random.random() < 0.2:
        constraints.append(f"exists e : 0 <= {form()} - 5e <= 2")
    return f"[n, m] -> {{ [{', '.join(names)}] : {' and '.join(constraints)} }}"


def enumerated(points, values):
    fixed = points.intersect_params(isl.Set("[n, m] -> {{ : n = {} and m = {} }}".format(*values)))
    parts = fixed.project_out_all_params().get_set_list()
    return sum(parts.get_at(at).count_val().to_python() for at in range(len(parts)))


def verdict(text):
    """`equal`, `unknown`, or where the formula is wrong."""
    count = number_of_points("UnionSet", text)
    if count is None:
        return "unknown"
    points, formula = isl.UnionSet(text), isl.PwQPolynomial(count.text)
    for values in [*product((-1, 0, 1, 2, 7), (0, 1, 3, 10)), (13, 5), (34, 37)]:
        if formula.eval_with_dict(dict(zip("nm", values, strict=True))) != enumerated(points, values):
            return f"wrong at {values}"
    return "equal"
