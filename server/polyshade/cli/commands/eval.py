"""`polyshade eval`: runs an iscc script, or finds the dependences of access info."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator

from polyshade.cli.failure import Failure
from polyshade.cli.findings import shown_path
from polyshade.cli.inputs import gather
from polyshade.cli.isl_inputs import IslText, texts_of
from polyshade.cli.terminal import printable
from polyshade.isl.analysis import analyse
from polyshade.isl.document import Document
from polyshade.isl.meaning import c_code
from polyshade.isl.meaning.accesses import accesses_in
from polyshade.isl.meaning.loops import is_sound, schedule_of
from polyshade.isl.script import running
from polyshade.isl.script.outcomes import Problem, Stopped, needed
from polyshade.polyhedra import Budget
from polyshade.polyhedra.dataflow import Flow, flow_of
from polyshade.source.span import Span
from polyshade.workspace.engine import Workspace

_PATIENCE = 30
"""Here somebody waits for the result, and nothing else does."""
_IN_PROGRAMS = ("iscc", "access_info", "schedule_constraints")


def run(options: Namespace) -> int:
    if os.path.isdir(options.file):
        raise Failure(f"'{options.file}' is a folder, and 'eval' takes a file")
    inputs = gather(options, [options.file])
    status = 0
    with Budget(float("inf"), _PATIENCE):
        for text in _texts(inputs.workspace, inputs.files[0]):
            for result in _results(text.document, inputs.workspace):
                if isinstance(result, str):
                    print("\n".join(map(printable, result.split("\n"))), flush=True)
                    continue
                status = 1
                print(printable(f"{_place(result, text, inputs.workspace)}: error: {result.message}"), file=sys.stderr)
                if result.cause == "assertion":
                    break
    return status


def _texts(workspace: Workspace, file: str) -> list[IslText]:
    """Whatever its name and first words, a file that is no program is taken as isl."""
    source = workspace.source(file)
    if source.problem:
        raise Failure(f"cannot read '{shown_path(file)}': {source.problem}")
    if workspace.language(file) != "host":
        return [IslText(analyse(file, source.text), source.lines, lambda span: span)]
    texts = [text for text in texts_of(workspace.analyse(file)) if text.document.kind in _IN_PROGRAMS]
    if not texts:
        raise Failure(f"'{shown_path(file)}' has no script, access info or schedule constraints")
    return texts


def _place(problem: Problem, text: IslText, workspace: Workspace) -> str:
    span = text.to_file(problem.span)
    line, column = workspace.lines(span.file).position(span.start)
    return f"{shown_path(span.file)}:{line + 1}:{column + 1}"


def _results(document: Document, workspace: Workspace) -> Iterator[str | Problem]:
    def find(name: str, script: str) -> tuple[str, str] | str:
        """From the current folder, as in iscc, or else beside the script."""
        sources = [
            workspace.source(os.path.abspath(os.path.join(base, name))) for base in ("", os.path.dirname(script))
        ]
        source = next((source for source in sources if source.exists), sources[0])
        return source.problem or (source.file, source.text)

    if document.options.holes:
        start, end = document.options.holes[0]
        yield Problem(Span(document.file, start, end), "this part is known only when the program runs", "syntax")
    elif document.kind in ("access_info", "schedule_constraints") and is_sound(document):
        try:
            yield from _solved(document)
        except Stopped as stopped:
            yield stopped.problem
    else:
        for outcome in running.run(document, find):
            if outcome.problem:
                yield outcome.problem
            elif outcome.code:
                yield c_code.code(outcome.code, with_braces=True).removesuffix("\n")
            elif outcome.printed:
                yield outcome.printed.text


def _solved(document: Document) -> Iterator[str]:
    span = document.roots[0].span
    if document.kind == "schedule_constraints":
        yield needed(schedule_of(document), span).text
        return
    flow = needed(flow_of.ask(accesses_in(document)), span)
    yield from (f'{key}: "{value}"' for key, value in zip(Flow._fields[:4], flow, strict=False))
