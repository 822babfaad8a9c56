"""The outline: declarations, with members in their structs and loops in their functions."""

from collections.abc import Hashable, Iterator

from polyshade.glsl.checked import Checked
from polyshade.glsl.lexing import NAME, without_comments
from polyshade.glsl.nodes import Loop
from polyshade.glsl.preprocess import MacroDefinition
from polyshade.glsl.printing import loop_header
from polyshade.glsl.symbols import Declaration, Function, Struct
from polyshade.ide.glsl import loops
from polyshade.ide.glsl.declarations import macro_head, variable_type
from polyshade.ide.glsl.names import kind_of
from polyshade.ide.glsl.view import View
from polyshade.ide.records import OutlineItem
from polyshade.source.pacing import paced
from polyshade.source.span import Span


def outline(view: View, with_loops: bool = True) -> list[OutlineItem]:
    checked = [item for _, item in view.items_between(0, len(view.text))]
    defined = {view.identity(item.body.function) for item in checked if item.body}
    items: list[OutlineItem] = []
    for item in paced(checked):
        if item.body:
            children = _loop_items(view, item) if with_loops else ()
            items.append(function_item(view, item, item.body.function)._replace(children=children))
        else:
            items += _declared(view, item, defined)
    functions = [item.span for item in items if item.kind == "function"]
    for macro in view.expansion.macros.definitions:
        span = macro.span
        if span and span.file == view.file and not any(one.start <= span.start < one.end for one in functions):
            items.append(OutlineItem(macro.name, "macro", _macro_detail(macro), macro.extent or span, span))
    return sorted(dict.fromkeys(items), key=lambda item: item.name_span.start)


def _macro_detail(macro: MacroDefinition) -> str:
    return macro.body[:60] if macro.parameters is None else macro_head(macro).removeprefix(macro.name)


def _item(view: View, whole: Span, declaration: Declaration, detail: str) -> OutlineItem:
    name_span = view.unit.span(*declaration.place) if declaration.place else whole
    if name_span.file != whole.file:
        name_span = whole
    whole = Span(whole.file, min(whole.start, name_span.start), max(whole.end, name_span.end))
    return OutlineItem(declaration.name or "struct", kind_of(declaration), detail, whole, name_span)


def function_item(view: View, item: Checked, function: Function) -> OutlineItem:
    return _item(view, view.span(item, 0, len(item.text.rstrip())), function, function.signature)


def _declared(view: View, item: Checked, defined: set[Hashable]) -> Iterator[OutlineItem]:
    whole = view.span(item, 0, len(item.text.rstrip()))
    for declaration in item.declarations:
        if isinstance(declaration, Function):
            if view.identity(declaration) not in defined:
                yield function_item(view, item, declaration)
        elif isinstance(declaration, Struct):
            members = [
                _item(view, view.unit.span(*member.place), member, variable_type(member))
                for member in declaration.members
                if member.place and view.unit.span(*member.place).file == whole.file
            ]
            detail = "struct" if declaration.type.basic == "struct" else f"{declaration.qualifiers.storage} block"
            yield _item(view, whole, declaration, detail)._replace(children=tuple(members))
        elif declaration.kind in ("global", "builtin") and not declaration.block and declaration.name:
            yield _item(view, whole, declaration, variable_type(declaration))


def loop_label(view: View, item: Checked, loop: Loop) -> str:
    """The header as it is written, or as a macro made it."""
    if loop.type == "do-while" and loop.condition:
        closing = item.text.rfind("while", loop.body.end, loop.condition.start)
        start, end, lead, keyword = closing, loop.end, "do ... ", "while"
    else:
        start, end, lead, keyword = item.text.find(loop.type, loop.start), loop.header_end, "", loop.type
    if not 0 <= start < end:
        return loop_header(loop)
    span = view.span(item, start, end)
    written = without_comments(view.expansion.sources[span.file][span.start : span.end])
    word = NAME.match(written)
    if not word or word[0] != keyword or "#" in written:
        written = item.text[start:end]
    return lead + " ".join(written.replace("\\", " ").split()).removesuffix(";").rstrip()


def _loop_items(view: View, item: Checked) -> tuple[OutlineItem, ...]:
    assert item.body
    waiting = [*reversed(item.body.loops)]
    function = view.span(item, 0, len(item.text.rstrip()))

    def loops_before(end: int) -> tuple[OutlineItem, ...]:
        found = []
        while waiting and waiting[-1].start < end:
            loop = waiting.pop()
            children = loops_before(loop.end)
            span, header = view.span(item, loop.start, loop.end), view.span(item, loop.start, loop.header_end)
            if span.file == function.file:
                label, summary = loop_label(view, item, loop), loops.summary(view.unit, item, loop)
                detail = loops.detail(view.unit, item, loop)
                found.append(OutlineItem(label, "loop", detail, span, header, children, summary))
        return tuple(found)

    return loops_before(len(item.text) + 1)
