"""Finds `#ifdef SHADWOS` in a project that knows only `SHADOWS`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from polyshade.glsl import lexing
from polyshade.source.diagnostic import Diagnostic, Fix
from polyshade.source.span import Edit, Span
from polyshade.workspace.builds.branches.outline import outline_of
from polyshade.workspace.builds.build import Build
from polyshade.workspace.builds.signs import signs_of
from polyshade.workspace.builds.slips import is_slip
from polyshade.workspace.builds.vocabulary import Vocabulary


def misspelt_macros(file: str, builds: Sequence[Build], vocabulary: Vocabulary) -> Iterator[Diagnostic]:
    """`builds` are the first ones of the file or of its includers."""
    texts = dict.fromkeys(text for build in builds for text in build.includes.texts_of(file))
    for text in texts:
        names = {name for name in signs_of(file, text).tested if not any(_knows(build, name) for build in builds)}
        # With comments: an option that is switched off or described is no slip.
        counts = Counter(lexing.words(text)) if names else Counter()
        names = {name for name in names if counts[name] == 1 and not name.startswith(("GL_", "__"))}
        known = _known_macros(builds) | vocabulary.near_macros() if names else set()
        for name in sorted(names):
            meant = min((one for one in known if _is_near(name, one)), default=None)
            if meant and not vocabulary.mentions(name) and not _is_in_a_header(name, file, builds):
                yield from _warnings(file, text, name, meant)


def _knows(build: Build, name: str) -> bool:
    is_set = name in build.includes.defined or name in build.includes.set_by_hosts or name in build.fixed_macros
    return is_set or build.section.is_open_macro(name) or name in dict(build.config.defines)


def _known_macros(builds: Sequence[Build]) -> set[str]:
    known: set[str] = set()
    for build in builds:
        known.update(
            build.includes.defined, build.includes.set_by_hosts, build.fixed_macros, dict(build.config.defines)
        )
    return known


def _is_near(name: str, meant: str) -> bool:
    return is_slip(name, meant) or (len(name) > 4 and meant in (f"{name}S", name.removesuffix("S")) and meant != name)


def _is_in_a_header(name: str, file: str, builds: Sequence[Build]) -> bool:
    texts = {one.text for build in builds for one in build.includes.texts if one.file != file}
    return any(name in text and name in lexing.words(text) for text in texts)


def _warnings(file: str, text: str, name: str, meant: str) -> Iterator[Diagnostic]:
    for line in outline_of(text).lines:
        for start in lexing.find_word(text, name, line.start, line.end):
            span = Span(file, start, start + len(name))
            message = f"nothing in the project defines '{name}'; did you mean '{meant}'?"
            fix = Fix(f"Change to '{meant}'", (Edit(span, meant),))
            yield Diagnostic("misspelt-macro", "warning", message, span, fixes=(fix,))
