"""The directives of engines that we do not know, such as `#my_include "x"`, `#insert x` or `#pragma include "x"`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from polyshade.glsl import lexing
from polyshade.workspace.builds.signs import PLACEHOLDER_LINE, Signs
from polyshade.workspace.builds.slips import is_slip
from polyshade.workspace.engines.rewriting import Gap, Prepared, overwritten
from polyshade.workspace.files.includes import header_named

_INCLUDING_WORD = r"(?:\w+_)?(?:include|import|insert|require|using|use)(?:_\w+)?"
_STANDARD = ("define", "undef", "version", "extension", "pragma", "include", "ifdef", "ifndef", "elif", "else", "endif")
_NAME = r'\(?\s*["<\']?\s*([\w./$:-]+)\s*[">\']?\s*\)?;?'


def own_includes(text: str) -> Iterator[tuple[lexing.DirectiveLine, str]]:
    """Each with the name that it may stand for."""
    for line in lexing.directives(text):
        word, rest = line.word, line.rest
        if word == "pragma" and (first := re.match(r"(?:include|import)\b\s*", rest)):
            word, rest = "import", rest[first.end() :]
        if word == "include" and header_named(rest):
            continue
        if re.fullmatch(_INCLUDING_WORD, word) and (name := re.fullmatch(_NAME, rest)):
            yield line, name[1]


def _is_hosts(line: lexing.DirectiveLine, signs: Signs, is_usual: Callable[[str], bool]) -> bool:
    """Whether the host deals with a line that a compiler would refuse."""
    word, rest = line.word, line.rest.strip()
    if word == "version":
        is_name = re.fullmatch(r"_*[A-Z]\w*", rest) and rest not in signs.defined
        return bool(re.match(r"%\w|\{\w*\}", rest) or (is_name and is_usual(rest)))
    if word == "include":
        return bool(re.fullmatch(r"\w+(?:,\s*\w+)+", rest))
    is_misspelt = word in ("elseif", "elsif") or any(is_slip(word, meant) for meant in _STANDARD)
    return f"#{word}" in signs.own_directives and not is_misspelt and is_usual(f"#{word}")


def rewritten(
    prepared: Prepared, signs: Signs, exists: Callable[[str], bool], is_usual: Callable[[str], bool]
) -> tuple[Prepared, dict[str, str]]:
    """
    With `#include` for those that name a file of the project; and the names as written now, with what they mean.
    `is_usual` tells whether another file of the project has a word.
    """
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
        elif line.word != "include" and (line.word != "import" or "#version" not in text):
            edits.append((line.start, lexing.blank(old)))
            gaps.append(Gap(line.start, line.end, f"the host puts '{name}' here, which is not in the project"))
    done = {start for start, _ in edits}
    for line in lexing.directives(text):
        if line.start not in done and _is_hosts(line, signs, is_usual):
            edits.append((line.start, lexing.blank(text[line.start : line.end])))
            gaps.append(Gap(line.start, line.end, f"the host seems to deal with this '#{line.word}' line itself"))
    code = lexing.without_comments(text).replace("\r", "\n")
    for line_alone in re.finditer(PLACEHOLDER_LINE, code):
        if line_alone[1][-1] != "%" and re.match(r"\s*[;,})]", code[line_alone.end() : line_alone.end() + 200]):
            continue  # an operation or an initializer, on a line of its own
        edits.append((line_alone.start(1), lexing.blank(line_alone[1])))
        gaps.append(Gap(*line_alone.span(1), f"the host replaces '{line_alone[1]}'"))
    return prepared._replace(text=overwritten(text, sorted(edits)), gaps=(*prepared.gaps, *gaps)), names
