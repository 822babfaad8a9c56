"""The GLSL formatter. It works on the text as written, and changes only white space."""

from polyshade.glsl.format.edits import BraceStyle, format_edits

__all__ = ["BraceStyle", "format_edits"]
