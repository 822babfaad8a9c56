"""Hover: finds what the cursor is on, and describes names."""

from polyshade.glsl import keywords
from polyshade.glsl.nodes import Field, Loop, Node, Symbol
from polyshade.glsl.printing import shape_text
from polyshade.glsl.symbols import Declaration, Function, Struct, Variable
from polyshade.ide.glsl import kernels, loops
from polyshade.ide.glsl.context import Context
from polyshade.ide.glsl.declarations import declaration_text
from polyshade.ide.glsl.documentation import documentation
from polyshade.ide.glsl.hover_directives import directive_hover, macro_hover
from polyshade.ide.glsl.hover_expressions import expression_hover
from polyshade.ide.glsl.hover_layout import block_markdown, member_markdown
from polyshade.ide.glsl.names import Name
from polyshade.ide.glsl.navigation import defining, likely_declarations
from polyshade.ide.glsl.occurrences import macro_parameter_spans
from polyshade.ide.glsl.scope import overloads
from polyshade.ide.glsl.text import directive_at, in_comment
from polyshade.ide.glsl.view import Spot, View
from polyshade.ide.markdown import code_block
from polyshade.ide.records import Hover
from polyshade.source.span import Span
from polyshade.source.wording import counted

_MOST_OVERLOADS = 8


def hover(view: View, context: Context, offset: int) -> Hover | None:
    if in_comment(view.text, offset):
        return None
    directive = directive_at(view.text, offset)
    if directive and (found := directive_hover(view, context, directive, offset)):
        return found
    # A cursor between a word and an operator is on the operator, since it covers the character after it.
    word, span = view.word(offset)
    if (not word or offset == span.end) and (found := _token_hover(view, context, offset)):
        return found
    if not word:
        return None
    if macro := view.macro_at(offset):
        return macro_hover(view, macro, offset)
    if name := view.name_at(offset):
        costs = kernels.name_markdown(view, context, name.declaration, name.item, name.start)
        return Hover(span, "\n\n".join(filter(None, [_name_markdown(view, name.declaration, _use(name)), costs])))
    if directive and (directive.name != "define" or macro_parameter_spans(view, offset)):
        return None
    found = _loop_hover(view, word, span.start) or _token_hover(view, context, span.start)
    markdown = "" if found else _unresolved_markdown(view, word, offset)
    return Hover(span, markdown) if markdown else found


def _token_hover(view: View, context: Context, offset: int) -> Hover | None:
    for spot in view.spots_of(offset)[:2]:
        if found := expression_hover(view, spot, context):
            start, end, markdown = found
            return Hover(Span(view.file, offset - spot.offset + start, offset - spot.offset + end), markdown)
    return None


def _loop_hover(view: View, word: str, start: int) -> Hover | None:
    for spot in view.spots_of(start)[:1] if word in ("for", "while", "do") else ():
        loop = next((node for node in reversed(spot.path) if isinstance(node, Loop)), None)
        if loop and spot.item.body:
            return Hover(view.word(start)[1], loops.loop_markdown(view.unit, spot.item, loop))
    return None


def _use(name: Name) -> Node | None:
    nodes = reversed(Spot(name.item, name.start).path) if not name.declares else ()
    return next((node for node in nodes if isinstance(node, (Symbol, Field))), None)


def _name_markdown(view: View, declaration: Declaration, use: Node | None) -> str:
    shown = declaration if isinstance(declaration, Variable) else defining(view, declaration)
    parts = [code_block(declaration_text(shown), "glsl"), documentation(view, declaration)]
    if isinstance(declaration, Function):
        others = len(overloads(view, declaration.name, len(view.expansion.text))) - 1
        parts.append(f"{counted(others, 'other overload')}." if others > 0 else "")
    elif isinstance(declaration, Struct):
        parts.append(block_markdown(view.completed(declaration)))
    else:
        parts += _variable_facts(view, declaration, use)
    return "\n\n".join(filter(None, parts))


def _variable_facts(view: View, variable: Variable, use: Node | None) -> list[str]:
    type = variable.type
    facts = []
    if variable.kind == "member" or variable.block:
        facts.append(member_markdown(view, variable, use))
    if type.struct and type.basic == "block" and variable.place:
        facts.append(block_markdown(type.struct))
    if type.qualifier == "specialization const":
        facts.append("A specialization constant: the application may give it another value.")
    if variable.qualifiers.storage == "uniform" and type.basic != "error" and not type.is_opaque:
        each = f", {type.element_registers} for each element" if type.element else ""
        facts.append(f"Takes {counted(type.total_registers, 'register')}{each}.")
    return facts


def _unresolved_markdown(view: View, word: str, offset: int) -> str:
    """For a type, or a name in text that is broken, inactive or in an unused macro."""
    if found := keywords.builtin_type(word):
        type = found[0]
        shape = f"A {shape_text(type)}." if type.is_vector or type.is_matrix else "A built-in type."
        return f"{code_block(word, 'glsl')}\n\n{shape}"
    declarations = likely_declarations(view, offset)
    if len(declarations) <= 1:
        return _name_markdown(view, declarations[0], None) if declarations else ""
    lines = [declaration_text(one) for one in declarations[:_MOST_OVERLOADS]]
    if len(declarations) > _MOST_OVERLOADS:
        lines.append(f"// and {len(declarations) - _MOST_OVERLOADS} more")
    return "\n\n".join(filter(None, [code_block("\n".join(lines), "glsl"), documentation(view, declarations[0])]))
