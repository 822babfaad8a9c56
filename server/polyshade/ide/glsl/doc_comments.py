"""The comment that documents a declaration."""

import re

from polyshade.glsl.lexing import comments, is_unclosed
from polyshade.ide.glsl.text import line_end, line_start, previous_line_end
from polyshade.ide.markdown import escaped

_MOST_LINES = 40
_DECORATION = re.compile(r"^\s*(?:/[/*]+[!<]*|\*+(?!/))|\*+/\s*$")


def doc_comment(text: str, start: int | None, name_end: int) -> str:
    """In Markdown: the comment right above the declaration that begins at `start`, else the one after its name."""
    above = _above(text, line_start(text, start)) if start is not None else []
    lines = [_DECORATION.sub("", line).strip() for line in above or _trailing(text, name_end)]
    # A line without a letter or digit is a ruler, and `polyshade:` starts an instruction to the linter.
    kept = [line if re.search(r"[^\W_]", line) else "" for line in lines if not line.startswith("polyshade:")]
    paragraphs = re.split(r"\n{2,}", "\n".join(kept).strip())
    return "\n\n".join(escaped(paragraph).replace("\n", "  \n") for paragraph in paragraphs)


def _trailing(text: str, start: int) -> list[str]:
    """The comment that ends the line, unless a brace comes first."""
    end = line_end(text, start)
    found = next(comments(text, start, end), None)
    if found is None or is_unclosed(found[0]) or text[found.end() : end].strip():
        return []
    return [] if re.search(r"[{}]", text[start : found.start()]) else [found[0]]


def _above(text: str, start: int) -> list[str]:
    lines: list[str] = []
    while start and len(lines) < _MOST_LINES:
        end = previous_line_end(text, start)
        start = line_start(text, end)
        line = text[start:end].strip().lstrip("\ufeff")
        if line.startswith("//"):
            lines.insert(0, line)
            continue
        opening = text.rfind("/*", 0, end) if line.endswith("*/") and not lines else -1
        if opening >= 0 and not text[line_start(text, opening) : opening].strip(" \t\ufeff"):
            return re.split(r"\r\n|[\r\n]", text[opening:end])[:_MOST_LINES]
        break
    return lines
