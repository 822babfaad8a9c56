"""`polyshade codegen`: prints the loops of a schedule as C."""

from argparse import Namespace
from itertools import chain

from polyshade.cli.isl_inputs import IslText, isl_texts, nothing_found
from polyshade.cli.terminal import printable
from polyshade.isl.meaning.c_code import code
from polyshade.isl.meaning.loops import is_sound
from polyshade.isl.meaning.schedules import why_not
from polyshade.isl.nodes import Operation
from polyshade.isl.script import running
from polyshade.isl.study.documents import program_of, schedules_among
from polyshade.isl.study.scripts import judged_code
from polyshade.polyhedra.program import Statement


def run(options: Namespace) -> int:
    texts = {text.document: text for text in isl_texts(options) if text.covers(text.whole, options.line)}
    schedules = (_of_schedule(texts[document], options) for document in schedules_among(list(texts)))
    scripts = (_of_script(text, options) for document, text in texts.items() if document.kind == "iscc")
    program = next((found for found in chain(schedules, scripts) if found is not None), None)
    if program is None:
        raise nothing_found(options, "schedule tree, schedule map, schedule constraints, 'codegen' statement or AST")
    for line in code(program).split("\n")[:-1]:
        print(printable(line))
    return 0


def _of_schedule(text: IslText, options: Namespace) -> Statement:
    text.refuse_errors(text.whole)
    if not is_sound(text.document):
        raise text.failure(text.whole, "the schedule is incomplete")
    answer, _ = program_of(text.document, is_annotated=options.annotate)
    if answer.value is None:
        raise text.failure(text.document.roots[0].span, why_not(answer))
    return answer.value


def _of_script(text: IslText, options: Namespace) -> Statement | None:
    text.refuse_errors(text.whole)
    outcomes = []
    for outcome in running.run(text.document):
        outcomes.append(outcome)
        statement = outcome.statement
        if isinstance(statement, Operation) and statement.op == "codegen" and text.covers(statement.span, options.line):
            if outcome.problem:
                raise text.failure(outcome.problem.span, outcome.problem.message)
            assert outcome.code is not None
            return judged_code(text.document, outcomes, outcome, outcome.code)[1] if options.annotate else outcome.code
    return None
