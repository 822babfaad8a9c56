"""Strings in C and C++: the arguments of isl's readers and constructors, marked strings, and shaders."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from tree_sitter import Node

from polyshade.syntax.parsing import Grammar
from polyshade.workspace.embedded import c_macros, glsl, isl, tiramisu
from polyshade.workspace.embedded import parts as values
from polyshade.workspace.embedded.host import MARK, Host
from polyshade.workspace.embedded.parts import Part
from polyshade.workspace.embedded.region import Region

_ESCAPE = re.compile(r"\\(?:\r\n|[0-7]{1,3}|x[0-9a-fA-F]+|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_READER = re.compile(
    r"\bisl_(\w+)_read_from_str\s*\(|\bisl\s*::\s*(?:(?:checked|noexceptions)\s*::\s*)?(\w++)\s*+(?:\w++\s*+)?[({]"
)
# `isl::set s(ctx, text)` has the form of a function's declaration.
_ARGUMENTS = frozenset({"argument_list", "initializer_list", "parameter_list"})
_CONTINUES = re.compile(r"(?:\s|//.*+|/\*(?s:.*?)\*/)*+[\w#\"]")
_CONTINUES_IN_MACRO = re.compile(r"(?:[ \t]|\\\r?\n|/\*.*?\*/)*+[\w#\"]")
_DEFINES = frozenset({"preproc_def", "preproc_function_def"})
_VERSION = re.compile(r"#[ \t]*version")


@cache
def _grammar(plain_c: bool) -> Grammar:
    if plain_c:
        import tree_sitter_c

        return Grammar(tree_sitter_c.language(), "_")
    import tree_sitter_cpp

    return Grammar(tree_sitter_cpp.language(), "_")


def code_tree(file: str, text: str) -> Node:
    return _C(file, text, _grammar(file.endswith(".c"))).tree_at(0)


def regions(file: str, text: str) -> list[Region]:
    code = _C(file, text, _grammar(file.endswith(".c")))
    found = code.regions()
    return [*found, *_Macros(code).regions()]


class _C(Host):
    LITERALS = frozenset({"string_literal", "raw_string_literal"})
    BINDINGS = frozenset({"init_declarator", "assignment_expression", "field_declaration", "initializer_pair"})
    CONTINUES = _CONTINUES

    def __init__(self, file: str, text: str, grammar: Grammar) -> None:
        super().__init__(file, text, grammar)
        self.read_names: dict[str, tuple[str, bool]] = {}
        """The reader of each name that is a whole argument and may be a macro, as `add_argument` takes it."""

    def tree_at(self, offset: int) -> Node:
        return self.scan.root(self.grammar)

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
        if self.CONTINUES.match(self.text, node.end_byte):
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
        for match in self.scan.matches(_READER):
            reader = isl.READERS.get(match[1] or match[2])
            if reader and len(arguments := self._arguments_after(match)) == 2:
                self.add_argument(arguments[1], reader, is_certain=True)
        for match in self.scan.matches(tiramisu.CALL) if self.scan.has(tiramisu.CLUE) else ():
            for argument, reader in zip(self._arguments_after(match), tiramisu.readers(match), strict=False):
                self.add_argument(argument, reader, is_certain=False)

    def add_argument(self, argument: Node, reader: str, is_certain: bool) -> None:
        """`is_certain`: the function takes nothing but isl text there."""
        string = self.assigned(argument)
        if self.source(string).isidentifier():
            self.read_names.setdefault(self.source(string), (reader, is_certain))
        elif is_certain or tiramisu.is_notation(values.text_of(self.value(string))):
            self.add_isl(string, reader)

    def _arguments_after(self, call: re.Match[str]) -> list[Node]:
        listed = self.around(call.end() - 1, _ARGUMENTS, 1)
        return self._arguments(listed) if listed and listed.start_byte == call.end() - 1 else []

    def _arguments(self, listed: Node | None) -> list[Node]:
        return [child for child in listed.named_children if child.type != "comment"] if listed else []


class _Macros(_C):
    """The same search in the bodies of `#define`s, where a string also counts if the code reads its macro."""

    CONTINUES = _CONTINUES_IN_MACRO

    def __init__(self, code: _C) -> None:
        super().__init__(code.file, code.text, _grammar(plain_c=False))
        self.read_names = code.read_names
        self._defines = list(self._telling_defines(code))

    def _telling_defines(self, code: _C) -> Iterator[re.Match[str]]:
        for define in code.scan.matches(c_macros.DEFINE):
            written = c_macros.comment_before(self.text, define) + define[0]
            clues = (_READER, _VERSION, MARK, tiramisu.CALL)
            if '"' in define["body"] and (
                define["name"] in self.read_names or any(clue.search(written) for clue in clues)
            ):
                if c_macros.is_parsable(define) and code.around(define.start(), _DEFINES, 1):
                    yield define

    def tree_at(self, offset: int) -> Node:
        return self._root

    @cached_property
    def _root(self) -> Node:
        return self.grammar.parse(c_macros.as_statements(self.text, self._defines)).tree.root_node

    def regions(self) -> list[Region]:
        return super().regions() if self._defines else []

    def injects(self, shader: str) -> bool:
        """Other literals may stand before the macro."""
        return not glsl.has_version(shader)

    def find_calls(self) -> None:
        super().find_calls()
        for define in self._defines:
            binding = self.around(define.start("name"), self.BINDINGS, 1)
            string = binding.child_by_field_name("right") if binding and not define["parameters"] else None
            if string and define["name"] in self.read_names:
                self.add_argument(string, *self.read_names[define["name"]])
