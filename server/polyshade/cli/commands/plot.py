"""`polyshade plot`: prints the first set or map that can be drawn as SVG."""

import sys
from argparse import Namespace

from polyshade.cli.isl_inputs import isl_texts, nothing_found
from polyshade.ide.plot import plot
from polyshade.ide.records import Refused
from polyshade.isl.meaning.readers import reading, whole_objects
from polyshade.polyhedra import failure_reason
from polyshade.source.span import Span


def run(options: Namespace) -> int:
    first_failure = None
    for text in isl_texts(options):
        document = text.document
        whole = Span(document.file, 0, len(document.text))
        if not document.options.holes and options.line is None:
            text.refuse_errors(whole)
        for found in document.objects():
            if options.line is not None and text.covers(found.span, options.line):
                text.refuse_errors(found.span)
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
    raise first_failure or nothing_found(options, "set or map")
