"""What isl says about one object, as Markdown."""

from collections.abc import Iterator

from polyshade.ide.markdown import code_block, escaped, inline_code
from polyshade.ide.plot import plot_markdown
from polyshade.isl.meaning import c_code
from polyshade.isl.read.stream import shortened
from polyshade.polyhedra import failure_reason
from polyshade.polyhedra.counting import Count, number_of_points
from polyshade.polyhedra.facts import SetFacts, function_domain, is_injective, map_facts, set_facts
from polyshade.polyhedra.program import Statement
from polyshade.polyhedra.reading import printed

_LONGEST = 1200
_MOST_CASES = 6
_MOST_LINES = 60


def isl_block(text: str) -> str:
    """One piece a line, once they are too long for one."""
    text = shortened(text, _LONGEST) if len(text) > _LONGEST else text
    return code_block(text.replace("; ", ";\n  ") if len(text) > 80 else text, "isl")


def _code(text: str) -> str:
    return inline_code(shortened(text, 240))


def describe(title: str, spaces: list[str], reader: str, text: str) -> str:
    simplest = printed.ask(reader, text)
    if simplest.value is None:
        return f"**{title}**: {escaped(failure_reason(simplest))}."
    shown = ", ".join(map(_code, spaces[:4])) + (f" and {len(spaces) - 4} more" if len(spaces) > 4 else "")
    heading = f"**{title}**{f' in {shown}' if spaces else ''}"
    is_relation = reader.endswith(("Set", "Map"))
    facts = _relation(reader, text) if is_relation else _function(reader, text)
    listing = "\n".join(f"- {fact}" for fact in facts)
    picture = plot_markdown(text, reader) if is_relation and listing else ""
    return "\n\n".join(filter(None, [heading, isl_block(simplest.value), picture, listing]))


def size_of(reader: str, text: str) -> str:
    """Of a set or map, in a few words: `empty`, `10 points`, `n pairs, injective`; or nothing."""
    count, is_map = number_of_points(reader, text), "Map" in reader
    if count and not count.cases:
        return "empty"
    noun = ("pair" if is_map else "point") + "s" * (not count or count.number != 1)
    words = [f"{count.brief} {noun}"] if count and count.brief else []
    return ", ".join([*words, *(["injective"] if is_map and is_injective(reader, text) else [])])


def listing(node: Statement) -> str:
    lines = [line[:400] for line in c_code.code(node).splitlines()] or ["// nothing runs"]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"// {len(lines) - _MOST_LINES} more lines; 'polyshade codegen' or 'eval' prints all"]
    return code_block("\n".join(lines), "c")


def _function(reader: str, text: str) -> Iterator[str]:
    if domain := function_domain(reader, text):
        yield f"{'Zero outside' if 'Polynomial' in reader else 'Domain:'} {_code(domain)}"


def _relation(reader: str, text: str) -> Iterator[str]:
    facts = set_facts(reader, text)
    if facts is None:
        return
    if facts.empty:
        yield "Empty"
        return
    noun = "pair" if "Map" in reader else "point"
    yield from _size(facts, number_of_points(reader, text), noun)
    if pairs := map_facts(reader, text) if "Map" in reader else None:
        yield f"Domain: {_code(pairs.domain)}"
        yield f"Range: {_code(pairs.range)}"
        single = "Single-valued" if pairs.single_valued else "Not single-valued"
        yield f"{single}, {'injective' if pairs.injective else 'not injective'}"
        if pairs.distances:
            yield f"Distances: {_code(pairs.distances)}"
    for space, ranges in facts.ranges:
        if ranges:
            yield f"{_code(space) if len(facts.ranges) > 1 else 'Dimensions'}: {', '.join(map(_code, ranges))}"
    if facts.sample:
        yield f"Sample: {_code(facts.sample)}"


def _size(facts: SetFacts, count: Count | None, noun: str) -> Iterator[str]:
    filled = f"Not empty when {_code(facts.parameters)}" if facts.parameters else "Not empty"
    size = f"{filled}; {'bounded' if facts.bounded else 'unbounded'}"
    if count is None:
        yield f"{size}; the number of {noun}s is unknown" if facts.bounded and facts.sample else size
    elif count.number is not None and count.brief:
        yield f"{size}; {count.brief} {noun}{'s' * (count.number != 1)}"
    else:
        yield size
        for formula, when in count.cases[:_MOST_CASES]:
            yield f"{_code(formula)} {noun}s{f' if {_code(when)}' if when else ''}"
        if len(count.cases) > _MOST_CASES:
            yield f"{len(count.cases) - _MOST_CASES} more cases; `card` in a script gives all"
