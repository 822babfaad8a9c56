"""Strings in JavaScript and TypeScript: templates with a `glsl` tag, marked strings, and `#version` strings."""

import re
from functools import cache, cached_property

from tree_sitter import Node

from polyshade.syntax.parsing import Grammar
from polyshade.workspace.embedded import glsl
from polyshade.workspace.embedded import parts as values
from polyshade.workspace.embedded.host import Host
from polyshade.workspace.embedded.parts import Part
from polyshade.workspace.embedded.region import Region
from polyshade.workspace.embedded.scanning import scan_of

_ESCAPE = re.compile(r"\\(?:\r\n|x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|u\{[0-9a-fA-F]+\}|.)", re.DOTALL)
_TAG = re.compile(r"\bglsl\s*`")
_MODULE = re.compile(r"\b(?:import|export|require)\b")


@cache
def _grammar(suffix: str) -> Grammar:
    if suffix in ("ts", "mts", "cts", "tsx"):
        import tree_sitter_typescript as typescript

        return Grammar(typescript.language_tsx() if suffix == "tsx" else typescript.language_typescript(), "_")
    import tree_sitter_javascript

    return Grammar(tree_sitter_javascript.language(), "_")


def code_tree(file: str, text: str) -> Node:
    return scan_of(file, text).root(_grammar(file.rpartition(".")[2].lower()))


def regions(file: str, text: str) -> list[Region]:
    return _JavaScript(file, text, _grammar(file.rpartition(".")[2].lower())).regions()


def compiles_shaders(text: str) -> bool:
    """Whether the program hands text to WebGL itself, with no engine between."""
    return "shaderSource" in text and "ShaderMaterial" not in text


def _unescaped(sequence: str) -> str:
    return "a" if sequence == "\\a" else values.unescaped(sequence)


class _JavaScript(Host):
    LITERALS = frozenset({"string", "template_string"})
    BINDINGS = frozenset(
        {"variable_declarator", "assignment_expression", "pair", "field_definition", "public_field_definition"}
    )

    def literal(self, node: Node) -> list[Part]:
        quote = self.text[node.start_byte]
        quoting = values.escaping(quote, multiline=quote == "`")
        raw = self._tag(node.parent) == "String.raw"
        if raw:
            quoting = {"`": None}
        parts, start = [], node.start_byte + 1
        end = node.end_byte - self.source(node)[1:].endswith(quote)
        for field in (*(child for child in node.children if child.type == "template_substitution"), None):
            stretch = [values.verbatim(self.text, start, field.start_byte if field else end, quoting)]
            parts += stretch if raw else values.substituted(stretch, _ESCAPE, _unescaped)
            if field:
                parts.append(values.hole(field.start_byte, start := field.end_byte))
        return parts

    def _tag(self, node: Node | None) -> str:
        return self.source(node and node.child_by_field_name("function"))

    def source_of(self, node: Node) -> Node | None:
        if node.type in ("as_expression", "satisfies_expression"):
            return node.named_children[0]
        function, argument = node.child_by_field_name("function"), node.child_by_field_name("arguments")
        if function and self.source(function.child_by_field_name("property")) in ("trim", "trimStart", "trimEnd"):
            return function.child_by_field_name("object")
        return argument if argument and argument.type == "template_string" else None

    def derived(self, node: Node) -> list[Part] | None:
        source = self.source_of(node)
        return self.value(source) if source else None

    def injects(self, shader: str) -> bool:
        return not self._compiles_shaders and (self._is_module or not glsl.has_version(shader))

    @cached_property
    def _compiles_shaders(self) -> bool:
        return compiles_shaders(self.text)

    @cached_property
    def _is_module(self) -> bool:
        return self.scan.has(_MODULE)

    def find_calls(self) -> None:
        for match in self.scan.matches(_TAG):
            template = self.around(match.end() - 1, self.LITERALS, 1)
            if template and template.start_byte == match.end() - 1 and self._tag(template.parent).endswith("glsl"):
                if string := self.string_at(template.start_byte):
                    self.add_glsl(string)
