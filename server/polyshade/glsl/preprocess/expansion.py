"""The result of preprocessing."""

from functools import cached_property
from typing import TYPE_CHECKING

from polyshade.glsl.preprocess.context import Context
from polyshade.glsl.preprocess.records import Include, Pragma
from polyshade.glsl.preprocess.reuse import KnownBlocks
from polyshade.glsl.preprocess.source_map import SourceMap
from polyshade.glsl.preprocess.tokens import Macro
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.span import Span

if TYPE_CHECKING:
    from polyshade.glsl.preprocess.branches import Branch
    from polyshade.glsl.preprocess.macro_index import MacroIndex


class Expansion(SourceMap):
    def __init__(self, context: Context, initial_macros: dict[str, Macro], known: KnownBlocks) -> None:
        super().__init__()
        self.diagnostics: list[Diagnostic] = []
        self.version = context.version
        self.version_span: Span | None = None
        self.extension_changes: list[tuple[int, frozenset[str]]] = [(0, frozenset())]
        """From each offset of `text` on, these extensions are enabled."""
        self.open_world = False
        """An unknown extension or a missing header may bring names."""
        self.pragmas: list[Pragma] = []
        self.includes: list[Include] = []
        self.headers: list[tuple[int, int]] = []
        """Where the text of each included file starts and ends in `text`, in the order of their ends."""
        self.initial_macros = initial_macros
        self.known = known

    @cached_property
    def macros(self) -> "MacroIndex":
        """Definitions and uses of macros, for the editor."""
        from polyshade.glsl.preprocess.macro_index import MacroIndex

        return MacroIndex(self, self.initial_macros)

    @cached_property
    def branches(self) -> "list[Branch]":
        """Those of every conditional, in the order read: also in inactive text, and once for each reading of a file."""
        from polyshade.glsl.preprocess.branches import branches_of

        return branches_of(self.placed, self.sources)

    @cached_property
    def inactive(self) -> list[Span]:
        """The lines that a conditional switches off in every reading of their file."""
        from polyshade.glsl.preprocess.inactive import inactive_spans

        return inactive_spans(self.placed, self.branches)
