"""Which files a walk takes, and in which language: by the suffix, the content, the engine and the settings."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from polyshade.workspace import embedded
from polyshade.workspace.engines import catalog
from polyshade.workspace.engines.model import Read
from polyshade.workspace.files import languages
from polyshade.workspace.files.languages import Language
from polyshade.workspace.settings import Settings

if TYPE_CHECKING:
    from polyshade.workspace.tree import Tree


def _stated_kind(file: str, settings: Settings) -> str | None:
    for suffix, kind in settings.suffixes:
        if file.lower().endswith(suffix):
            return kind
    return None


def may_be_a_shader(file: str, settings: Settings, read: Read) -> bool:
    """By a suffix of GLSL's own, of an engine or of the settings; else by its place and content."""
    if (kind := _stated_kind(file, settings)) is not None:
        return kind not in ("", "isl")
    has_suffix = languages.has_glsl_suffix(file) or file.lower().endswith(catalog.suffixes(settings, read))
    return has_suffix or _is_shader_by_place(file, read)


def _is_shader_by_place(file: str, read: Read) -> bool:
    return languages.may_be_a_shader_by_place(file) and languages.is_plainly_a_shader(read(file).text)


def may_be_ours(file: str, settings: Settings, read: Read) -> bool:
    """Whether a walk takes a file of this name, at least for a look at its content."""
    if (kind := _stated_kind(file, settings)) is not None:
        return bool(kind)
    return languages.has_isl_suffix(file) or languages.is_host(file) or may_be_a_shader(file, settings, read)


def is_ours(file: str, settings: Settings, read: Read) -> bool:
    if not may_be_ours(file, settings, read):
        return False
    if _stated_kind(file, settings):
        return True
    source = read(file)
    if languages.is_host(file):
        # A bundle that is too large, a video called `.ts` or an empty notebook is no concern of ours.
        is_stray = embedded.lacks_cells(file, source.text) and not embedded.has_clue(file, source.text)
        return not (source.problem or is_stray)
    has_own_suffix = languages.has_glsl_suffix(file) or languages.has_isl_suffix(file)
    if (has_own_suffix and languages.content_agrees(file, source.text)) or _is_shader_by_place(file, read):
        return True
    from polyshade.workspace.engines.recognition import recognise

    engine = recognise(source, settings, read).engine
    return file.lower().endswith(engine.suffixes)


def language_of(file: str, text: str, settings: Settings, read: Read) -> Language:
    """For a file that is to be checked, whatever its name."""
    if _stated_kind(file, settings) == "isl":
        return "isl"
    if may_be_a_shader(file, settings, read):
        return "glsl"
    return languages.language_of(file, text)


def walk(tree: Tree, folders: Iterable[str]) -> Iterator[str]:
    """What `check` takes below these folders, in a stable order. A link to a file that is taken anyway is left out."""
    taken: set[str] = set()
    links = []
    for folder in folders:
        for file in tree.walker.files(os.path.abspath(folder)):
            if file not in taken and is_ours(file, tree.settings(file), tree.sources.get):
                if os.path.islink(file):
                    links.append(file)
                else:
                    taken.add(file)
                    yield file
    real = set(map(os.path.realpath, taken)) if links else set()
    for link in links:
        if (target := os.path.realpath(link)) not in real:
            real.add(target)
            yield link


def is_walked(tree: Tree, top: str, file: str) -> bool:
    """Whether a walk of `top` takes this file."""
    return is_ours(file, tree.settings(file), tree.sources.get) and tree.walker.reaches(top, file)
