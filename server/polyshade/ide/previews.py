"""Texts derived from a file, for an editor to show beside it."""

import re

from polyshade.ide.records import Refused
from polyshade.isl.meaning import c_code
from polyshade.isl.meaning.loops import is_sound
from polyshade.isl.meaning.schedules import why_not
from polyshade.isl.study.documents import program_of, schedules_among
from polyshade.workspace.engine import Analysis

_BLANK_LINES = re.compile(r"\n(?:[ \t]*\n){2,}")


def _texts(analysis: Analysis) -> list[Analysis]:
    return [analysis, *(inner for _, inner in analysis.regions)]


def expanded_source(analysis: Analysis) -> str:
    """Each distinct result of preprocessing: stages, variants and embedded shaders may give several."""
    texts = dict.fromkeys(unit.expansion.text for one in _texts(analysis) for unit in one.units)
    if not texts:
        raise Refused("there is no GLSL here that could be preprocessed")
    parts = [_BLANK_LINES.sub("\n\n", "\n".join(re.split(r"[ \t]*(?:\r\n|\r|\n)", text))).strip("\n") for text in texts]
    if len(parts) > 1:
        parts = [f"// {number} of {len(parts)}\n{part}" for number, part in enumerate(parts, 1)]
    return "\n\n".join(parts) + "\n"


def generated_loops(analysis: Analysis) -> str:
    """The C code of each schedule in the file, with what is known of each loop. May wait for isl."""
    documents = schedules_among([one.document for one in _texts(analysis) if one.document])
    if not documents:
        raise Refused(
            "there is no schedule tree, schedule map, schedule constraints, code generation input or AST here"
        )
    parts = []
    for document in documents:
        if not is_sound(document):
            raise Refused("mend the errors first")
        answer, _ = program_of(document)
        if answer.value is None:
            raise Refused(f"isl generates no code: {why_not(answer)}")
        parts.append(c_code.code(answer.value))
    return "\n".join(parts)
