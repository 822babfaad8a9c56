"""Reads the calls of a shader compiler out of build scripts. Nothing is run; what is not understood is skipped."""

from __future__ import annotations

import os
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from polyshade.workspace.builds.scripts.flags import Call

__all__ = ["Call", "compiler_calls", "is_script"]

_BY_NAME = {"cmakelists.txt": "cmake", "meson.build": "meson", "makefile": "make", "gnumakefile": "make"}
_BY_SUFFIX = {".cmake": "cmake", ".mk": "make", ".mak": "make"} | dict.fromkeys(
    (".sh", ".bash", ".bat", ".cmd"), "shell"
)


def _language_of(file: str) -> str | None:
    """Its module has `commands(file, text)`."""
    name = os.path.basename(file).lower()
    return _BY_NAME.get(name) or _BY_SUFFIX.get(os.path.splitext(name)[1])


def is_script(file: str) -> bool:
    return _language_of(file) is not None


@lru_cache(maxsize=256)
def compiler_calls(file: str, text: str) -> tuple[Call, ...]:
    """A call that has flags only under some condition is given twice: with them and without."""
    language, folded = _language_of(file), text.lower()
    if language is None or not ("glsl" in folded or "shader_compiler" in folded):
        return ()
    from polyshade.workspace.builds.scripts.flags import calls_in

    text = text.replace("\r\n", " \n").replace("\r", "\n")
    commands = import_module(f"{__name__}.{language}").commands(file, text)
    return tuple(dict.fromkeys(call for command in commands for call in calls_in(command, os.path.dirname(file))))
