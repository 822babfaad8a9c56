"""Finds and prepares the files that a shader includes, as its engine would."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence

from polyshade.glsl.lexing import blank_lead
from polyshade.workspace.engines.matching import Subject, compiled, filled
from polyshade.workspace.engines.model import Engine, Read
from polyshade.workspace.engines.rewriting import Prepared, prepare
from polyshade.workspace.engines.splitting import INCLUDE_LINE
from polyshade.workspace.files.includes import find_header
from polyshade.workspace.files.sources import Source

_MOST_FILES = 2000


def folders_above(file: str) -> Iterator[str]:
    """Nearest first."""
    folder, name = os.path.split(file)
    while name and os.path.isabs(folder):
        yield folder
        folder, name = os.path.split(folder)


def roots_of(file: str, engine: Engine) -> tuple[str, ...]:
    """The folders above a file that are the engine's include roots, nearest first."""
    return tuple(
        folder
        for regex in engine.include_roots
        for folder in folders_above(file)
        if compiled(f"(?:^|/)(?:{regex})$").search(folder.replace(os.sep, "/"))
    )


class Headers:
    """What `#include` means in one section."""

    def __init__(
        self,
        engine: Engine,
        read: Read,
        folders: Sequence[str] = (),
        cut: Mapping[str, Prepared] | None = None,
        blocks: Mapping[str, Prepared] | None = None,
    ) -> None:
        self._engine = engine
        self._read = read
        self._folders = folders
        self._cut = cut or {}
        self._blocks = blocks or {}

    def own(self, name: str, including_file: str) -> Prepared | None:
        """What the engine finds in a way of its own; ask before any folder is searched. It may be part of a file."""
        if name in self._blocks:
            return self._blocks[name]
        for rule in self._engine.includes:
            match = compiled(rule.name).fullmatch(name)
            for template in rule.paths if match else ():
                assert match
                for path in _candidates(filled(template, match.groupdict()), including_file):
                    if not (source := self._read(path)).problem:
                        return self.prepared(source)
        return None

    def prepared(self, source: Source) -> Prepared:
        """A header that was found in a folder, as this section sees it."""
        header = self._cut.get(source.file) or prepare(source.file, source.text, self._engine)
        # After the end, the line moves no offset.
        return header._replace(text=f"{header.text}\n#pragma once") if self._engine.includes_once else header

    def why_unseen(self, name: str) -> str | None:
        """If a header that is nowhere to be found is one that the engine supplies: the reason for that hole."""
        for rule in self._engine.includes:
            if rule.hole and (match := compiled(rule.name).fullmatch(name)):
                return filled(rule.hole, match.groupdict())
        return None

    def find(self, name: str, including_file: str) -> Prepared | None:
        if found := self.own(name, including_file):
            return found
        source = find_header(name, including_file, self._folders, self._read)
        return self.prepared(source) if source and not source.problem else None

    def reachable(self, start: Prepared) -> list[Prepared]:
        """It and all that it may include, whatever the conditionals say."""
        found, seen = [start], set()
        for including in found:
            if including.text.find("include", blank_lead(including.text)) >= 0 and len(found) < _MOST_FILES:
                for match in compiled(INCLUDE_LINE).finditer(Subject(including.text).code):
                    header = self.find(match[1] or match[2] or match[3], including.file)
                    if header and header not in seen:
                        seen.add(header)
                        found.append(header)
        return found


def _candidates(path: str, including_file: str) -> Iterator[str]:
    """A path that starts with `./` or `../` starts beside the including file, and any other in a folder above it."""
    for folder in folders_above(including_file):
        yield os.path.normpath(os.path.join(folder, path.lstrip("/")))
        if path.startswith(("./", "../")):
            return
