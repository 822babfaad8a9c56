"""The directives of engines that we do not know, such as `#my_include "x"`, `#insert x` or `#pragma include "x"`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from polyshade.glsl import lexing
from polyshade.workspace.builds.signs import INCLUDING_WORD, PLACEHOLDER_LINE
from polyshade.workspace.engines.rewriting import Gap, Prepared, overwritten

_NAME = r'\(?\s*["<\']?\s*([\w./$:-]+)\s*[">\']?\s*\)?;?'


def own_includes(text: str) -> Iterator[tuple[lexing.DirectiveLine, str]]:
    """Each with the name that it may stand for."""
    for line in lexing.directives(text):
        word, rest = line.word, line.rest
        if word == "pragma" and (first := re.match(r"(?:include|import)\b\s*", rest)):
            word, rest = "import", rest[first.end() :]
        if word != "include" and re.fullmatch(INCLUDING_WORD, word) and (name := re.fullmatch(_NAME, rest)):
            yield line, name[1]


def rewritten(prepared: Prepared, exists: Callable[[str], bool]) -> tuple[Prepared, dict[str, str]]:
    """With `#include` for those that name a file of the project; and the names as written now, with what they mean."""
    text, edits, gaps = prepared.text, [], []
    names: dict[str, str] = {}
    for line, name in own_includes(text):
        old = text[line.start : line.end]
        size = len(old.splitlines()[0])
        # The name stays in its place where there is room, so that the editor's link is on it.
        column = old.find(name) - 1
        written = name if column >= len("#include") and column + len(name) + 2 <= size else str(len(names))
        new = "#include".ljust(column if written == name else 0) + f'"{written}"'
        if len(new) <= size and exists(name):
            names[written] = name
            edits.append((line.start, new + lexing.blank(old[len(new) :])))
        elif line.word != "import" or "#version" not in text:
            edits.append((line.start, lexing.blank(old)))
            gaps.append(Gap(line.start, line.end, f"the host puts '{name}' here, which is not in the project"))
    for line_alone in re.finditer(PLACEHOLDER_LINE, lexing.without_comments(text)):
        edits.append((line_alone.start(1), lexing.blank(line_alone[1])))
        gaps.append(Gap(*line_alone.span(1), f"the host replaces '{line_alone[1]}'"))
    return prepared._replace(text=overwritten(text, sorted(edits)), gaps=(*prepared.gaps, *gaps)), names
