"""The text that an engine puts before a shader: its prelude files, and what it declares from the shader's own lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from polyshade.glsl.dialect import Stage
from polyshade.source.records import NamedTuple
from polyshade.workspace.engines.matching import Subject, compiled, conditions_hold, filled
from polyshade.workspace.engines.model import SHIPPED, Declaration, Engine, Pattern

_GENERATED = "<declared by "
_OPTIONAL = (
    r"^(?:[^\n#/]*?(\w+)[ \t]*(?:\[\w*\])?[ \t]*(?:;|=.*|\(.*)|#define[ \t]+(\w+).*?)[ \t]*//[ \t]*optional[ \t]*$"
)


def is_prelude(file: str) -> bool:
    """Whether a text is ours and not the user's, so that nothing is reported in it."""
    return file.startswith((SHIPPED, _GENERATED))


class Texts(NamedTuple):
    """What an engine looks at to settle what it declares for one section. All is as written."""

    file: Sequence[Subject] = ()
    """The file and its companion."""
    section: Sequence[Subject] = ()
    """The section's marker."""
    headers: Sequence[Subject] = ()
    """The file and all that it includes."""


def preludes(engine: Engine, stage: Stage | None, texts: Texts, codes: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """`codes` are the section and its headers, prepared and without comments."""
    written = [subject.code for subject in texts.headers]
    found = [
        (prelude.file.file, prelude.file.text)
        for prelude in engine.preludes
        if _serves(prelude.stages, stage) and conditions_hold(prelude.when, prelude.unless, written)
    ]
    lines = [
        filled(declaration.gives, match.groupdict())
        for declaration in engine.declarations
        if declaration.gives and _serves(declaration.stages, stage)
        for match in _matches(declaration, texts)
    ]
    if lines:
        found.append((f"{_GENERATED}{engine.name}>", "\n".join(dict.fromkeys(lines)) + "\n"))
    return tuple((file, _without_declared(text, codes)) for file, text in found)


def open_names(engine: Engine, texts: Texts) -> frozenset[str]:
    """The names that the text has the engine declare, in a way that we cannot follow."""
    vague = [declaration for declaration in engine.declarations if not declaration.gives]
    return frozenset(match["name"] for declaration in vague for match in _matches(declaration, texts))


def _serves(stages: tuple[Stage, ...], stage: Stage | None) -> bool:
    return not stages or stage is None or stage in stages


def _matches(declaration: Declaration, texts: Texts) -> Iterator[re.Match[str]]:
    subjects: Sequence[Subject] = getattr(texts, declaration.scope)
    if declaration.within:
        subjects = [Subject(part[0]) for one in subjects for part in one.all_matches(Pattern(declaration.within, True))]
    for subject in subjects:
        yield from subject.all_matches(declaration.pattern)


def _without_declared(prelude: str, codes: Sequence[str]) -> str:
    """A line that ends in `// optional` gives way where the shader declares the same name."""
    if "optional" not in prelude:
        return prelude
    declared = {name for code in codes for name in _declared_globally(code, _optional_names(prelude))}
    if not declared:
        return prelude
    # Blanks keep the offsets of the other lines true.
    return compiled(_OPTIONAL).sub(
        lambda match: " " * len(match[0]) if (match[1] or match[2]) in declared else match[0], prelude
    )


@lru_cache(maxsize=32)
def _optional_names(prelude: str) -> frozenset[str]:
    return frozenset(match[1] or match[2] for match in compiled(_OPTIONAL).finditer(prelude))


def _declared_globally(code: str, names: frozenset[str]) -> Iterator[str]:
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
