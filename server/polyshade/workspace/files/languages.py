"""Which language a file is in, by its name and its content."""

import os
import re
from functools import lru_cache
from typing import Literal

from polyshade.glsl.lexing import without_comments

Language = Literal["glsl", "isl", "host"]
"""A `host` is a file of another language that may hold GLSL or isl."""


def _suffixes(text: str) -> frozenset[str]:
    return frozenset(text.split())


_GLSL = _suffixes(
    ".glsl .vert .frag .geom .tesc .tese .comp .mesh .task .rgen .rint .rahit .rchit .rmiss .rcall .vs "
    ".fs .gs .cs .csh .tcs .tes .vsh .fsh .gsh .glslv .glslf .glslh .glsli .vertexshader .fragmentshader .vp .fp "
    ".glslg .glslc .glsles .essl .glslinc .vshader .fshader .gshader .vertex .fragment .vrx .frg .geo .ps .psh .sdr"
)
_ISL = _suffixes(".isl .iscc .polylib .omega .pwqp .pip .st .sc .in .flow .ai")
# F#, C#, Apps Script, Smalltalk, SuperCollider, autoconf, the C shell, 3D models and others use these too.
_SHARED = _suffixes(
    ".fs .cs .csh .gs .vp .fp .mesh .task .vertex .fragment .vrx .frg .geo .ps .psh .sdr .st .sc .in .flow .ai .pip"
)
_HOSTS = {
    "python": (".py", ".pyw"),
    "c": (".c", ".h", ".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".cu"),
    "javascript": (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx"),
    "html": (".html", ".htm", ".xhtml"),
    "notebook": (".ipynb",),
    "jscop": (".jscop", ".jscop.transformed"),
}

QUOTING = _suffixes(".md .rst .adoc .tex .json .xml .yaml .yml .patch .diff .log")
"""These quote shaders, and are none."""
_NO_SOURCES = _suffixes(".spv .png .jpg .jpeg .dds .ktx .bin .bak .orig .rej .out .expected .tmp")
_FOLDER = r"(?:^|[/\\])(?:shaders?|glsl)(?:[/\\][^/\\]+){0,3}$"
_HEAD = r"(?:[\s\ufeff]++|#(?!version)[^\n]*+)*+#version[ \t]+\d{3}\b"

_GLSL_SIGNS = (
    r"^[ \t]*#[ \t]*(?:version[ \t]+\d{3}\b|extension[ \t]+GL_|pragma[ \t]+shader_stage)"
    r"|\bgl_(?:Position|Frag|Vertex|Global|Local|Point)|^[ \t]*precision[ \t]+(?:low|medium|high)p\b"
    r"|^[ \t]*(?:layout[ \t]*\(\s*(?:location|binding|set|std\d+|local_size|push_c)"
    r"|(?:uniform|varying|attribute|in|out|const)[ \t]+(?:\w+p[ \t]+)?(?:[biud]?vec[234]|mat[234]|sampler\w+)[ \t]+\w"
    r"|uniform[ \t]+(?:\w+p[ \t]+)?(?:float|int|bool)[ \t]+\w+[ \t]*[;=,[]"
    r"|(?:vec[234]|mat[234])[ \t]+\w+[ \t]*[(=;]|void[ \t]+main(?:Image\b|[ \t]*\([ \t]*(?:void)?[ \t]*\)))"
)
_OTHER_SIGNS = (
    r"^[ \t]*(?:using[ \t]+[\w.]+[ \t]*;|namespace[ \t]+[\w.]+|open[ \t]+[A-Z][\w.]*[ \t]*$|module[ \t]+[A-Z]"
    r"|(?:public|internal)[ \t]+(?:static|class|sealed|partial)\b|let[ \t]+\w|function[ \t]+\w+[ \t]*\()"
)
# Inno Setup's translations.
_SETUP_SIGNS = r"(?mi)^\[(?:LangOptions|Messages|CustomMessages)\][ \t\r]*$"
_MAKEFILE = r"\s*\w+[ \t]*[:+?]?=[^;{]*\Z"
# Projects give their HLSL, Metal, WGSL and ARB assembly the suffixes of GLSL's stages.
_FOREIGN_SIGNS = (
    r"(?m)^[ \t]*#[ \t]*include[ \t]*<metal_|\bfn[ \t]+\w+[ \t]*\(|\A[ \t]*(?:#!|!!ARB|<\?xml)"
    # LinuxCNC's components.
    r"|^[ \t]*component[ \t]+\w+[ \t]*(?:;|r?\"|$)|^[ \t]*pin[ \t]+(?:in|out|io)[ \t]"
    r"|^[ \t]*(?:cbuffer\b|\[(?:numthreads|shader|\[vk::)|\$(?:input|output)\b)"
    r"|:[ \t]*(?:SV_[A-Za-z]+|register[ \t]*\(|(?:POSITION|TEXCOORD|COLOR)\d?[ \t]*[;,)])"
)


@lru_cache(maxsize=256)
def suffix_of(file: str) -> str:
    return os.path.splitext(file)[1].lower()


def has_glsl_suffix(file: str) -> bool:
    return suffix_of(file) in _GLSL


def may_be_a_shader_by_place(file: str) -> bool:
    """Engines make up suffixes, but keep such files in a folder that says what they are."""
    folder, suffix = os.path.dirname(file).lower(), suffix_of(file)
    is_other = suffix in QUOTING or suffix in _NO_SOURCES or suffix in _ISL or is_host(file)
    return ("shader" in folder or "glsl" in folder) and not is_other and re.search(_FOLDER, folder) is not None


def is_plainly_a_shader(text: str) -> bool:
    """Whatever its name. Text before `#version` would be another language's, but for an engine's directives."""
    code = without_comments(text).replace("\r", "\n") if "#version" in text else ""
    return bool(re.match(_HEAD, code) and re.search(r"\bvoid\s+main\s*\(", code))


def has_isl_suffix(file: str) -> bool:
    return suffix_of(file) in _ISL


def host_language(file: str) -> str | None:
    """By the name alone. A `.h` file may also be a GLSL header; the caller decides that."""
    name = file.lower()
    return next((language for language, suffixes in _HOSTS.items() if name.endswith(suffixes)), None)


def is_host(file: str) -> bool:
    return host_language(file) is not None


def content_agrees(file: str, text: str) -> bool:
    """Whether a file is in the language that its suffix has here, and not in another that shares the suffix."""
    suffix = suffix_of(file)
    if suffix not in _GLSL:
        return _looks_like_isl(text) if suffix in _SHARED else not re.search(_SETUP_SIGNS, text)
    if suffix == ".glsl" or text.startswith("#version "):
        return True
    code = without_comments(text).replace("\r", "\n")
    if suffix in _SHARED and (not _looks_like_glsl(code) or re.search(_OTHER_SIGNS, code, re.MULTILINE)):
        return False
    if re.match(_MAKEFILE, code):
        return False
    return "#version" in code or not re.search(_FOREIGN_SIGNS, code)


def language_of(file: str, text: str) -> Language:
    """For a file that is to be checked, whatever its name."""
    suffix = suffix_of(file)
    if suffix in _GLSL:
        return "glsl"
    if suffix in _ISL and suffix not in _SHARED:
        return "isl"
    if is_host(file):
        return "host"
    if _looks_like_isl(text):
        return "isl"
    if _looks_like_glsl(text):
        return "glsl"
    # A slip at the very start hides what isl text is; GLSL never starts with a bracket.
    return "isl" if suffix in _ISL or text.lstrip()[:1] in ("{", "[") else "glsl"


def _looks_like_glsl(text: str) -> bool:
    return text.startswith("#version ") or re.search(_GLSL_SIGNS, text.replace("\r", "\n"), re.MULTILINE) is not None


def _looks_like_isl(text: str) -> bool:
    from polyshade.isl.sniff import looks_like_isl

    return looks_like_isl(text)
