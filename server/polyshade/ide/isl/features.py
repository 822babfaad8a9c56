"""The editor's questions about an isl text, each handed to the module that answers it."""

from collections.abc import Sequence
from functools import cached_property

from polyshade.ide.features import Features
from polyshade.ide.isl import band_rewrites, meaning_hints, meaning_hover, names, rename, structure
from polyshade.ide.isl.completion import completions
from polyshade.ide.isl.hover import name_hover, word_hover
from polyshade.ide.isl.meaning_outline import with_loops
from polyshade.ide.isl.outline import outline
from polyshade.ide.isl.semantic_tokens import semantic_tokens
from polyshade.ide.isl.signature_help import signature_help
from polyshade.ide.records import (
    Completions,
    Fold,
    FormatOptions,
    Hover,
    InlayHint,
    Link,
    Occurrence,
    OutlineItem,
    SemanticToken,
    SignatureHelp,
)
from polyshade.isl.document import Document
from polyshade.isl.format import format_edits
from polyshade.polyhedra.budget import TEXT_STEPS, Budget
from polyshade.source.diagnostic import Fix
from polyshade.source.span import Edit, Span


class IslFeatures(Features):
    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def _symbols(self) -> list[names.Symbol]:
        return names.symbols(self._document)

    def hover(self, offset: int) -> Hover | None:
        document = meaning_hover.enough_for(self._document, offset)
        found = names.symbol_at(self._symbols if document is self._document else names.symbols(document), offset)
        words = name_hover(document, *found) if found else word_hover(document, offset)
        with Budget(TEXT_STEPS):
            meaning = meaning_hover.hover(document, offset)
        if words and meaning:
            return Hover(words.span, f"{words.markdown}\n\n---\n\n{meaning.markdown}")
        return words or meaning

    def outline(self) -> Sequence[OutlineItem]:
        return with_loops(self._document, outline(self._document))

    def symbols(self) -> Sequence[OutlineItem]:
        return outline(self._document)

    def definition(self, offset: int) -> Sequence[Span]:
        found = names.symbol_at(self._symbols, offset)
        return names.definition(self._document, *found) if found else ()

    def highlights(self, offset: int) -> Sequence[Occurrence]:
        found = names.symbol_at(self._symbols, offset)
        return found[0].occurrences if found else ()

    def prepare_rename(self, offset: int) -> Span | None:
        symbol, span = names.symbol_at(self._symbols, offset) or (None, None)
        rename.refuse_fixed_name(self._document, symbol, offset)
        return span

    def rename(self, offset: int, name: str) -> Sequence[Edit]:
        symbol, _ = names.symbol_at(self._symbols, offset) or (None, None)
        rename.refuse_fixed_name(self._document, symbol, offset)
        return rename.rename(self._document, self._symbols, symbol, name) if symbol else ()

    def completions(self, offset: int) -> Completions:
        return completions(self._document, self._symbols, offset)

    def signature_help(self, offset: int) -> SignatureHelp | None:
        return signature_help(self._document, offset)

    def links(self) -> Sequence[Link]:
        return structure.links(self._document)

    def folds(self) -> Sequence[Fold]:
        return structure.folds(self._document)

    def selections(self, offset: int) -> Sequence[Span]:
        return structure.selections(self._document, offset)

    def semantic_tokens(self, start: int, end: int) -> Sequence[SemanticToken]:
        return semantic_tokens(self._document, self._symbols, start, end)

    def inlay_hints(self, start: int, end: int) -> Sequence[InlayHint]:
        with Budget(TEXT_STEPS):
            return meaning_hints.hints(self._document, start, end)

    def rewrites(self, start: int, end: int) -> Sequence[Fix]:
        with Budget(TEXT_STEPS):
            return band_rewrites.rewrites(self._document, start)

    def format(self, options: FormatOptions, start: int, end: int) -> Sequence[Edit]:
        return format_edits(self._document, start, end)
