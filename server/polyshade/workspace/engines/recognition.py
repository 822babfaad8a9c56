"""Finds which engines a file is written for, and the evidence."""

from __future__ import annotations

import os
from functools import lru_cache

from polyshade.source.records import NamedTuple
from polyshade.source.substrings import held_in
from polyshade.workspace.engines import catalog
from polyshade.workspace.engines.including import folders_above
from polyshade.workspace.engines.matching import Subject, compiled
from polyshade.workspace.engines.model import NO_ENGINE, Engine, Read, Sign, combined
from polyshade.workspace.files.sources import Source
from polyshade.workspace.settings import Settings


class Recognition(NamedTuple):
    engine: Engine = NO_ENGINE
    """One engine together with its additions. Its `name` is empty if there is none."""
    names: tuple[str, ...] = ()
    evidence: str = "because nothing points to one"
    """Follows the engine's name: "because it has '//!HOOK' lines"."""


def recognise(source: Source, settings: Settings, read: Read) -> Recognition:
    """A header is read under the engine of the shader that includes it; ask here only if there is none."""
    if settings.engine == ():
        return Recognition(evidence="from the settings")
    entries = catalog.entries(settings, read)
    named = [entry for name in settings.engine or () for entry in entries if entry.name == name]
    found = [(entry.engine(), "from the settings") for entry in named]
    clues = _Clues(source, read, frozenset[str]().union(*[entry.hints for entry in entries]))
    shown = [
        (entry.engine(), sign)
        for entry in entries
        if entry not in named and entry.name not in settings.ignore_engines and clues.hint_at(entry)
        if (sign := next(filter(clues.show, entry.engine().signs), None))
    ]
    # What a file says of itself counts for more than a package among others that its project uses.
    for engine, sign in sorted(shown, key=lambda pair: (pair[1].is_loose, pair[1].manifest_holds is not None)):
        if engine.is_addition or all(other.is_addition for other, _ in found):
            loosened = engine._replace(target=None, version=None, is_loose=True) if sign.is_loose else engine
            found.append((loosened, f"because {sign.says}"))
    if not found:
        return Recognition()
    found.sort(key=lambda pair: pair[0].is_addition)
    engines = [engine for engine, _ in found]
    evidence = ", and ".join(dict.fromkeys(reason for _, reason in found))
    return Recognition(combined(engines), tuple(engine.name for engine in engines), evidence)


class _Clues:
    def __init__(self, source: Source, read: Read, hints: frozenset[str]) -> None:
        self._source = source
        self._path = source.file.replace(os.sep, "/")
        self._read = read
        self._subject: Subject | None = None
        self._own_hints = held_in(source.file, source.text, hints).union(filter(self._path.__contains__, hints))
        self._known_manifests: dict[str, list[Source]] = {}
        self._folders: list[str] = []
        for folder in _prefixes(os.path.dirname(source.file)):
            self._folders.append(folder)
            if os.access(f"{folder}.git", os.F_OK):
                break

    def hint_at(self, entry: catalog.Entry) -> bool:
        """Cheap enough to ask of every engine for every file."""
        if not entry.hints or not self._own_hints.isdisjoint(entry.hints):
            return True
        for name in entry.manifests:
            for manifest in self._manifests(name):
                found = held_in(manifest.file, manifest.text, frozenset(entry.hints))
                if any(hint in found or hint in os.path.basename(name) for hint in entry.hints):
                    return True
        return False

    def show(self, sign: Sign) -> bool:
        subject = self._subject = self._subject or Subject(self._source.text)
        if sign.path and not compiled(sign.path).search(self._path):
            return False
        if sign.pattern and not subject.has(sign.pattern):
            return False
        if sign.lacks and compiled(sign.lacks).search(subject.code):
            return False
        wanted = compiled(sign.manifest_holds or "")
        return not sign.manifest or any(wanted.search(one.text) for one in self._manifests(sign.manifest))

    def _manifests(self, name: str) -> list[Source]:
        """In the file's folder and those above it, up to the top of its repository."""
        if name not in self._known_manifests:
            sources = [self._read(folder + name) for folder in self._folders]
            self._known_manifests[name] = [source for source in sources if source.exists]
        return self._known_manifests[name]


@lru_cache(maxsize=256)
def _prefixes(folder: str) -> list[str]:
    """It and the folders above it, each with a separator at its end."""
    return [os.path.join(above, "") for above in folders_above(os.path.join(folder, "file"))]
