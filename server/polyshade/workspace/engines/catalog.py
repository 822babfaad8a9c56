"""The engines that there are. A file is parsed only once its hints fit, since a plain shader must start quickly."""

from __future__ import annotations

import os
from functools import lru_cache
from typing import NamedTuple

from polyshade.workspace.engines.model import Engine, Read
from polyshade.workspace.engines.preludes import SHIPPED
from polyshade.workspace.files.sources import Source, Sources
from polyshade.workspace.settings import Settings


class Entry(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    hints: tuple[str, ...]
    manifests: tuple[str, ...]
    source: Source

    def engine(self) -> Engine:
        return _shipped_engine(self.source)


def entries(settings: Settings, read: Read) -> tuple[Entry, ...]:
    return shipped()


@lru_cache(maxsize=1)
def shipped() -> tuple[Entry, ...]:
    files = Sources()
    sources = [files.get(SHIPPED + name) for name in sorted(os.listdir(SHIPPED)) if name.endswith(".toml")]
    return tuple(map(_glance, sources))


def _glance(source: Source) -> Entry:
    """In our own files, each of these lists is one line of strings in single quotes."""

    def strings(key: str) -> tuple[str, ...]:
        line = source.text.partition(f"\n{key} = [")[2].partition("\n")[0]
        return tuple(line.split("'")[1::2])

    name = os.path.basename(source.file).removesuffix(".toml")
    return Entry(name, strings("suffixes"), strings("hints"), strings("manifests"), source)


@lru_cache(maxsize=64)
def _shipped_engine(source: Source) -> Engine:
    from polyshade.workspace.engines.reading import read_engine

    return read_engine(source, Sources().get).engine
