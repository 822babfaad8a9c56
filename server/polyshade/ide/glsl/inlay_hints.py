"""Inlay hints: parameter names before arguments, and counts after loop headers."""

from collections.abc import Iterator

from polyshade.glsl.checked import Checked
from polyshade.glsl.lexing import without_comments
from polyshade.glsl.nodes import Aggregate, Node, Typed
from polyshade.glsl.symbols import Function
from polyshade.ide.glsl import loops
from polyshade.ide.glsl.navigation import defining
from polyshade.ide.glsl.text import split_arguments
from polyshade.ide.glsl.view import View
from polyshade.ide.records import InlayHint
from polyshade.source.span import Span


def _is_telling(function: Function, name: str, argument: Node, written: str) -> bool:
    """Not where the argument says the same, and for a built-in only on a bare value."""
    if not name or written.strip().lower().endswith(name.strip("_").lower()):
        return False
    if function.is_builtin:
        return len(name) > 1 and len(function.parameters) > 1 and isinstance(argument, Typed) and bool(argument.value)
    return True


def _parameter_hints(view: View, base: int, call: Aggregate) -> Iterator[InlayHint]:
    function = call.function
    if function is None or not call.items:
        return
    callee = view.expansion.locate(base + call.start, base + call.start + len(function.name))
    whole = view.expansion.locate(base + call.start, base + call.end).span
    if not callee.verbatim or callee.span.file != view.file:
        return
    # The arguments are found in the text, since their nodes leave out parentheses and macros.
    written = without_comments(view.text[callee.span.end : whole.end])
    opening = written.find("(") + 1
    arguments = split_arguments(written[opening:])
    if not opening or len(arguments) != len(call.items) or "#" in written:
        return
    named = function if function.is_builtin else defining(view, function)
    start = callee.span.end + opening
    assert isinstance(named, Function)
    for parameter, argument, text in zip(named.parameters, call.items, arguments, strict=False):
        if _is_telling(function, parameter.name, argument, text):
            at = start + len(text) - len(text.lstrip())
            storage = parameter.qualifiers.storage
            label = f"{storage} {parameter.name}:" if storage in ("out", "inout") else f"{parameter.name}:"
            yield InlayHint(Span(view.file, at, at), label, "parameter")
        start += len(text) + 1


def _loop_hints(view: View, item: Checked) -> Iterator[InlayHint]:
    for loop in item.body.loops if item.body else ():
        header = view.span(item, loop.start, loop.header_end)
        if header.file == view.file and (label := loops.detail(view.unit, item, loop)):
            yield InlayHint(Span(view.file, header.end, header.end), label, "loop")


def inlay_hints(view: View, start: int, end: int) -> list[InlayHint]:
    hints: set[InlayHint] = set()
    for base, item in view.items_between(start, end):
        for call in item.body.calls if item.body else ():
            hints.update(_parameter_hints(view, base, call))
        hints.update(_loop_hints(view, item))
    return sorted(hint for hint in hints if start <= hint.span.start <= end)
