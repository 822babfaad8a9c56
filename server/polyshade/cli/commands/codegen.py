"""`polyshade codegen`: prints the loops of a schedule as C."""

from argparse import Namespace

from polyshade.cli.isl_inputs import isl_texts, nothing_found
from polyshade.cli.terminal import printable
from polyshade.isl.meaning.c_code import code
from polyshade.isl.meaning.loops import is_sound
from polyshade.isl.meaning.schedules import why_not
from polyshade.isl.study.documents import program_of, schedules_among


def run(options: Namespace) -> int:
    texts = {text.document: text for text in isl_texts(options) if text.covers(text.whole, options.line)}
    for document in schedules_among(list(texts)):
        text = texts[document]
        text.refuse_errors(text.whole)
        if not is_sound(document):
            raise text.failure(text.whole, "the schedule is incomplete")
        answer, _ = program_of(document, is_annotated=options.annotate)
        if answer.value is None:
            raise text.failure(document.roots[0].span, why_not(answer))
        for line in code(answer.value).split("\n")[:-1]:
            print(printable(line))
        return 0
    raise nothing_found(options, "schedule tree, schedule map, schedule constraints, codegen input or AST")
