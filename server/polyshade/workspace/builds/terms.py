"""The names that one file of a project adds to its vocabulary."""

from __future__ import annotations

import os
import re
from typing import Literal

from polyshade.glsl import lexing
from polyshade.source.records import NamedTuple
from polyshade.workspace.builds.declarations import declarations_in
from polyshade.workspace.builds.scripts import is_script
from polyshade.workspace.builds.signs import signs_of
from polyshade.workspace.files.languages import has_glsl_suffix, suffix_of

Kind = Literal["shader", "header", "code", "data"]
"""A `header` may be GLSL or C. Of `code` only the strings count; `data` may name macros anywhere."""

_SUFFIXES: dict[Kind, str] = {
    "header": ".h .inc .inl .slang .hook .fx .shader",
    "code": ".c .cc .cpp .cxx .c++ .hh .hpp .hxx .m .mm .cu .rs .go .zig .d .nim .odin .swift .java .kt .scala .cs "
    ".dart .hx .lua .py .rb .jl .pas .js .mjs .cjs .jsx .ts .mts .tsx .html .htm .vue .svelte .gd",
    "data": ".json .xml .yaml .yml .cfg .ini .properties .material .program .j3md .gradle .gn .bzl .cmd .ps1",
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}

_STRING = (
    r"//[^\n]*+|/\*(?s:.*?)\*/"
    r"""|(R"\w{0,16}\((?s:.*?)\)\w{0,16}"|r#"(?s:.*?)"#|\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''|`[^`]*+`"""
    r"""|"(?:[^"\\\n]|\\[\s\S])*+"|'(?:[^'\\\n]|\\.)*+')"""
)
_CAPITALS = r"_*[A-Z][A-Z0-9_]+"
_DEFINITION = r"(?:#[ \t]*define[ \t]+|(?<![\w-])[-/]D[ \t]?)([A-Za-z_]\w*)"
_NAMES_ALONE = rf"(?:[\s,;|]*+{_CAPITALS}\b(?:[ =]+[\d.]+|[ =]+%\w|[ =]+\$?\{{[^{{}}]*\}}|=)?)++[\s,;|]*+"
_KEY = rf"(?:[{{,]\s*+({_CAPITALS})\s*+:|[dD]efines\.(\w+))"
_HEADER_NAME = r"(?<![\w.-])[\w-]++(?:\.\w+)?\.(?:inc|h|inl|glsl[hi]?)\b"
_DIRECTIVE = r"#(?!version[ \t]*+\S)[a-z_]++"
"""A host that names `#version` alone looks for that line, or writes its own."""
_GLSL_TYPE = r"\b(?:[iu]?vec[234]|mat[234]|sampler2D)\s+\w"


class Terms(NamedTuple):
    is_host: bool = False
    words: frozenset[str] = frozenset()
    """All of a shader's code, or of a host's strings, and there also the names of headers. Directives keep `#`."""
    declared: frozenset[str] = frozenset()
    """Outside functions; with the macros."""
    macros: frozenset[str] = frozenset()
    """Those that it defines, or that a host names as if to define them."""
    is_whole: bool = False
    """A shader with a `main`, whose macros are its own."""


def kind_of(file: str) -> Kind | None:
    suffix = suffix_of(file)
    if is_script(os.path.basename(file)):
        return "data"
    return _KINDS.get(suffix) or ("shader" if has_glsl_suffix(file) else None)


def terms_in(file: str, text: str) -> Terms:
    kind = kind_of(file)
    if kind == "data":
        macros = frozenset([*re.findall(rf"\b{_CAPITALS}\b", text), *re.findall(_DEFINITION, text)])
        return Terms(True, macros.union(re.findall(_HEADER_NAME, text)), macros, macros)
    if kind == "shader" or (kind == "header" and "::" not in text and re.search(_GLSL_TYPE, text)):
        # A comment may describe a macro that users are to define.
        signs, capitals = signs_of(file, text), re.findall(rf"\b{_CAPITALS}\b", text)
        words = frozenset([*lexing.words(lexing.without_comments(text)), *capitals, *signs.own_directives])
        return Terms(False, words, _globals(text), signs.defined, signs.mains > 0)
    return _of_host(text, has_keys=suffix_of(file) not in (".c", ".h", ".cpp", ".hpp", ".cc"))


def _of_host(text: str, has_keys: bool) -> Terms:
    literals = filter(None, re.findall(_STRING, re.sub(r"#[ \t]*include[ \t]*(\\?\")[^\"\n]*\1", "", text)))
    strings = [re.sub(r"\\[nrt]", "\n", literal).strip("\"'`") for literal in literals]
    joined = "\n".join(strings)
    macros = set(re.findall(_DEFINITION, joined))
    is_names = re.compile(_NAMES_ALONE).fullmatch
    macros.update(name for string in strings if is_names(string) for name in re.findall(_CAPITALS, string))
    if has_keys and "efines" in text:
        macros.update(key or member for key, member in re.findall(_KEY, text))
    # A whole shader in a string declares nothing for others.
    pieces = [string for string in strings if (";" in string or "{" in string) and "void main" not in string]
    declared = _globals("\n".join(pieces).replace('"', " ")) if pieces else frozenset()
    return Terms(
        True,
        frozenset([*lexing.words(joined), *re.findall(f"{_HEADER_NAME}|{_DIRECTIVE}", joined), *macros]),
        declared | macros,
        frozenset(macros),
    )


def _globals(text: str) -> frozenset[str]:
    return frozenset(name for name, places in declarations_in(text).items() if not all(one.is_local for one in places))
