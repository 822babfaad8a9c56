"""A language server and linter for GLSL and isl."""

__version__ = "0.1.0"
