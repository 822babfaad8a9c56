"""Shows what the front ends make of a file."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial

from polyshade.cli.failure import Failure
from polyshade.cli.findings import shown_path
from polyshade.cli.inputs import gather_one
from polyshade.cli.terminal import printable
from polyshade.glsl import printing
from polyshade.glsl.preprocess.tokens import tokenize
from polyshade.glsl.proofs.indexes.bounds import settle_clamps
from polyshade.glsl.unit import Unit
from polyshade.isl import dump as isl_dump
from polyshade.source.lines import LineIndex
from polyshade.workspace.engine import Analysis


def run(options: Namespace) -> int:
    _, analysis = gather_one(options)
    if analysis.language == "isl" and options.expanded:
        raise Failure("isl has no preprocessor, so --expanded is only for GLSL")
    if analysis.language == "host" and not analysis.regions:
        raise Failure(f"there is no GLSL or isl in '{shown_path(analysis.file)}'")
    for part in _parts(analysis, options):
        for line in part.removesuffix("\n").split("\n"):
            print(printable(line))
    return 0


def _parts(analysis: Analysis, options: Namespace) -> Iterator[str]:
    for region, inner in analysis.regions:
        yield f"// {inner.language} at line {analysis.source.lines.line_of(region.span.start) + 1}"
        yield from _parts(inner, options)
    if document := analysis.document:
        yield document.text if options.expanded else (isl_dump.tokens if options.tokens else isl_dump.nodes)(document)
    for unit in analysis.units:
        if len(analysis.units) > 1 or unit.file != analysis.file:
            defines = [f"-D{name}={value}" for name, value in unit.config.defines]
            yield " ".join(["//", shown_path(unit.file), unit.config.stage or "", *defines]).rstrip()
        yield from _expanded(unit) if options.expanded else _tokens(unit) if options.tokens else _nodes(unit)


class _Places:
    """Names the place where the user wrote a part of the expanded text."""

    def __init__(self, unit: Unit) -> None:
        self._unit = unit
        self._lines = {file: LineIndex(text) for file, text in unit.expansion.sources.items()}

    def of(self, start: int, end: int, base: int = 0) -> str:
        span = self._unit.expansion.locate(base + start, base + end).span
        lines = self._lines[span.file]
        line = lines.line_of(span.start)
        file = "" if span.file == self._unit.file else shown_path(span.file) + ":"
        return f"{file}{line + 1}:{span.start - lines.starts[line] + 1}"


def _expanded(unit: Unit) -> Iterator[str]:
    """Without the blank lines that comments and directives leave."""
    return (line.rstrip().expandtabs(4) for line in unit.expansion.text.splitlines() if line.strip())


def _tokens(unit: Unit) -> Iterator[str]:
    places, text = _Places(unit), unit.expansion.text
    for word, _, start, _ in tokenize(text, 0, len(text)):
        is_number = word.removeprefix(".")[:1].isdigit()
        kind = "word" if word.isidentifier() else "number" if is_number else "string" if word[0] == '"' else "symbol"
        yield f"{places.of(start, start + len(word)):<8} {kind:<8} {word}"


def _nodes(unit: Unit) -> Iterator[str]:
    places = _Places(unit)
    for offset, item in unit.items:
        settle_clamps(unit, item)
        for node in item.nodes:
            yield printing.dump(node, partial(places.of, base=offset))
