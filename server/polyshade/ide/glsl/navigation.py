"""Go to definition and to type definition, links and selection ranges."""

from polyshade.glsl.lexing import without_comments
from polyshade.glsl.symbols import Declaration, Function, Struct
from polyshade.ide.glsl.names import first
from polyshade.ide.glsl.occurrences import macro_parameter_spans
from polyshade.ide.glsl.scope import look_up
from polyshade.ide.glsl.text import code_before, directive_at, in_comment, open_bracket
from polyshade.ide.glsl.view import View
from polyshade.ide.records import Link
from polyshade.source.span import Span


def links(view: View) -> list[Link]:
    found = [Link(one.span, one.file) for one in view.expansion.includes if one.file and one.span.file == view.file]
    return list(dict.fromkeys(found))


def defining(view: View, declaration: Declaration) -> Declaration:
    """For a function, the declaration that has the body, if any does."""
    declaration = first(declaration)
    if isinstance(declaration, Function) and not declaration.is_builtin:
        item = view.unit.body_of(declaration)
        if item and item.body:
            return item.body.function
    return view.completed(declaration) if isinstance(declaration, Struct) else declaration


def definition(view: View, offset: int) -> list[Span]:
    if link := next((link for link in links(view) if link.span.touches(view.file, offset)), None):
        return [Span(link.file, 0, 0)]
    if macro := view.macro_at(offset):
        return [macro.span] if macro.span else []
    if parameter := macro_parameter_spans(view, offset):
        return parameter[:1]
    declarations = [name.declaration for name in view.names_at(offset)]
    spans = [
        view.declared_at(defining(view, one)) or view.declared_at(one)  # the latter for a redeclared built-in
        for one in declarations or likely_declarations(view, offset)
    ]
    return list(dict.fromkeys(span for span in spans if span))


def likely_declarations(view: View, offset: int) -> list[Declaration]:
    """What a word most likely means where the checker did not resolve it: in broken, inactive or unexpanded text."""
    word, span = view.word(offset)
    if not word or in_comment(view.text, offset) or code_before(view.text, span.start).rstrip().endswith("."):
        return []
    return look_up(view, word, view.expanded_before(span.start))


def type_definition(view: View, offset: int) -> list[Span]:
    name = view.name_at(offset)
    if name is None:
        return []
    declaration = name.declaration
    struct: Struct | None = (declaration.returns if isinstance(declaration, Function) else declaration.type).struct
    span = view.declared_at(view.completed(struct)) if struct else None
    return [span] if span else []


def selections(view: View, offset: int) -> list[Span]:
    word = view.word(offset)[1]
    spans = {word, Span(view.file, 0, len(view.text)), *_brackets(view, offset)}
    if directive := directive_at(view.text, offset):
        spans.add(Span(view.file, view.text.index("#", directive.start), directive.end))
    else:
        for spot in view.spots_of(word.start)[:2]:
            spans.update([view.span(spot.item, node.start, node.end) for node in spot.path])
    chain: list[Span] = []
    for span in sorted(spans, key=lambda span: span.end - span.start):
        encloses = not chain or (span.start <= chain[-1].start and chain[-1].end <= span.end)
        if encloses and span.start < span.end and span.touches(view.file, offset):
            chain.append(span)
    return chain


def _brackets(view: View, offset: int) -> list[Span]:
    """What stands in the parentheses and square brackets around the offset, without and with them."""
    before = code_before(view.text, offset)
    after = without_comments(view.text[offset : offset + len(before) + 1000])
    spans = []
    opening = open_bracket(before, len(before))
    depth = 0
    for position, character in enumerate(after, offset):
        if opening < 0 or before[opening] == "{" or (not depth and character in "{}"):
            break
        if character in "([":
            depth += 1
        elif character in ")]" and depth:
            depth -= 1
        elif character in ")]":
            start = offset - len(before) + opening
            spans += [Span(view.file, start + 1, position), Span(view.file, start, position + 1)]
            opening = open_bracket(before, opening)
    return spans
