"""What a command line of glslang or glslc says about the shaders that it compiles."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from itertools import takewhile

from polyshade.glsl.dialect import Stage, Target
from polyshade.source.records import NamedTuple
from polyshade.workspace.builds.scripts.words import UNKNOWN, Command
from polyshade.workspace.files.languages import has_glsl_suffix
from polyshade.workspace.files.stage_names import stage_called
from polyshade.workspace.settings import Defines

_COMPILER = re.compile(
    r"(?:^|[/\\:])(?:glslc|glslang(?:validator|-standalone)?)(?:\.exe)?>?$"
    rf"|{UNKNOWN}\w*(?:glslc|glslang|glsl_?(?:compiler|validator)|shader_compiler)(?!\w*(?:flag|arg|opt|dir))\w*{UNKNOWN}$",
    re.IGNORECASE,
)
_WITH_VALUE = {
    "-D": "-D", "--D": "-D", "--define-macro": "-D", "-I": "-I", "-S": "-S", "--target-env": "--target-env",
    "--client": "--target-env", "-o": "", "-MF": "", "-MT": "", "--depfile": "", "--vn": "", "-e": "", "-x": "-x",
}  # fmt: skip
# With these the compiler accepts what the target's rules refuse.
_RELAXING = frozenset({"-R", "--aml", "--auto-map-locations", "-fauto-map-locations"})
_FOLDERS_UP = 4


class Call(NamedTuple):
    defines: Defines
    include_folders: tuple[str, ...]
    """Absolute. Where a path starts with an unknown folder, the script's own and those above it stand in."""
    files: tuple[str, ...]
    """The ends of their paths. Empty if the script does not tell which shaders it compiles."""
    target: Target | None
    """Only for named files: a project that compiles some shaders for Vulkan may hold others too."""
    stage: Stage | None
    offset: int


def is_compiler(word: str) -> bool:
    return _COMPILER.search(word) is not None


def calls_in(command: Command, folder: str) -> Iterator[Call]:
    if len(command.words) > 1 and is_compiler(command.words[0].text):
        compiler, *rest = command.words
        for words in ([word.text for word in rest], [word.text for word in rest if word.is_sure]):
            if call := _call(compiler.text, words, folder, command.offset):
                yield call


def _options(words: list[str]) -> Iterator[tuple[str, str]]:
    """Each option with its value; an operand has no option."""
    pending = iter(words)
    for word in pending:
        option, equals, value = word.partition("=")
        if word in _WITH_VALUE:
            yield _WITH_VALUE[word] or word, next(pending, "")
        elif word.startswith(("-D", "-I")):
            yield word[:2], word[2:]
        elif word.startswith("-"):
            yield (option, value) if equals else (word, "")
        else:
            yield "", word


def _call(compiler: str, words: list[str], folder: str, offset: int) -> Call | None:
    defines: dict[str, str] = {}
    folders: list[str] = []
    files: list[str] = []
    target: Target | None = "vulkan" if "glslc" in compiler.lower() else None
    stage = None
    for option, value in _options(words):
        if option == "-D" and (macro := re.fullmatch(rf"([A-Za-z_]\w*)(?:=([^{UNKNOWN}\n]*))?", value, re.ASCII)):
            defines[macro[1]] = "1" if macro[2] is None else macro[2]
        elif option == "-I":
            folders += _folders(value.replace("\\", "/"), folder)
        elif option in ("-S", "-fshader-stage"):
            stage = stage_called(value)
        elif re.fullmatch(r"-V\d*", option) or (option == "--target-env" and value.startswith("vulkan")):
            target = "vulkan"
        elif re.fullmatch(r"-G\d*", option) or (option == "--target-env" and value.startswith("opengl")):
            target = "opengl-spirv"
        elif option in ("--version", "--help") or (option, value) == ("-x", "hlsl"):
            return None
        elif not option and has_glsl_suffix(value):
            files.append(_known_end(value))
    if any(mark in file for file in files for mark in (UNKNOWN, "*", "?", "%")):
        files = []
    is_sure = files and _RELAXING.isdisjoint(words)
    return Call(tuple(defines.items()), tuple(folders), tuple(files), target if is_sure else None, stage, offset)


def _known_end(path: str) -> str:
    """The file's name, with the folders before it as far as they are spelt out."""
    *folders, name = re.split(r"[/\\]+", path)
    known = takewhile(lambda folder: re.fullmatch(r"\w[\w.-]*", folder), reversed(folders))
    return "/".join([*reversed(list(known)), name])


def _folders(path: str, folder: str) -> list[str]:
    start = re.match(rf"{UNKNOWN}[^{UNKNOWN}]*{UNKNOWN}(?:/|$)", path)
    rest = path[start.end() :] if start else path
    if UNKNOWN in rest:
        return []
    bases = [os.path.join(folder, *[".."] * up) for up in range(_FOLDERS_UP if start and rest else 1)]
    return list(dict.fromkeys(os.path.normpath(os.path.join(base, rest)) for base in bases))
