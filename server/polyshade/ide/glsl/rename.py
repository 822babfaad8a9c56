"""Rename. The edits are tried on every unit that they touch, and refused if any name would then mean something else."""

from collections.abc import Iterator

from polyshade.glsl import builtins, keywords
from polyshade.glsl.analysis import analyse
from polyshade.glsl.findings import Place
from polyshade.glsl.lexing import NAME, find_word
from polyshade.glsl.preprocess import Included
from polyshade.glsl.symbols import Declaration, Function, Variable
from polyshade.glsl.unit import Unit
from polyshade.ide.glsl.context import Context
from polyshade.ide.glsl.names import Name, first, is_local, names_in
from polyshade.ide.glsl.occurrences import (
    Group,
    linked_groups,
    macro_occurrences,
    macro_parameter_spans,
    macro_views,
    own_group,
)
from polyshade.ide.glsl.scope import declarations_of
from polyshade.ide.glsl.text import code_before
from polyshade.ide.glsl.view import View
from polyshade.ide.records import Refused
from polyshade.source.lines import LineIndex
from polyshade.source.span import Edit, Span


def prepare_rename(view: View, offset: int) -> Span | None:
    word, span = view.word(offset)
    if macro := view.macro_at(offset):
        if macro.span is None:
            raise Refused(f"'{word}' is a built-in macro or comes from the settings, so it cannot be renamed")
        _refuse_preludes(view, word, [macro.span])
    elif name := view.name_at(offset):
        _refuse_fixed(own_group(view, name.declaration, with_overloads=True))
    elif keywords.builtin_type(word):
        raise Refused(f"'{word}' is a built-in type, so it cannot be renamed")
    elif not macro_parameter_spans(view, offset):
        _refuse_pasted_part(view, span)
        return None
    return span


def rename(view: View, context: Context, offset: int, new: str) -> list[Edit]:
    span = prepare_rename(view, offset)
    old = view.word(offset)[0]
    if span is None or new == old:
        return []
    name = None if view.macro_at(offset) else view.name_at(offset)
    if name:
        groups = linked_groups(view, context, name.declaration, for_rename=True)
        views = list({id(group.view.unit): group.view for group in groups}.values())
        spans = {span for group in groups for span in group.spans}
        for group in groups:
            _refuse_fixed(group)
            _refuse_clash(group.view, group.names[0].declaration, new)
        spans.update(_unchecked_spans(groups, views))
    elif parameter := macro_parameter_spans(view, offset):
        views, spans = [view], set(parameter)
        macro = view.expansion.macros.definition_at(view.file, span.start)
        if macro and new in (*(macro.parameters or ()), *NAME.findall(macro.body)):
            raise Refused(f"the macro '{macro.name}' already uses the name '{new}'")
    else:
        views = macro_views(view, context, old)
        spans = {one.span for other in views for one in macro_occurrences(other, old)}
    edits = [Edit(span, new) for span in sorted(spans)]
    for other in views:
        _refuse_bad_name(other, new)
        _refuse_changed_meaning(other, edits, old, new)
    return edits


def _where(view: View, span: Span) -> str:
    line = LineIndex(view.expansion.sources[span.file]).line_of(span.start) + 1
    file = span.file.replace("\\", "/").rpartition("/")[2]
    return f"line {line} of {file}"


def _refuse_preludes(view: View, word: str, spans: list[Span]) -> None:
    preludes = dict(view.unit.config.preludes)
    if any(span.file in preludes for span in spans):
        raise Refused(f"'{word}' belongs to a prelude, which stands for what the engine adds, so it cannot be renamed")


def _refuse_fixed(group: Group) -> None:
    view = group.view
    for name, span in zip(group.names, group.spans, strict=True):
        word = name.declaration.name
        if first(name.declaration).place is None or word.startswith("gl_"):
            raise Refused(f"'{word}' is built in, so it cannot be renamed")
        if word == "main" and isinstance(name.declaration, Function):
            raise Refused("'main' is the shader's entry point, so it cannot be renamed")
        if view.spelling(Place(name.item.origin, name.start, name.end)) is None:
            made = "a macro pastes it together, or the settings define it,"
            raise Refused(f"'{word}' cannot be renamed: {made} on {_where(view, span)}")
        _refuse_preludes(view, word, [span])


def _refuse_pasted_part(view: View, span: Span) -> None:
    for use in view.expansion.macros.uses_between(view.file, max(span.start - 200, 0), span.start):
        if span.start < span.end and use.extent.touches(view.file, span.start) and "##" in use.definition.body:
            raise Refused(f"the macro '{use.definition.name}' pastes this into another name, so it cannot be renamed")


def _refuse_bad_name(view: View, new: str) -> None:
    dialect = view.dialect_at(len(view.expansion.text))
    if not NAME.fullmatch(new):
        raise Refused(f"'{new}' is not a name: use letters, digits and '_', and do not start with a digit")
    if new.startswith(("gl_", "GL_")) or "__" in new:
        raise Refused(f"'{new}' is reserved for built-in names, as is all that starts with 'gl_' or 'GL_' or has '__'")
    if keywords.reserved(new, dialect) or new in keywords.type_names(dialect):
        raise Refused(f"'{new}' is a keyword or reserved word in {dialect.name}")
    for macro in view.expansion.macros.definitions:
        if macro.name == new and macro.span:
            raise Refused(f"'{new}' would clash with the macro defined on {_where(view, macro.span)}")


def _is_member(declaration: Declaration) -> bool:
    return isinstance(declaration, Variable) and declaration.kind == "member"


def _refuse_clash(view: View, declaration: Declaration, new: str) -> None:
    """Among globals, where a clash need not be an error: two functions would become overloads."""
    if is_local(declaration) or _is_member(declaration):
        return
    for other in declarations_of(view.unit.globals.get(new)):
        if span := view.declared_at(other):
            raise Refused(f"'{new}' would clash with the declaration on {_where(view, span)}")
    dialect = view.dialect_at(len(view.expansion.text))
    if any(dialect.has(function.gate) for function in builtins.functions(new)):
        raise Refused(f"'{new}' would clash with the built-in function of that name")


def _unchecked_spans(groups: list[Group], views: list[View]) -> Iterator[Span]:
    """The word in inactive text and in unused macros, provided that nothing else within reach has that name."""
    view = groups[0].view
    declaration = groups[0].names[0].declaration
    word = declaration.name
    renamed = {span for group in groups for span in group.spans}
    reach = None
    if declaration.place and is_local(declaration):
        item = view.spots(view.unit.offsets[declaration.place.origin])[0].item
        reach = view.span(item, 0, len(item.text.rstrip()))
    others = [other.name_span(name) for other in views for name in other.names_spelled(word)]
    if any(span not in renamed and (reach is None or reach.touches(span.file, span.start)) for span in others):
        return
    for other in views:
        macros = [one for one in other.expansion.macros.definitions if word not in (one.name, *(one.parameters or ()))]
        for region in [*other.expansion.inactive, *[macro.extent for macro in macros if macro.extent]]:
            text = other.expansion.sources[region.file]
            for start in find_word(text, word, region.start, region.end):
                selected = code_before(text, start).rstrip().endswith(".")
                if selected == _is_member(declaration) and (reach is None or reach.touches(region.file, start)):
                    yield Span(region.file, start, start + len(word))


def _edited(unit: Unit, edits: list[Edit]) -> Unit:
    sources = dict(unit.expansion.sources)
    for file, text in sources.items():
        pieces = []
        done = 0
        for span, new in edits:
            if span.file == file:
                pieces += [text[done : span.start], new]
                done = span.end
        sources[file] = "".join(pieces) + text[done:]
    headers = {(one.name, one.including_file, one.angled): one.file for one in unit.expansion.includes}

    def resolve(name: str, including_file: str, angled: bool) -> Included | None:
        file = headers.get((name, including_file, angled))
        return Included(file, sources[file]) if file in sources and file else None

    return analyse(unit.file, sources[unit.file], unit.config, resolve, [unit])


def _meanings(view: View) -> Iterator[tuple[Name, int]]:
    """Each name, with a number that tells its declaration from the others."""
    numbers: dict[object, int] = {}
    for _, item in view.unit.items:
        for name in names_in(item):
            yield name, numbers.setdefault(view.identity(name.declaration), len(numbers))


def _refuse_changed_meaning(view: View, edits: list[Edit], old: str, new: str) -> None:
    after = View(_edited(view.unit, edits), view.file)
    words = zip(NAME.findall(view.expansion.text), NAME.findall(after.expansion.text), strict=False)
    for was, becomes in words:
        if was not in (becomes, old) and was.replace(old, new) == becomes:
            raise Refused(f"'{old}' cannot be renamed: a macro pastes it into the name '{was}'")
    errors_before, errors = ([one for one in v.unit.diagnostics() if one.severity == "error"] for v in (view, after))
    if len(errors) > len(errors_before):
        messages = {one.message.replace(f"'{old}'", f"'{new}'") for one in errors_before}
        error = next((one for one in errors if one.message not in messages), errors[0])
        raise Refused(f"'{new}' would clash on {_where(after, error.span)}: {error.message}")
    before, now = list(_meanings(view)), list(_meanings(after))
    if errors_before and len(before) != len(now):
        return  # a name that was unknown is resolved now, which is often the very purpose
    for (name, meaning), (_, new_meaning) in zip(before, now, strict=False):
        if meaning != new_meaning:
            where = _where(view, view.name_span(name))
            raise Refused(f"'{new}' would clash: '{name.declaration.name}' on {where} would then mean something else")
