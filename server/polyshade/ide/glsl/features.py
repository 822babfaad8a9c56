"""The editor's questions about a GLSL text, each handed to the module that answers it."""

from collections.abc import Sequence

from polyshade.glsl.format import format_edits
from polyshade.glsl.unit import Unit
from polyshade.ide.features import Features
from polyshade.ide.glsl import call_hierarchy, kernels, navigation, rename
from polyshade.ide.glsl.completion import completions
from polyshade.ide.glsl.completion_builtins import type_offers, value_offers
from polyshade.ide.glsl.context import Context
from polyshade.ide.glsl.folding import folds
from polyshade.ide.glsl.hover import hover
from polyshade.ide.glsl.inlay_hints import inlay_hints
from polyshade.ide.glsl.occurrences import occurrences
from polyshade.ide.glsl.outline import outline
from polyshade.ide.glsl.semantic_tokens import semantic_tokens
from polyshade.ide.glsl.signature_help import signature_help
from polyshade.ide.glsl.view import View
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
from polyshade.source.span import Edit, Span


class GlslFeatures(Features):
    def __init__(self, unit: Unit, context: Context | None = None) -> None:
        self._context = context or Context(unit.file)
        self._view = View(unit, self._context.file, len(self._context.text or ""))
        self._written = self._view.text if self._context.text is None else self._context.text

    def prepare(self) -> None:
        value_offers(self._view.unit.dialect)
        type_offers(self._view.unit.dialect)

    def hover(self, offset: int) -> Hover | None:
        return hover(self._view, self._context, offset)

    def outline(self) -> Sequence[OutlineItem]:
        return outline(self._view)

    def symbols(self) -> Sequence[OutlineItem]:
        return outline(self._view, with_loops=False)

    def definition(self, offset: int) -> Sequence[Span]:
        return navigation.definition(self._view, offset)

    def type_definition(self, offset: int) -> Sequence[Span]:
        return navigation.type_definition(self._view, offset)

    def highlights(self, offset: int) -> Sequence[Occurrence]:
        file = self._view.file
        return [one for one in occurrences(self._view, Context(file), offset) if one.span.file == file]

    def references(self, offset: int) -> Sequence[Occurrence]:
        return occurrences(self._view, self._context, offset)

    def prepare_rename(self, offset: int) -> Span | None:
        return rename.prepare_rename(self._view, offset)

    def rename(self, offset: int, name: str) -> Sequence[Edit]:
        return rename.rename(self._view, self._context, offset, name)

    def function_at(self, offset: int) -> OutlineItem | None:
        return call_hierarchy.function_at(self._view, offset)

    def callers(self, offset: int) -> Sequence[Calls]:
        return call_hierarchy.callers(self._view, self._context, offset)

    def callees(self, offset: int) -> Sequence[Calls]:
        return call_hierarchy.callees(self._view, offset)

    def completions(self, offset: int) -> Completions:
        return completions(self._view, self._context, offset)

    def signature_help(self, offset: int) -> SignatureHelp | None:
        return signature_help(self._view, offset)

    def links(self) -> Sequence[Link]:
        return navigation.links(self._view)

    def folds(self) -> Sequence[Fold]:
        return folds(self._view.file, self._written)

    def selections(self, offset: int) -> Sequence[Span]:
        return navigation.selections(self._view, offset)

    def semantic_tokens(self, start: int, end: int) -> Sequence[SemanticToken]:
        return semantic_tokens(self._view, start, end)

    def inlay_hints(self, start: int, end: int) -> Sequence[InlayHint]:
        return inlay_hints(self._view, start, end)

    def lenses(self) -> Sequence[Lens]:
        return kernels.lenses(self._view, self._context)

    def format(self, options: FormatOptions, start: int, end: int) -> Sequence[Edit]:
        return format_edits(self._view.file, self._written, options.indent, options.brace_style, start, end)
