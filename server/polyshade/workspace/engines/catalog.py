"""The engines that there are: ours, and those of the settings."""

from __future__ import annotations

import os
from functools import lru_cache

from polyshade.source.cache import Cache
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.workspace.engines.model import SHIPPED, Engine, Read
from polyshade.workspace.files.sources import Source, Sources
from polyshade.workspace.settings import Settings


class Entry(NamedTuple):
    """Enough to tell whether an engine is worth a look. A plain shader must not wait for a dozen files to be parsed."""

    name: str
    suffixes: tuple[str, ...]
    hints: tuple[str, ...]
    manifests: tuple[str, ...]
    found: Engine | Source

    def engine(self) -> Engine:
        return self.found if isinstance(self.found, Engine) else _shipped_engine(self.found)


def entries(settings: Settings, read: Read) -> list[Entry]:
    """A project's own come first, and replace ours of the same name."""
    own = [_entry(_own(file, read)[0]) for file in settings.engine_files]
    replaced = {entry.name for entry in own}
    return [*own, *[entry for entry in shipped() if entry.name not in replaced]]


def suffixes(settings: Settings, read: Read) -> tuple[str, ...]:
    return tuple(suffix for entry in entries(settings, read) for suffix in entry.suffixes)


def problems(settings: Settings, read: Read) -> list[Diagnostic]:
    """What is wrong with the project's engine files, and with the names of engines in its settings."""
    stated = {
        "engine": settings.engine or (),
        "preset": settings.engine or (),
        "ignore-engines": settings.ignore_engines,
    }
    if not settings.file or not (settings.engine_files or any(stated.values())):
        return []
    from polyshade.workspace.settings.places import place_of
    from polyshade.workspace.settings.values import Wrong, one_of

    text = read(settings.file).text
    found = [problem for file in settings.engine_files for problem in _own(file, read)[1]]

    def refuse(key: str, complaint: str, word: str) -> None:
        start, end = place_of(text, key, word)
        if text[start:end] == word:
            span = Span(settings.file or "", start, end)
            found.append(Diagnostic("invalid-settings", "error", f"wrong value for '{key}': {complaint}", span))

    for file in settings.engine_files:
        if problem := read(file).problem:
            refuse("engine-files", f"cannot read '{os.path.basename(file)}': {problem}", os.path.basename(file))
    known = [entry.name for entry in entries(settings, read)]
    for key, names in stated.items():
        for name in names:
            try:
                one_of(name, known)
            except Wrong as wrong:
                refuse(key, wrong.complaint, name)
    return list({problem.span: problem for problem in found}.values())


@lru_cache(maxsize=1)
def shipped() -> tuple[Entry, ...]:
    files = Sources()
    return tuple(_glance(files.get(SHIPPED + name)) for name in sorted(os.listdir(SHIPPED)) if name.endswith(".toml"))


def _glance(source: Source) -> Entry:
    """In our own files, each of these lists is one line of strings in single quotes."""

    def strings(key: str) -> tuple[str, ...]:
        line = source.text.partition(f"\n{key} = [")[2].partition("\n")[0]
        return tuple(line.split("'")[1::2])

    name = os.path.basename(source.file).removesuffix(".toml")
    return Entry(name, strings("suffixes"), strings("hints"), strings("manifests"), source)


def _entry(engine: Engine) -> Entry:
    return Entry(engine.name, engine.suffixes, engine.hints, engine.manifests, engine)


@lru_cache(maxsize=64)
def _shipped_engine(source: Source) -> Engine:
    from polyshade.workspace.engines.reading import read_engine

    return read_engine(source, Sources().get, is_trusted=True).engine


_readings: Cache[Source, tuple[Engine, tuple[Diagnostic, ...], list[Source]]] = Cache(32)


def _own(file: str, read: Read) -> tuple[Engine, tuple[Diagnostic, ...]]:
    """It is parsed again only when it or one of its preludes has changed."""
    from polyshade.workspace.engines.reading import read_engine

    source = read(file)
    known = _readings.get(source)
    if known is None or any(read(prelude.file) is not prelude for prelude in known[2]):
        preludes: list[Source] = []

        def read_prelude(path: str) -> Source:
            preludes.append(read(path))
            return preludes[-1]

        known = _readings.put(source, (*read_engine(source, read_prelude), preludes))
    return known[0], known[1]
