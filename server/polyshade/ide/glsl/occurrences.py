"""Everywhere that a declaration or a macro is named, in one unit and across units."""

from collections.abc import Hashable, Iterable, Iterator

from polyshade.glsl.lexing import find_word
from polyshade.glsl.symbols import Declaration
from polyshade.ide.glsl.context import Context
from polyshade.ide.glsl.names import Name, is_local, names_in
from polyshade.ide.glsl.text import directive_at
from polyshade.ide.glsl.view import View
from polyshade.ide.records import Occurrence
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span


class Group(NamedTuple):
    """The names in one unit that mean one thing."""

    view: View
    names: list[Name]
    spans: list[Span]


def _groups(view: View, word: str, with_overloads: bool) -> dict[Hashable, Group]:
    groups: dict[Hashable, Group] = {}
    for name in view.names_spelled(word):
        group = groups.setdefault(view.identity(name.declaration, with_overloads), Group(view, [], []))
        group.names.append(name)
        group.spans.append(view.name_span(name))
    return groups


def own_group(view: View, declaration: Declaration, with_overloads: bool = False) -> Group:
    wanted = view.identity(declaration, with_overloads)
    if declaration.place and is_local(declaration):
        spots = view.spots(view.unit.offsets[declaration.place.origin])
        candidates = [name for item, _ in spots for name in names_in(item) if name.declaration.name == declaration.name]
    else:
        candidates = list(view.names_spelled(declaration.name))
    names = [name for name in candidates if view.identity(name.declaration, with_overloads) == wanted]
    return Group(view, names, [view.name_span(name) for name in names])


def _other_views(view: View, context: Context, files: set[str], seen: dict[int, View]) -> Iterator[View]:
    for file in sorted(files):
        for unit in context.units_seeing(file):
            if id(unit) not in seen and unit is not view.unit:
                seen[id(unit)] = View(unit, file)
                yield seen[id(unit)]


def linked_groups(view: View, context: Context, declaration: Declaration, for_rename: bool = False) -> list[Group]:
    """The declaration's own group, and all that share written text with it through headers, stages or variants.

    A rename also takes in a function's overloads, and whatever else the same word in a macro comes to mean.
    """
    linked = [own_group(view, declaration, for_rename)]
    if is_local(declaration) and not for_rename:
        return linked
    others = _groups(view, declaration.name, True) if for_rename else {}
    others.pop(view.identity(declaration, True), None)
    waiting = list(others.values())
    spans: set[Span] = set()
    searched: set[str] = set()
    seen: dict[int, View] = {}
    joined = linked
    while joined:
        spans.update(*[group.spans for group in joined])
        files = {span.file for span in spans} - searched
        searched |= files
        for other in _other_views(view, context, files, seen):
            waiting += _groups(other, declaration.name, for_rename).values()
        joined = [group for group in waiting if not spans.isdisjoint(group.spans)]
        waiting = [group for group in waiting if spans.isdisjoint(group.spans)]
        linked = [*linked, *joined]
    return linked


def macro_views(view: View, context: Context, word: str) -> list[View]:
    """This unit, and the others that see one of its definitions of the macro."""
    files = {one.span.file for one in view.expansion.macros.definitions if one.name == word and one.span}
    return [view, *_other_views(view, context, files, {})]


def macro_occurrences(view: View, word: str) -> Iterator[Occurrence]:
    """All macros of one name count as one, since conditionals choose among them. Inactive text counts too."""
    macros = view.expansion.macros
    yield from [Occurrence(one.span, "declaration") for one in macros.definitions if one.name == word and one.span]
    for file, text in view.expansion.sources.items():
        inactive = [span for span in view.expansion.inactive if span.file == file]
        for start in find_word(text, word):
            directive = directive_at(text, start)
            tested = directive is not None and directive.name in ("if", "ifdef", "ifndef", "elif", "undef")
            if tested or any(span.start <= start < span.end for span in inactive) or macros.use_at(file, start):
                yield Occurrence(Span(file, start, start + len(word)), "read")


def _once_each(occurrences: Iterable[Occurrence]) -> list[Occurrence]:
    by_span: dict[Span, Occurrence] = {}
    for occurrence in occurrences:
        if occurrence.span not in by_span or by_span[occurrence.span].role == "read":
            by_span[occurrence.span] = occurrence
    return sorted(by_span.values())


def occurrences(view: View, context: Context, offset: int) -> list[Occurrence]:
    if macro := view.macro_at(offset):
        views = macro_views(view, context, macro.name)
        return _once_each([one for other in views for one in macro_occurrences(other, macro.name)])
    if parameter := macro_parameter_spans(view, offset):
        return [Occurrence(span, "read" if position else "declaration") for position, span in enumerate(parameter)]
    name = view.name_at(offset)
    groups = linked_groups(view, context, name.declaration) if name else []
    pairs = [pair for group in groups for pair in zip(group.names, group.spans, strict=True)]
    return _once_each([Occurrence(span, one.role) for one, span in pairs])


def macro_parameter_spans(view: View, offset: int) -> list[Span]:
    """On a parameter in a `#define`: its place in the list, and then those in the body."""
    word, span = view.word(offset)
    macro = view.expansion.macros.definition_at(view.file, span.start)
    if not (macro and macro.span and macro.extent and word in (macro.parameters or ())):
        return []
    starts = find_word(view.text, word, macro.span.end, macro.extent.end)
    return [Span(view.file, start, start + len(word)) for start in starts]
