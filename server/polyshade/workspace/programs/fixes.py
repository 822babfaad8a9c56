"""The fix that declares a missing output."""

from __future__ import annotations

import re

from polyshade.glsl import lexing
from polyshade.glsl.link.program import called
from polyshade.source.diagnostic import Fix
from polyshade.source.span import Edit, Span
from polyshade.workspace.builds.reader import Reader
from polyshade.workspace.programs.shaders import Shader

_LINE_END = re.compile(r"\r\n?|\n")
_INDENT = re.compile(r"[ \t]*")
_REST_OF_DECLARATION = re.compile(r"[^;{}#]*;[ \t]*(?:\r\n?|\n)")
_BEFORE_MAIN = re.compile(r"void\s+\Z")


def adding_output(reader: Reader, writer: Shader, declaration: str) -> Fix | None:
    """After the last output that is there whenever `main` is, or else before `main`."""
    text = writer.region.text if writer.region else reader.source(writer.file).text
    main = writer.interface.main
    if main is None or main.file != writer.file:
        return None
    code = lexing.without_comments(text)
    newline = found[0] if (found := _LINE_END.search(text)) else "\n"
    outputs = [one.span for one in writer.interface.outputs if one.span.file == main.file and one.span < main]
    for span in sorted(outputs, reverse=True):
        rest = _REST_OF_DECLARATION.match(code, span.end)
        if rest and _holds_until(text, span.end, main.start):
            return _fix(writer, declaration, rest.end(), _indent_at(text, span.start) + declaration + newline)
    if void := _BEFORE_MAIN.search(code, max(main.start - 80, 0), main.start):
        return _fix(writer, declaration, void.start(), declaration + newline + _indent_at(text, void.start()))
    return None


def _indent_at(text: str, offset: int) -> str:
    indent = _INDENT.match(text, max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1)
    return indent[0] if indent else ""


def _holds_until(text: str, start: int, end: int) -> bool:
    """Whether the `#if` branch that `start` lies in goes on to `end`."""
    depth = 0
    for line in lexing.directives(text[start:end]):
        if line.word in ("else", "elif", "endif") and not depth:
            return False
        depth += line.word.startswith("if") - (line.word == "endif")
    return True


def _fix(writer: Shader, declaration: str, offset: int, text: str) -> Fix | None:
    edit = Edit(Span(writer.file, offset, offset), text)
    placed = writer.region.edit_to_host(edit) if writer.region else edit
    return placed and Fix(f"Add '{declaration}' to {called(writer.interface)}", (placed,))
