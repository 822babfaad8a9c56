"""The prose that hover, completion and signature help show for a name."""

from polyshade.glsl.builtins.docs import describe
from polyshade.glsl.preprocess import MacroDefinition
from polyshade.glsl.symbols import Declaration, Function, Variable
from polyshade.ide.glsl.doc_comments import doc_comment
from polyshade.ide.glsl.names import first, is_local
from polyshade.ide.glsl.navigation import defining
from polyshade.ide.glsl.text import line_start
from polyshade.ide.glsl.view import View


def builtin_documentation(name: str) -> str:
    doc = describe(name)
    if doc is None:
        return ""
    return f"{doc.text}\n\n[Khronos reference]({doc.url})" if doc.url else doc.text


def documentation(view: View, declaration: Declaration) -> str:
    if first(declaration).place is None or declaration.name.startswith("gl_"):
        return builtin_documentation(declaration.name)
    # A function may be documented at its prototype or at its definition.
    return _comment(view, first(declaration)) or _comment(view, defining(view, declaration))


def _comment(view: View, declaration: Declaration) -> str:
    place = declaration.place
    name = view.declared_at(declaration)
    if place is None or name is None:
        return ""
    text = view.expansion.sources[name.file]
    item = view.unit.span(place.origin, 0, 1)
    on_first_line = item.file == name.file and line_start(text, name.start) <= item.start
    if isinstance(declaration, Variable) and (declaration.kind != "global" or declaration.block):
        # What stands above the first line of a function or struct is about that, not about its parts.
        return doc_comment(text, None if on_first_line else name.start, name.end)
    at_top = isinstance(declaration, Function) or not is_local(declaration)
    return doc_comment(text, item.start if at_top and item.file == name.file else name.start, name.end)


def macro_documentation(view: View, macro: MacroDefinition) -> str:
    if macro.span is None:
        return "Predefined, or given in the settings."
    return doc_comment(view.expansion.sources[macro.span.file], macro.span.start, macro.span.end)
