"""Finds GLSL and isl inside files of other languages."""

import re
from importlib import import_module
from typing import TYPE_CHECKING

from polyshade.source.records import NamedTuple
from polyshade.workspace.files.languages import host_language, is_host

if TYPE_CHECKING:
    from tree_sitter import Node

    from polyshade.workspace.embedded.region import Region

__all__ = ["code_tree", "has_clue", "is_host", "lacks_cells", "regions"]


class _Host(NamedTuple):
    module: str
    """Its `regions(file, text)` does the finding."""
    clue: str
    """A text without this pattern has no region, and is not parsed."""


_HOSTS = (
    _Host("python", r"#\s*version|islpy|loopy|read_from_str|\b(?:isl|glsl)\b"),
    _Host("c", r"#\s*version|read_from_str|tiramisu|\b(?:isl|glsl)\b"),
    _Host("javascript", r"#\s*version|\b(?:isl|glsl)\b"),
    _Host("html", r"x-shader/|#\s*version|\b(?:isl|glsl)\b"),
    _Host("notebook", r"#\s*version|islpy|loopy|read_from_str|tiramisu|isl\b|glsl\b"),
    _Host("jscop", r"[{]"),
)


def _host_of(file: str) -> _Host | None:
    language = host_language(file)
    return next((host for host in _HOSTS if host.module == language), None)


def code_tree(file: str, text: str) -> "Node | None":
    """Of the whole program, for the hosts whose module has a `code_tree`."""
    host = _host_of(file)
    parse = getattr(import_module(f"{__name__}.{host.module}"), "code_tree", None) if host else None
    return parse(file, text) if parse else None


def has_clue(file: str, text: str) -> bool:
    from polyshade.workspace.embedded.scanning import scan_of

    host = _host_of(file)
    return host is not None and scan_of(file, text).has(re.compile(host.clue, re.IGNORECASE))


def lacks_cells(file: str, text: str) -> bool:
    """Whether it is named like a notebook, and is plainly none."""
    return host_language(file) == "notebook" and '"cells"' not in text and '"worksheets"' not in text


def regions(file: str, text: str) -> list["Region"]:
    """In the order of the text."""
    host = _host_of(file)
    if host is None or not (has_clue(file, text) or lacks_cells(file, text)):
        return []
    found: list[Region] = import_module(f"{__name__}.{host.module}").regions(file, text)
    return sorted(found, key=lambda region: region.span)
