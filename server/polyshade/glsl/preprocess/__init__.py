"""The GLSL preprocessor. `preprocess` gives an `Expansion`: the expanded text and the way back to what was written."""

from polyshade.glsl.preprocess.driver import preprocess
from polyshade.glsl.preprocess.expansion import Expansion
from polyshade.glsl.preprocess.records import (
    Include,
    Included,
    IncludeError,
    IncludeTooLarge,
    Located,
    MacroDefinition,
    MacroUse,
    Pragma,
    Resolver,
)

__all__ = [
    "Expansion",
    "Include",
    "IncludeError",
    "IncludeTooLarge",
    "Included",
    "Located",
    "MacroDefinition",
    "MacroUse",
    "Pragma",
    "Resolver",
    "preprocess",
]
