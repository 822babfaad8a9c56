"""`polyshade codegen`: prints the loops of a schedule as C."""

from argparse import Namespace

from polyshade.cli.isl_inputs import isl_texts, nothing_found
from polyshade.cli.terminal import printable
from polyshade.isl.meaning.c_code import code
from polyshade.isl.meaning.loops import WITH_LOOPS, generate, is_sound
from polyshade.isl.meaning.schedules import why_not
from polyshade.source.span import Span


def run(options: Namespace) -> int:
    for text in isl_texts(options):
        document = text.document
        whole = Span(document.file, 0, len(document.text))
        if document.kind in WITH_LOOPS and text.covers(whole, options.line):
            text.refuse_errors(whole)
            if not is_sound(document):
                raise text.failure(whole, "the schedule is incomplete")
            answer = generate(document)
            if answer.value is None:
                raise text.failure(document.roots[0].span, why_not(answer))
            for line in code(answer.value).split("\n")[:-1]:
                print(printable(line))
            return 0
    raise nothing_found(options, "schedule tree, schedule constraints, codegen input or AST")
