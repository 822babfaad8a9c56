"""Finds the files that look like shaders and that a walk does not take."""

import os
import re
from collections.abc import Container, Iterable

from polyshade.glsl.lexing import without_comments
from polyshade.workspace import embedded
from polyshade.workspace.files.languages import QUOTING, has_isl_suffix, suffix_of
from polyshade.workspace.tree import Tree

_SAMPLES = 4
_HEAD_BYTES = 16_384
_FIRST_LINE = (
    r"\s*(?:#[ \t]*(?:version|extension|if|define|include|pragma)|"
    r"precision|uniform|varying|attribute|layout|(?:in|out|void) )"
)
_SIGN = r"(?m)^[ \t]*#[ \t]*version[ \t]+\d{3}\b|\bgl_(?:Position|FragColor|FragCoord|GlobalInvocationID)\b"
_HEADERS = (".h", ".inl", ".inc")
"""A walk takes these for GLSL only where a shader includes them."""
_GLSL_FUNCTION = r"(?m)^(?:[iu]?vec[234]|mat[234]) \w+ ?\([^;{]*\)\s*\{|^uniform \w+ \w+;"
_C_SIGN = r'::|->|#[ \t]*include[ \t]*<|\b(?:class|namespace|typedef|template|inline|extern|char)\b|R"|\\n"'


def left_out(tree: Tree, folders: Iterable[str], taken: Container[str]) -> list[str]:
    """A few files of each suffix tell whether the others are worth opening. Headers may be among those taken."""
    by_suffix: dict[str, list[str]] = {}
    for folder in folders:
        for file in tree.walker.files(folder):
            suffix = suffix_of(file)
            is_other = file in taken or suffix in QUOTING or embedded.is_host(file) or has_isl_suffix(file)
            if suffix in _HEADERS or not is_other:
                by_suffix.setdefault(suffix, []).append(file)

    def looks_like_a_shader(file: str) -> bool:
        tree.sources.watch(file)
        return _looks_like_a_shader(file)

    return sorted(
        file
        for files in by_suffix.values()
        if any(map(looks_like_a_shader, files[:: max(len(files) // _SAMPLES, 1)]))
        for file in files
        if looks_like_a_shader(file) and suffix_of(file) not in dict(tree.settings(file).suffixes)
    )


def _looks_like_a_shader(file: str) -> bool:
    try:
        if os.path.islink(file) or not os.path.isfile(file):
            return False
        with open(file, encoding="utf-8-sig", errors="replace") as stream:
            head = stream.read(_HEAD_BYTES)
    except OSError:
        return False
    if suffix_of(file) in _HEADERS:
        code = without_comments(head)
        return bool(re.search(_GLSL_FUNCTION, code) and not re.search(_C_SIGN, code))
    return bool(re.search(_SIGN, head) and re.match(_FIRST_LINE, without_comments(head)))
