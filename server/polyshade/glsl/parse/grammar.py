"""The compiled GLSL grammar."""

from polyshade.syntax import _glsl
from polyshade.syntax.parsing import Grammar

GRAMMAR = Grammar(_glsl.language())
