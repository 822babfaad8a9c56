"""Who calls a function, and whom it calls."""

from polyshade.glsl.checked import Checked
from polyshade.glsl.symbols import Function
from polyshade.ide.glsl.context import Context
from polyshade.ide.glsl.names import Name, first, names_in
from polyshade.ide.glsl.occurrences import linked_groups
from polyshade.ide.glsl.outline import function_item
from polyshade.ide.glsl.view import View
from polyshade.ide.records import Calls, OutlineItem
from polyshade.source.span import Span


def _function(view: View, offset: int) -> Function | None:
    """The user's function that is named at the offset, or whose name the macro there makes."""
    candidates = [name.declaration for name in view.names_at(offset)]
    if not candidates and view.macro_at(offset):
        spots = view.spots(view.expanded_before(view.word(offset)[1].start) + 1)
        candidates = [item.body.function for item, _ in spots if item.body]
    function = next((first(one) for one in candidates if isinstance(one, Function)), None)
    return function if isinstance(function, Function) and not function.is_builtin else None


def _entry(view: View, function: Function) -> OutlineItem:
    item = view.unit.body_of(function)
    if item and item.body:
        return function_item(view, item, item.body.function)
    assert function.place
    return function_item(view, view.spots(view.unit.offsets[function.place.origin])[0].item, function)


def function_at(view: View, offset: int) -> OutlineItem | None:
    function = _function(view, offset)
    return _entry(view, function) if function else None


def _gathered(calls: list[tuple[OutlineItem, Span]]) -> list[Calls]:
    sites: dict[OutlineItem, set[Span]] = {}
    for function, site in calls:
        sites.setdefault(function, set()).add(site)
    return [Calls(function, tuple(sorted(spans))) for function, spans in sites.items()]


def _site(view: View, name: Name) -> Span:
    return view.span(name.item, name.start, name.end)


def callers(view: View, context: Context, offset: int) -> list[Calls]:
    function = _function(view, offset)
    calls = [
        (function_item(group.view, name.item, name.item.body.function), _site(group.view, name))
        for group in (linked_groups(view, context, function) if function else ())
        for name in group.names
        if name.item.body and not name.declares
    ]
    return _gathered(calls)


def callees(view: View, offset: int) -> list[Calls]:
    function = _function(view, offset)
    item: Checked | None = view.unit.body_of(function) if function else None
    calls = [
        (_entry(view, name.declaration), _site(view, name))
        for name in (names_in(item) if item else ())
        if isinstance(name.declaration, Function) and not name.declaration.is_builtin and not name.declares
    ]
    return _gathered(calls)
