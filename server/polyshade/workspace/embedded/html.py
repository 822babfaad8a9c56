"""Scripts in HTML: those that hold a shader, and the strings of those that hold JavaScript."""

import re

import tree_sitter_html
from tree_sitter import Node

from polyshade.syntax.parsing import Grammar
from polyshade.workspace.embedded import glsl, javascript
from polyshade.workspace.embedded.parts import verbatim
from polyshade.workspace.embedded.region import Region

_GRAMMAR = Grammar(tree_sitter_html.language(), "_")
_SHADER_TYPE = re.compile(r"x-shader/(?!.*(?:wgsl|hlsl))|.*\bglsl\b")
_JAVASCRIPT_TYPE = re.compile(r"|module|.*(?:javascript|ecmascript|babel)")


def code_tree(file: str, text: str) -> Node:
    return javascript.code_tree(file, _scripts(file, text)[1])


def regions(file: str, text: str) -> list[Region]:
    shaders, code = _scripts(file, text)
    return [*shaders, *javascript.regions(file, code)]


def _scripts(file: str, text: str) -> tuple[list[Region], str]:
    """The scripts that are shaders, and the text with all but its JavaScript blanked."""
    root = _GRAMMAR.parse(text).tree.root_node
    found = []
    scripts, copied = [], 0
    for match in re.finditer(r"<script\b", text, re.IGNORECASE):
        opener = root.descendant_for_byte_range(match.start(), match.start() + 1)
        tag = opener.parent if opener else None
        body = tag.next_sibling if tag and tag.start_byte == match.start() else None
        if tag is None or body is None or body.type != "raw_text":
            continue
        attributes = _attributes(text, tag)
        type, content = attributes.get("type", "").strip().lower(), verbatim(text, tag.end_byte, body.end_byte, {})
        if _JAVASCRIPT_TYPE.fullmatch(type):
            scripts += [" " * (content.start - copied - 2), "\n;", content.text]
            copied = content.end
        elif _SHADER_TYPE.match(type) or glsl.has_version(content.text):
            bare = javascript.compiles_shaders(text) or glsl.has_version(content.text)
            injected = not bare or "ShaderMaterial" in text
            found.append(glsl.region(file, [content], attributes.get("id", ""), False, injected, type))
    return list(filter(None, found)), "".join(scripts)


def _attributes(text: str, tag: Node) -> dict[str, str]:
    written = (text[child.start_byte : child.end_byte] for child in tag.children if child.type == "attribute")
    pairs = (attribute.partition("=") for attribute in written)
    return {name.strip().lower(): value.strip().strip("\"'") for name, _, value in pairs}
