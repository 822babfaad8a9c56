"""Finds what a host replaces before it compiles, such as `@name` or `${name}`, and what may stand in for each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from polyshade.glsl.lexing import STRING, blank, code_of
from polyshade.source.records import NamedTuple
from polyshade.workspace.engines.matching import Subject, compiled

_FORMS = (
    r"@[A-Za-z_]\w*(?:@(?!\w))?",
    r"\$[A-Za-z_]\w*(?:\$(?![\w{]))?|\$\(\w+\)",
    r"[$#]\{(?:[^{}\n]|\{[^{}\n]{1,200}\}){1,200}\}",
    r"\{\{[ \t]*[A-Za-z_#/>][^{}\n,;]{0,200}\}\}",
    r"\{%[^\n]{1,200}?%\}|<%[^\n]{1,200}?%>",
    r"<[A-Za-z_][\w.!]*(?:\([^<>;\n]{0,200}\))?>",
    r"^\[\w+\](?=[ \t]*$)",
)
_CONTROL = r"\{\{\s*(?:[#/>]|else\b)|\{%|<%(?![=-])"
_STATEMENT_WORD = r"(?:if|for|while|switch|return|else|do)\b"


class Place(NamedTuple):
    start: int
    text: str
    reason: str
    name: str = ""


def places(subject: Subject, more_forms: Sequence[str], markers: Sequence[tuple[int, int]]) -> Iterator[Place]:
    """In order. A value becomes a name; what stands for a line, a qualifier or a directive becomes blanks."""
    code, done = subject.code, 0
    for start, end in markers:
        code = code[:start] + blank(code[start:end]) + code[end:]
    form = "|".join(f"(?:{one})" for one in (*more_forms, *_FORMS))
    statements = None
    for match in compiled(f"{STRING}|(?P<placeholder>{form})").finditer(code):
        if match.start() < done or not match["placeholder"]:
            continue
        statements = statements or code_of(code)
        if _is_glsl(statements, match):
            continue
        place = _place(code, statements, match, compiled(rf"(?:\w|\.(?![A-Za-z_])|{form})*"))
        done = place.start + len(place.text)
        yield place


def _is_glsl(statements: str, match: re.Match[str]) -> bool:
    """Some forms are the language's own in some places."""
    if match[0].startswith("{{"):
        return _is_initializer(statements, match)
    if match[0].startswith("["):
        return not _starts_statement(statements, match.start())
    if match[0].startswith("<") and match[0][1] != "%":
        before = statements[max(match.start() - 2000, 0) : match.start()]
        is_directive = statements[match.start()] != "<"
        return is_directive or not re.search(r"(?:[-+*/=,(;{}]|\breturn|\A)\s*\Z|[a-z]_\Z", before)
    return False


def _is_initializer(statements: str, match: re.Match[str]) -> bool:
    """`{{x}}` may also be the value of a nested array."""
    start = statements.rfind(";", max(match.start() - 2000, 0), match.start()) + 1
    before = statements[max(start, match.start() - 2000) : match.start()]
    return bool(re.search(r"\]\s*(?:\w+\s*)?=[^()]*\Z", before) and re.search(r"[={,]\s*\Z", before))


def _place(code: str, statements: str, match: re.Match[str], rest_of_word: re.Pattern[str]) -> Place:
    reason = f"the host replaces '{match[0]}'"
    line_start = code.rfind("\n", 0, match.start()) + 1
    line_end = code.find("\n", match.end()) % (len(code) + 1)
    # `light@index` and `${count}.0` are one token each.
    lead = re.search(r"(?:\d+\.)?\w*\Z", code[max(line_start, match.start() - 80) : match.start()])
    rest = rest_of_word.match(code, match.end())
    assert lead and rest
    start, end = match.start() - len(lead[0]), rest.end()
    before, after = code[line_start:start].strip(), code[end:line_end].strip()

    def blanked(first: int, last: int) -> Place:
        return Place(first, blank(code[first:last].rstrip()), reason)

    if re.match(r"#\s*(?:version|extension|include|line)\b|#$", before):
        return blanked(code.index("#", line_start), line_end)
    if re.match(_CONTROL, match[0]):
        return blanked(*match.span())
    if not before.startswith("#") and _starts_statement(statements, start):
        if not before and not lead[0] and _is_directive(after, statements[line_end : line_end + 200]):
            return blanked(start, line_end)
        if re.match(rf"{_STATEMENT_WORD}|[{{}}]|\w+\s+\w", after):
            return blanked(start, end)
    elif not before.startswith("#") and not lead[0]:
        if before.endswith("precision") and end - start >= len("lowp"):
            return Place(start, ("highp" if end - start > 4 else "lowp").ljust(end - start), reason)
        if re.match(r"\w+\s+\w", after):
            return blanked(start, end)
    name = _name_for(code[start:end])
    return Place(start, name.ljust(end - start), reason, name)


def _starts_statement(statements: str, start: int) -> bool:
    previous = statements[max(start - 4000, 0) : start].rstrip()
    line = previous[previous.rfind("\n") + 1 :].lstrip()
    return previous[-1:] in ";{}" or (line[0] in "@$" and line[-1] not in "=,(+-*/?:&|<>")


def _is_directive(after: str, following: str) -> bool:
    """Whether a placeholder that starts a line, and `after` it on that line, are no part of a statement."""
    if re.search(r"[;{]|^[=(.[+\-*/]|[,(=]$", re.sub(r"\$\{[^{}]*\}|\{\{[^{}]*\}\}", "", after)):
        return False
    return not re.match(r"\s*[=.;]", following) and not (after.endswith(")") and following.lstrip().startswith("{"))


def _name_for(written: str) -> str:
    """The same for each use of a placeholder, and none that the text is likely to declare."""
    name = re.sub(r"[\W_]+", "_", written, flags=re.ASCII)
    return "_" + name[1:] if name[0].isdigit() else name
