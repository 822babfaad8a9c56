"""Finds GLSL and isl inside files of other languages."""

import re
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node

    from polyshade.workspace.embedded.region import Region


class _Host(NamedTuple):
    module: str
    """Its `regions(file, text)` does the finding."""
    suffixes: str
    clue: str
    """A text without this pattern has no region, and is not parsed."""


_HOSTS = (
    _Host("python", "py pyw", r"#\s*version|islpy|loopy|read_from_str|\b(?:isl|glsl)\b"),
    _Host("c", "c h cc cpp cxx c++ hh hpp hxx h++ inl ipp cu", r"#\s*version|read_from_str|tiramisu|\b(?:isl|glsl)\b"),
    _Host("javascript", "js mjs cjs jsx ts mts cts tsx", r"#\s*version|\b(?:isl|glsl)\b"),
    _Host("html", "html htm xhtml", r"x-shader/|#\s*version|\b(?:isl|glsl)\b"),
    _Host("notebook", "ipynb", r"#\s*version|islpy|loopy|read_from_str|tiramisu|isl\b|glsl\b"),
    _Host("jscop", "jscop jscop.transformed", r"[{]"),
)
_SUFFIXES = [(host, tuple(f".{suffix}" for suffix in host.suffixes.split())) for host in _HOSTS]


def _host_of(file: str) -> _Host | None:
    name = file.lower()
    return next((host for host, suffixes in _SUFFIXES if name.endswith(suffixes)), None)


def is_host(file: str) -> bool:
    """By the name alone. A `.h` file may also be a GLSL header; the caller decides that."""
    return _host_of(file) is not None


def code_tree(file: str, text: str) -> "Node | None":
    """Of the whole program, for the hosts whose module has a `code_tree`."""
    host = _host_of(file)
    parse = getattr(import_module(f"{__name__}.{host.module}"), "code_tree", None) if host else None
    return parse(file, text) if parse else None


def regions(file: str, text: str) -> list["Region"]:
    """In the order of the text."""
    from polyshade.workspace.embedded.scanning import scan_of

    host = _host_of(file)
    if host is None or not scan_of(file, text).has(re.compile(host.clue, re.IGNORECASE)):
        return []
    found: list[Region] = import_module(f"{__name__}.{host.module}").regions(file, text)
    return sorted(found, key=lambda region: region.span)
