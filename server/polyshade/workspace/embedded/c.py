"""Strings in C and C++: the arguments of isl's readers and constructors, marked strings, and shaders."""

import re
from functools import cache

from tree_sitter import Node

from polyshade.syntax.parsing import Grammar
from polyshade.workspace.embedded import isl
from polyshade.workspace.embedded import parts as values
from polyshade.workspace.embedded.host import Host
from polyshade.workspace.embedded.parts import Part
from polyshade.workspace.embedded.region import Region

_ESCAPE = re.compile(r"\\(?:\r\n|[0-7]{1,3}|x[0-9a-fA-F]+|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_READER = re.compile(
    r"\bisl_(\w+)_read_from_str\s*\(|\bisl\s*::\s*(?:(?:checked|noexceptions)\s*::\s*)?(\w++)\s*+(?:\w++\s*+)?[({]"
)
# `isl::set s(ctx, text)` has the form of a function's declaration.
_ARGUMENTS = frozenset({"argument_list", "initializer_list", "parameter_list"})
_CONTINUES = re.compile(r"(?:\s|//.*+|/\*(?s:.*?)\*/)*+[\w#\"]")


@cache
def _grammar(plain_c: bool) -> Grammar:
    if plain_c:
        import tree_sitter_c

        return Grammar(tree_sitter_c.language(), "_")
    import tree_sitter_cpp

    return Grammar(tree_sitter_cpp.language(), "_")


def regions(file: str, text: str) -> list[Region]:
    return _C(file, text, _grammar(file.endswith(".c"))).regions()


class _C(Host):
    LITERALS = frozenset({"string_literal", "raw_string_literal"})
    BINDINGS = frozenset({"init_declarator", "assignment_expression", "field_declaration", "initializer_pair"})

    def literal(self, node: Node) -> list[Part]:
        source = self.source(node)
        opener = source.find('"') + 1
        if node.type == "raw_string_literal":
            fence = source.find("(") + 1 - opener
            return [values.verbatim(self.text, node.start_byte + opener + fence, node.end_byte - fence - 1, {})]
        start, end = node.start_byte + opener, node.end_byte - source[opener:].endswith('"')
        content = values.verbatim(self.text, start, end, values.escaping('"'))
        return values.substituted([content], _ESCAPE, values.unescaped)

    def value(self, node: Node) -> list[Part]:
        parts = super().value(node)
        # A macro call or an `#if` between literals ends the expression early in the tree.
        if _CONTINUES.match(self.text, node.end_byte):
            parts.append(values.hole(node.end_byte, node.end_byte))
        terminator = values.text_of(parts).find("\0")
        return values.sliced(parts, 0, terminator) if terminator > 0 else parts

    def source_of(self, node: Node) -> Node | None:
        """`std::string("...")`, `s.c_str()`, and the first argument of `std::format`."""
        function = node.child_by_field_name("function")
        arguments = self._arguments(node.child_by_field_name("arguments"))
        if function and self.source(function.child_by_field_name("field")) in ("c_str", "data"):
            return function.child_by_field_name("argument")
        name = self.source(function)
        plain = name in ("std::string", "string") and len(arguments) == 1
        return arguments[0] if arguments and (plain or name in ("std::format", "fmt::format")) else None

    def derived(self, node: Node) -> list[Part] | None:
        source = self.source_of(node)
        if source is None:
            return None
        formats = self.source(node.child_by_field_name("function")).endswith("::format")
        return values.formatted(self.value(source), values.BRACE_FIELDS) if formats else self.value(source)

    def find_calls(self) -> None:
        for match in _READER.finditer(self.text):
            reader = isl.READERS.get(match[1] or match[2])
            listed = self.around(match.end() - 1, _ARGUMENTS, 1)
            arguments = self._arguments(listed) if listed and listed.start_byte == match.end() - 1 else []
            if reader and len(arguments) == 2:
                self.add_isl(arguments[1], reader)

    def _arguments(self, listed: Node | None) -> list[Node]:
        return [child for child in listed.named_children if child.type != "comment"] if listed else []
