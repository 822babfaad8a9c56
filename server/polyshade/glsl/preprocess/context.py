"""What stays the same through one run of the preprocessor, and the macros that it starts with."""

from functools import lru_cache

from polyshade.glsl import extensions
from polyshade.glsl.dialect import Stage, Target, Version
from polyshade.glsl.preprocess.macros import GONE, from_setting
from polyshade.glsl.preprocess.tokens import FROM_SETTINGS, PINNED, PREDEFINED, Macro
from polyshade.source.records import NamedTuple

LONGEST_TOKEN = 1024


class Context(NamedTuple):
    version: Version | None
    target: Target
    partial: bool

    @property
    def es(self) -> bool:
        return self.version is not None and self.version.profile == "es"

    @property
    def webgl(self) -> bool:
        return self.target in ("webgl1", "webgl2")

    @property
    def incomplete(self) -> bool:
        """Text that we do not see may come first and define macros."""
        return self.partial or self.version is None

    @property
    def longest_token(self) -> int:
        return 256 if self.target == "webgl1" else LONGEST_TOKEN

    def before(self, desktop: int, es: int) -> bool:
        """Whether the version is known to be older than the one given for its family."""
        return self.version is not None and self.version.number < (es if self.es else desktop)


@lru_cache(maxsize=64)
def initial_macros(
    context: Context,
    stage: Stage | None,
    defines: tuple[tuple[str, str], ...],
    pinned: tuple[tuple[str, str | None], ...],
) -> dict[str, Macro]:
    version = context.version
    number = version.number if version else 460
    values = dict.fromkeys(extensions.macros(version, context.target, stage), "1")
    values |= {"__LINE__": "1", "__FILE__": "0", "__VERSION__": str(number)}
    if context.es:
        values["GL_ES"] = "1"
    if context.es or number >= 130:
        values["GL_FRAGMENT_PRECISION_HIGH"] = "1"
    if not context.es and number >= 150:
        values["GL_core_profile"] = "1"
        if version and version.profile == "compatibility":
            values["GL_compatibility_profile"] = "1"
    if context.target == "vulkan":
        values["VULKAN"] = "100"
    if context.target == "opengl-spirv":
        values["GL_SPIRV"] = "100"
    macros = {name: Macro(name, PREDEFINED, None, [(value, True, 0, None)]) for name, value in values.items()}
    for name, value in defines:
        if macro := from_setting(name, value, FROM_SETTINGS):
            macros[macro.name] = macro
    for name, body in pinned:
        if macro := from_setting(name, body or "", PINNED):
            macros.pop(macro.name, None)
            macros[GONE + macro.name if body is None else macro.name] = macro
    return macros
