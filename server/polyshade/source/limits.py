"""The sizes past which input is refused."""

from polyshade.source.diagnostic import Diagnostic
from polyshade.source.span import Span

FILE_BYTES = 8 * 1024 * 1024
NESTING = 256
INCLUDE_DEPTH = 64
MOST_BROKEN_ITEMS = 100
"""After so many functions and global declarations with syntax errors, the rest is not read."""
MACRO_TOKENS = 2_000_000
ISL_STEPS = 3_000_000
ISL_SECONDS = 5.0
"""A guard for the work that isl does not count in steps, such as raising to a huge power."""


class LimitExceeded(Exception):
    """Ends the analysis of a file; its diagnostic is then the only one."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic("limit-exceeded", "error", message, span)
