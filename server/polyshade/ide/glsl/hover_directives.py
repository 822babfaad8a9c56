"""Hover on `#version`, `#extension`, `#include` and macros."""

from polyshade.glsl import extensions
from polyshade.glsl.dialect import STAGE_NAMES
from polyshade.glsl.nodes import Constant, Typed, Unary
from polyshade.glsl.preprocess import MacroDefinition
from polyshade.ide.glsl.context import Context
from polyshade.ide.glsl.declarations import macro_head, value_suffix
from polyshade.ide.glsl.documentation import macro_documentation
from polyshade.ide.glsl.navigation import links
from polyshade.ide.glsl.text import Directive
from polyshade.ide.glsl.view import View
from polyshade.ide.markdown import code_block, escaped, inline_code
from polyshade.ide.records import Hover
from polyshade.source.span import Span
from polyshade.source.wording import listed

_MOST_CHARACTERS = 1200
_TARGETS = {
    "opengl": "OpenGL",
    "opengl-spirv": "OpenGL through SPIR-V",
    "vulkan": "Vulkan",
    "webgl1": "WebGL 1",
    "webgl2": "WebGL 2",
}


def directive_hover(view: View, context: Context, directive: Directive, offset: int) -> Hover | None:
    if directive.name == "version":
        whole = Span(view.file, view.text.index("#", directive.start), directive.end)
        return Hover(whole, _dialect_markdown(view, context))
    word, span = view.word(offset)
    if directive.name == "extension" and word.startswith("GL_"):
        return Hover(span, _extension_markdown(view, word))
    link = next((link for link in links(view) if link.span.touches(view.file, offset)), None)
    return Hover(link.span, inline_code(link.file)) if link else None


def _dialect_markdown(view: View, context: Context) -> str:
    dialect = view.unit.dialect
    profile = f" {dialect.profile}" if not dialect.es and dialect.version >= 150 else ""
    values = {
        "version": "any" if dialect.any_version else dialect.name + profile,
        "stage": STAGE_NAMES[dialect.stage] if dialect.stage else "not known",
        "target": _TARGETS[dialect.target],
    }
    reasons = context.reasons()
    lines = [
        f"- {setting.capitalize()}: **{value}**" + (f", {escaped(reasons[setting])}" if setting in reasons else "")
        for setting, value in values.items()
    ]
    if defines := view.unit.config.defines:
        lines.append("- Defines: " + ", ".join(inline_code(f"{name}={value}") for name, value in defines))
    return "\n".join(lines)


def _extension_markdown(view: View, name: str) -> str:
    head = code_block(name, "glsl")
    if name not in extensions.EXTENSIONS:
        return f"{head}\n\npolyshade does not know this extension, so it reports no unknown names in this shader."
    parts = [head]
    if not extensions.supported(name, view.expansion.version, view.unit.dialect.target):
        parts.append("Not available for this version and target.")
    if implied := sorted(extensions.implied(name) - {name}):
        parts.append(f"Also enables {listed([inline_code(other) for other in implied], 'and')}.")
    return "\n\n".join(parts)


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]} ..."


def macro_hover(view: View, macro: MacroDefinition, offset: int) -> Hover:
    span = view.word(offset)[1]
    parts = [code_block(f"#define {macro_head(macro)} {_shortened(macro.body)}".rstrip(), "glsl")]
    use = view.expansion.macros.use_at(view.file, offset)
    if use and use.expansion is not None:
        if "".join(use.expansion.split()) != "".join(macro.body.split()):
            expanded = _shortened(use.expansion)
            parts.append(f"Expands to:\n{code_block(expanded, 'glsl')}" if expanded else "Expands to nothing.")
        parts.append(_value_markdown(view, use.extent, use.expansion))
    parts.append(macro_documentation(view, macro))
    return Hover(span, "\n\n".join(filter(None, parts)))


def _value_markdown(view: View, extent: Span, expansion: str) -> str:
    """The type of the expression that a use of a macro makes, and its value if that takes computing."""
    wanted = "".join(expansion.split())
    start = view.expanded_before(extent.start)
    text = view.expansion.text
    while start < len(text) and text[start] in "( \t\r\n":
        start += 1
    for spot in view.spots(start):
        for node in spot.path:
            if not isinstance(node, Typed) or node.type.basic in ("void", "error") or _is_conversion(node):
                continue
            written = "".join(spot.item.text[node.start : node.end].split())
            if wanted in (written, f"({written})") and not isinstance(node, Constant):
                return inline_code(node.type.description + value_suffix(node.type, node.value))
    return ""


def _is_conversion(node: Typed) -> bool:
    return isinstance(node, Unary) and node.op == "convert"
