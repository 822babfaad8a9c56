"""`polyshade plot`: prints as SVG the first set or map that can be drawn, or the dependences of access info."""

import sys
from argparse import Namespace

from polyshade.cli.isl_inputs import IslText, isl_texts, nothing_found
from polyshade.ide.plot import plot
from polyshade.ide.records import Refused
from polyshade.isl.meaning.accesses import accesses_in
from polyshade.isl.meaning.loops import is_sound
from polyshade.isl.meaning.readers import reading, whole_objects
from polyshade.isl.script import running
from polyshade.isl.script.outcomes import Outcome
from polyshade.polyhedra import failure_reason
from polyshade.polyhedra.calculator.values import READERS
from polyshade.polyhedra.dataflow import flow_of
from polyshade.source.span import Span


def run(options: Namespace) -> int:
    first_failure = None
    for text in isl_texts(options):
        document = text.document
        if not document.options.holes and options.line is None:
            text.refuse_errors(text.whole)
        for found in document.objects():
            if options.line is not None and text.covers(found.span, options.line):
                text.refuse_errors(found.span)
        if document.kind == "access_info" and options.line is None and is_sound(document):
            sys.stdout.write(_dependences(text, dict(options.param or ())))
            return 0
        for found, readers in whole_objects(document):
            if not readers[0].endswith(("Set", "Map")) or not text.covers(found.span, options.line):
                continue
            answer = reading(found, readers)
            if answer.value is None:
                raise text.failure(found.span, failure_reason(answer))
            try:
                sys.stdout.write(plot(found.text, readers[0].removeprefix("Basic"), dict(options.param or ())))
                return 0
            except Refused as refused:
                first_failure = first_failure or text.failure(found.span, f"nothing to draw: {refused}")
        for outcome in running.run(document) if document.kind == "iscc" and options.line is not None else ():
            if text.covers(outcome.statement.span, options.line) and first_failure is None:
                sys.stdout.write(_result(text, outcome, dict(options.param or ())))
                return 0
    raise first_failure or nothing_found(options, "set or map")


def _dependences(text: IslText, parameters: dict[str, int]) -> str:
    answer = flow_of.ask(accesses_in(text.document))
    if answer.value is None:
        raise text.failure(text.whole, failure_reason(answer))
    return _drawn(text, text.whole, answer.value.possible, "UnionMap", parameters, answer.value.instances)


def _result(text: IslText, outcome: Outcome, parameters: dict[str, int]) -> str:
    if outcome.problem:
        raise text.failure(outcome.problem.span, outcome.problem.message)
    value, span = outcome.values.get(outcome.statement), outcome.statement.span
    if value is None or value.kind not in ("set", "map"):
        raise text.failure(span, "nothing to draw: this statement gives no set or map")
    return _drawn(text, span, value.text, READERS[value.kind], parameters)


def _drawn(
    text: IslText, span: Span, shape: str, reader: str, parameters: dict[str, int], over: str | None = None
) -> str:
    try:
        return plot(shape, reader, parameters, over)
    except Refused as refused:
        raise text.failure(span, f"nothing to draw: {refused}") from None
