"""Seeded loop nests with dependences and schedules, and what brute force says about them."""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

from polyshade.isl.meaning.schedules import Schedule, loops_of
from polyshade.polyhedra.dependences import Dependences
from polyshade.polyhedra.legality import judge
from polyshade.polyhedra.program import Block, For, If, User, loops
from tests.isl.meaning.running_loops import value

# Each expression means the same to Python and to isl.
DOMAINS = ["0 <= 1", "j <= i", "(i + j) % 2 == 0", "i + j <= 6"]
MEMBERS = ["i", "i", "i", "j", "j", "i + j", "2*i + j", "-j", "i // 2", "(i + j) // 2", "j // 3", "j % 2", "1"]
STEPS = [(0, 1), (1, 0), (1, 1), (1, -1), (2, 0), (0, 2), (2, -1), (0, 0)]


class Nest(NamedTuple):
    schedule: Schedule
    dependences: Dependences
    times: dict
    pairs: list
    bands: list
    """For each band of a tree: its first dimension in the times, its size and its statements."""


def at(expression, instance):
    return eval(expression, dict(zip("ij", instance[1:], strict=True)))


def random_nest(random):
    names = "AB"[: random.randint(1, 2)]
    domains = {name: random.choice(DOMAINS) for name in names}
    instances = [each for each in product(names, range(5), range(5)) if at(domains[each[0]], each)]
    steps = [(random.choice(names), random.choice(names), *random.choice(STEPS)) for _ in range(random.randint(1, 2))]
    ends = (
        (each, (sink, each[1] + di, each[2] + dj))
        for source, sink, di, dj in steps
        for each in instances
        if each[0] == source
    )
    pairs = [(source, sink) for source, sink in ends if sink in instances and source != sink]
    validity = "; ".join(f"{source}[i, j] -> {sink}[i + {di}, j + {dj}]" for source, sink, di, dj in steps)
    domain = "; ".join(f"{name}[i, j] : 0 <= i, j < 5 and {domains[name].replace('==', '=')}" for name in names)

    outer = [dict.fromkeys(names, random.choice(MEMBERS)) for _ in range(random.randint(1, 2))]
    outer[0][names[-1]] += random.choice(["", "", " + 1"])
    order = random.sample(names, len(names))
    inner = {name: random.choice([["i", "j"], ["i", "j"], ["j", "i"], ["i"]]) for name in names}
    rows = {name: [*(member[name] for member in outer), str(order.index(name)), *inner[name], "0"] for name in names}
    rows = {name: row[: len(outer) + 3] for name, row in rows.items()}
    times = {each: tuple(at(member, each) for member in rows[each[0]]) for each in instances}
    if random.random() < 0.4:
        pieces = (piece.replace(" :", f" -> [{', '.join(rows[piece[0]])}] :") for piece in domain.split("; "))
        schedule, bands = Schedule(f"{{ {'; '.join(pieces)} }}", False), []
    else:
        branches = (
            f'{{ filter: "{{ {name}[i, j] }}", child: {{ {_band([{name: member} for member in inner[name]])} }} }}'
            for name in order
        )
        below = f"{_band(outer)}, child: {{ sequence: [{', '.join(branches)}] }}"
        tree = f'{{ domain: "{{ {domain} }}", child: {{ {below} }} }}'
        schedule = Schedule(tree, True)
        bands = [(0, len(outer), names), *((len(outer) + 1, len(inner[name]), name) for name in order)]
    return Nest(schedule, Dependences((f"{{ {validity} }}",)), times, pairs, bands)


def _band(members):
    functions = ("; ".join(f"{name}[i, j] -> [{text}]" for name, text in member.items()) for member in members)
    return f'schedule: "[{", ".join(f"{{ {function} }}" for function in functions)}]"'


def _trace(node, names, around, found):
    """For each instance, the loops around it with their iterators' values."""
    if isinstance(node, Block):
        for item in node.items:
            _trace(item, names, around, found)
    elif isinstance(node, If):
        _trace(node.then if value(node.condition, names) else node.otherwise, names, around, found)
    elif isinstance(node, User):
        found[tuple(value(argument, names) for argument in node.expression.arguments)] = around
    elif isinstance(node, For):
        names = {**names, node.iterator: value(node.init, names)}
        if node.condition is None:
            _trace(node.body, names, around, found)
        while node.condition is not None and value(node.condition, names):
            _trace(node.body, names, (*around, (id(node), names[node.iterator])), found)
            names[node.iterator] += node.step


def _distances(program, pairs):
    """By loop, those of the pairs that it carries."""
    places, carried = {}, defaultdict(set)
    _trace(program, {}, (), places)
    for source, sink in pairs:
        parting = next(((one, two) for one, two in zip(places[source], places[sink], strict=False) if one != two), None)
        if parting and parting[0][0] == parting[1][0]:
            carried[parting[0][0]].add(parting[1][1] - parting[0][1])
    return carried


def _in_words(distances):
    values = sorted(distances)
    shown = ", ".join(map(str, values)) if len(values) <= 4 else f"{values[0]} to {values[-1]}"
    return f"sequential, distance{'s' * (len(values) > 1)} {shown}" if values else "parallel"


def verdicts(nest):
    """Ours and those of brute force."""
    times, judgement = nest.times, judge(nest.schedule.text, nest.schedule.is_tree, nest.dependences)
    broken = [pair for pair in nest.pairs if not times[pair[0]] < times[pair[1]]]
    written = {tuple(f"{name}[{i}, {j}]" for name, i, j in pair) for pair in broken}
    ours, expected = (
        [judgement.legal, all(each.pair[:2] in written for each in judgement.violations)],
        [not broken, True],
    )
    for number, (first, size, names) in enumerate(nest.bands):
        own = [(times[source], times[sink]) for source, sink in nest.pairs if source[0] in names and sink[0] in names]
        ours.append(judgement.bands[number].tileable)
        entering = [(one, two) for one, two in own if one[:first] == two[:first]]
        expected.append(all(one[at] <= two[at] for one, two in entering for at in range(first, first + size)))
        for at, member in enumerate(judgement.bands[number].members, first):
            ours.append(str(member.loop))
            expected.append(_in_words({two[at] - one[at] for one, two in own if one[:at] == two[:at]} - {0}))
    program = loops_of(nest.schedule, nest.dependences).value
    distances = _distances(program, nest.pairs)
    ours += [str(loop.carried) for loop in loops(program)]
    expected += [_in_words(distances[id(loop)]) for loop in loops(program)]
    return ours, expected
