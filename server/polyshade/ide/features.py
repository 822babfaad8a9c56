"""The questions that an editor asks about one analysed text. Each language answers those that apply to it."""

from collections.abc import Sequence

from polyshade.ide.records import (
    Calls,
    Completions,
    Fold,
    FormatOptions,
    Hover,
    InlayHint,
    Lens,
    Link,
    Occurrence,
    OutlineItem,
    SemanticToken,
    SignatureHelp,
)
from polyshade.source.diagnostic import Fix
from polyshade.source.span import Edit, Span


class Features:
    def prepare(self) -> None:
        """Builds the tables that the first completion would otherwise wait for."""

    def hover(self, offset: int) -> Hover | None:
        return None

    def outline(self) -> Sequence[OutlineItem]:
        return ()

    def symbols(self) -> Sequence[OutlineItem]:
        """The outline, which need not have loops: a search of the workspace should not wait for their counts."""
        return self.outline()

    def definition(self, offset: int) -> Sequence[Span]:
        return ()

    def type_definition(self, offset: int) -> Sequence[Span]:
        return ()

    def highlights(self, offset: int) -> Sequence[Occurrence]:
        """The occurrences in this text alone."""
        return ()

    def references(self, offset: int) -> Sequence[Occurrence]:
        """The occurrences in all files."""
        return self.highlights(offset)

    def prepare_rename(self, offset: int) -> Span | None:
        """The name that a rename would change. Raises `Refused`."""
        return None

    def rename(self, offset: int, name: str) -> Sequence[Edit]:
        """Raises `Refused`."""
        return ()

    def function_at(self, offset: int) -> OutlineItem | None:
        return None

    def callers(self, offset: int) -> Sequence[Calls]:
        return ()

    def callees(self, offset: int) -> Sequence[Calls]:
        return ()

    def completions(self, offset: int) -> Completions:
        return Completions()

    def signature_help(self, offset: int) -> SignatureHelp | None:
        return None

    def links(self) -> Sequence[Link]:
        return ()

    def folds(self) -> Sequence[Fold]:
        return ()

    def selections(self, offset: int) -> Sequence[Span]:
        """Ever larger spans around the offset."""
        return ()

    def semantic_tokens(self, start: int, end: int) -> Sequence[SemanticToken]:
        return ()

    def inlay_hints(self, start: int, end: int) -> Sequence[InlayHint]:
        return ()

    def lenses(self) -> Sequence[Lens]:
        return ()

    def rewrites(self, start: int, end: int) -> Sequence[Fix]:
        """Changes on offer for a stretch, apart from the fixes of findings."""
        return ()

    def format(self, options: FormatOptions, start: int, end: int) -> Sequence[Edit]:
        return ()
