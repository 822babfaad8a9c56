"""The text that an engine puts before a shader: its prelude files, and what it declares from the shader's own lines."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence

from polyshade.glsl.dialect import Stage
from polyshade.workspace.engines.matching import Subject, compiled, filled
from polyshade.workspace.engines.model import Declaration, Engine

SHIPPED = os.path.join(os.path.dirname(os.path.abspath(__file__)), "data", "")
_GENERATED = "<declared by "
_OPTIONAL = (
    r"^(?:[^\n#/]*?(\w+)[ \t]*(?:\[\w*\])?[ \t]*(?:;|=.*|\(.*)|#define[ \t]+(\w+).*?)[ \t]*//[ \t]*optional[ \t]*$"
)


def is_prelude(file: str) -> bool:
    """Whether a text is ours and not the user's, so that nothing is reported in it."""
    return file.startswith((SHIPPED, _GENERATED))


def preludes(
    engine: Engine, stage: Stage | None, codes: Sequence[str], whole: Sequence[Subject], heading: Subject
) -> tuple[tuple[str, str], ...]:
    """`codes` are the section and its headers without comments; `whole` are the file and its companion as written."""
    found = [
        (prelude.file, _without_declared(prelude.text, codes))
        for prelude in engine.preludes
        if _serves(prelude.stages, stage)
        and (not prelude.when or _any_has(codes, prelude.when))
        and not (prelude.unless and _any_has(codes, prelude.unless))
    ]
    lines = [
        line
        for declaration in engine.declarations
        if _serves(declaration.stages, stage)
        for subject in (whole if declaration.scope == "file" else [heading])
        for line in _declared(declaration, subject)
    ]
    if lines:
        found.append((f"{_GENERATED}{engine.name}>", _without_declared("\n".join(dict.fromkeys(lines)) + "\n", codes)))
    return tuple(found)


def _serves(stages: tuple[Stage, ...], stage: Stage | None) -> bool:
    return not stages or stage is None or stage in stages


def _any_has(codes: Sequence[str], regex: str) -> bool:
    return any(map(compiled(regex).search, codes))


def _declared(declaration: Declaration, subject: Subject) -> Iterator[str]:
    parts = [subject]
    if declaration.within:
        parts = [Subject(match[0]) for match in compiled(declaration.within).finditer(subject.text)]
    for part in parts:
        for match in part.matches(declaration.pattern):
            yield filled(declaration.gives, match.groupdict())


def _without_declared(prelude: str, codes: Sequence[str]) -> str:
    """A line that ends in `// optional` gives way where the shader declares the same name."""
    if "optional" not in prelude:
        return prelude
    names = {match[1] or match[2] for match in compiled(_OPTIONAL).finditer(prelude)}
    declared = {name for code in codes for name in _declared_globally(code, names)}
    # Blanks keep the offsets of the other lines true.
    return compiled(_OPTIONAL).sub(
        lambda match: " " * len(match[0]) if (match[1] or match[2]) in declared else match[0], prelude
    )


def _declared_globally(code: str, names: set[str]) -> Iterator[str]:
    """Members of uniform blocks count, since they are global names."""
    if not any(name in code for name in names):
        return
    depth, block_depth, previous = 0, 0, ["", ""]
    for token in re.findall(r"^[ \t]*#[ \t]*define[ \t]+\w+|^[ \t]*#.*|\w+|\S", code, re.MULTILINE):
        if token.lstrip().startswith("#"):
            if "define" in token and token.split()[-1] in names:
                yield token.split()[-1]
            continue
        if token in "({":
            depth += 1
            block_depth += token == "{" and previous[0] == "uniform"
        elif token in ")}":
            depth = max(depth - 1, 0)
            block_depth = min(block_depth, depth)
        elif token in names and depth == block_depth and (previous[1].isidentifier() or previous[1] == ","):
            yield token
        previous = [previous[1], token]
