"""What the programming languages share: string expressions, the comments that mark them, and `#version` strings."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from tree_sitter import Node

from polyshade.syntax.parsing import Grammar
from polyshade.workspace.embedded import glsl, isl
from polyshade.workspace.embedded.parts import HOLE, Part, hole, substituted, text_of
from polyshade.workspace.embedded.region import Region
from polyshade.workspace.embedded.scanning import scan_of

MARK = re.compile(r"(?:#|//|/\*+)[ \t]*(?:language[ \t]*=[ \t]*)?(isl|glsl)[ \t]*(?:\*/|(?=[\r\n]|\Z))", re.I)
_QUOTE = re.compile(r"[\"'`]")
_VERSION = re.compile(r"#[ \t]*version[ \t]")
_REPLACED = re.compile(r"""\.replace(?:All)?\(\s*["']((?=\W*_*[A-Z])[^\sa-z"'\\]{3,})["']""")
_REWORKING = (
    re.compile(r"\b(\w++)\s*+(?:[+%\]}]|<<|\.\s*(?:replace|format|append|insert|concat|split))"),
    re.compile(r"(?:[+%{\[]|<<)\s*+(\w+)"),
    re.compile(r"(?:replace|format|\bsub|printf|strcat|Template|append)\w*+\(([^()]*)"),
)
"""What joins or changes strings, with the names next to it."""
_WORD = re.compile(r"[A-Za-z_$][\w$]*")
_NAME_FIELDS = ("left", "name", "key", "declarator", "property", "designator")
_STATEMENTS_SEARCHED = 50
_MARK_REACH = 80


class Host(ABC):
    """Candidates are found in the text and confirmed in the tree, which is far quicker than walking it."""

    LITERALS: ClassVar[frozenset[str]]
    """The types of the nodes that `literal` reads."""
    BINDINGS: ClassVar[frozenset[str]]
    """The types of the nodes that give a value a name."""

    def __init__(self, file: str, text: str, grammar: Grammar) -> None:
        self.file = file
        self.text = text
        self.scan = scan_of(file, text)
        self.grammar = grammar
        self._found: dict[int, Region] = {}

    def tree_at(self, offset: int) -> Node:
        """It may hold no more than the statement there; a host that looks further overrides this."""
        return self.scan.root_near(self.grammar, offset)

    @abstractmethod
    def literal(self, node: Node) -> list[Part]: ...

    @abstractmethod
    def find_calls(self) -> None:
        """Adds the strings that the code hands to something known."""

    def derived(self, node: Node) -> list[Part] | None:
        """The value of an expression that only this language has, such as a call of `format`."""
        return None

    def source_of(self, node: Node) -> Node | None:
        """The string expression within `node` that `derived` starts from."""
        return None

    def injects(self, shader: str) -> bool:
        """Whether an engine may add declarations to a shader that looks whole."""
        return False

    def regions(self) -> list[Region]:
        self.find_calls()
        self._find_marked()
        self._find_versioned()
        apart: list[Region] = []
        for region in sorted(self._found.values(), key=lambda region: region.span):
            # A string in another's hole is left out, so that a place belongs to one region.
            if not apart or region.span.start >= apart[-1].span.end:
                apart.append(region)
        return apart

    def source(self, node: Node | None) -> str:
        return self.text[node.start_byte : node.end_byte] if node else ""

    def around(self, offset: int, types: frozenset[str], levels: int = 4) -> Node | None:
        node = self.tree_at(offset).descendant_for_byte_range(offset, offset + 1)
        while node and node.type not in types and levels:
            node, levels = node.parent, levels - 1
        return node if node and node.type in types else None

    def value(self, node: Node) -> list[Part]:
        parts: list[Part] = []
        pending = [node]
        while pending:
            node = pending.pop()
            if node.type in self.LITERALS:
                parts += self.literal(node)
            elif members := self._members(node):
                pending += reversed(members)
            else:
                parts += self.derived(node) or [hole(node.start_byte, node.end_byte)]
        return parts

    def add_isl(self, argument: Node, reader: str | None) -> None:
        string = self.assigned(argument)
        self.add(string, isl.region(self.file, self.value(string), self.name_of(string), reader))

    def add_glsl(self, string: Node) -> None:
        parts, name = self.value(string), self.name_of(string)
        reworked = self._is_reworked(string, name)
        if reworked and self._placeholders:
            parts = substituted(parts, self._placeholders, lambda _: HOLE)
        self.add(string, glsl.region(self.file, parts, name, reworked, self.injects(text_of(parts))))

    @cached_property
    def _placeholders(self) -> re.Pattern[str] | None:
        """The words in capitals that the program replaces in some string."""
        words = sorted({match[1] for match in self.scan.matches(_REPLACED)}, key=len, reverse=True)
        return re.compile("|".join(map(re.escape, words))) if words else None

    def add(self, string: Node, region: Region | None) -> None:
        if region:
            self._found.setdefault(string.start_byte, region)

    def name_of(self, string: Node) -> str:
        binding = string.parent
        if binding and binding.type == "argument_list":
            binding = binding.parent
        if binding is None or binding.type not in self.BINDINGS:
            return ""
        target = next(filter(None, map(binding.child_by_field_name, _NAME_FIELDS)), None)
        words = _WORD.findall(re.sub(r"\[\w*\]", "", self.source(target)))
        return words[-1] if words else ""

    def assigned(self, argument: Node) -> Node:
        """For a variable, its value, if the last statement of the same block to mention it assigns one."""
        statement: Node | None = argument.parent if self.source(argument).isidentifier() else None
        while statement and not statement.type.endswith(("statement", "declaration")):
            if "lambda" in statement.type or statement.type.endswith(("comprehension", "generator_expression")):
                return argument
            statement = statement.parent
        if statement is None or statement.type.startswith(("for", "while", "do")):
            return argument
        name = self.source(argument)
        mention = re.compile(rf"\b{re.escape(name)}\b")
        for _ in range(_STATEMENTS_SEARCHED):
            statement = statement.prev_named_sibling
            if statement is None or statement.type == "labeled_statement":
                break
            if statement.type != "comment" and mention.search(self.text, statement.start_byte, statement.end_byte):
                for binding in statement.named_children:
                    value = binding.child_by_field_name("right") or binding.child_by_field_name("value")
                    if value and self.name_of(value) == name and not self._is_indirect(binding, value):
                        return value
                break
        return argument

    def _is_indirect(self, binding: Node, value: Node) -> bool:
        return re.search(r"[.+%>]", self.text[binding.start_byte : value.start_byte]) is not None

    def _members(self, node: Node) -> list[Node]:
        """The operands of what joins strings, or only groups one."""
        joins = node.type.startswith("binary_") and self.source(node.child_by_field_name("operator")) == "+"
        if joins or node.type in ("concatenated_string", "parenthesized_expression"):
            return [child for child in node.named_children if child.type != "comment"]
        return []

    def string_at(self, offset: int) -> Node | None:
        """The whole string expression of which the literal at the offset is a part."""
        node = self.around(offset, self.LITERALS, 2)
        while node and (parent := node.parent):
            if not self._members(parent):
                outer = [parent, parent.parent]
                parent = next((above for above in outer if above and self.source_of(above) == node), None)
                if parent is None:
                    break
            node = parent
        return node

    def _find_versioned(self) -> None:
        seen = 0
        for match in self.scan.matches(_VERSION):
            if match.start() >= seen and (string := self.string_at(match.start())):
                seen = string.end_byte
                if string.start_byte not in self._found and glsl.has_version(text_of(self.value(string))):
                    self.add_glsl(string)

    def _find_marked(self) -> None:
        for mark in self.scan.matches(MARK):
            comment = self.around(mark.start(), frozenset({"comment"}), 0)
            if comment is None or comment.start_byte != mark.start():
                continue
            language = mark[1].lower()
            for string in self._near(mark):
                attached = mark[0].endswith("*/") and not self.text[mark.end() : string.start_byte].strip()
                # On a line of its own, `# isl` may be a heading, and the next string something else.
                signs = "{" if language == "isl" else "[;#]"
                if (attached and string.start_byte >= mark.end()) or re.search(signs, text_of(self.value(string))):
                    if language == "isl":
                        self.add_isl(string, None)
                    else:
                        self.add_glsl(string)
                    break

    def _near(self, mark: re.Match[str]) -> Iterator[Node]:
        """The strings that a comment may mean, likeliest first: after it, before it on its line, on the next line."""
        text = self.text
        line_start = max(text.rfind("\n", 0, mark.start()), text.rfind("\r", 0, mark.start())) + 1
        line_end, next_end = (match.end() for match in _line_ends(text, mark.end()))
        after = _QUOTE.finditer(text, mark.end(), min(line_end, mark.end() + _MARK_REACH))
        ends_line = not text[mark.end() : line_end].strip()
        before = list(_QUOTE.finditer(text, line_start, mark.start()))[::-1] if ends_line else []
        leads = ends_line and text[line_start : mark.start()].rstrip()[-1:] in "(=:[\ufeff"
        below = _QUOTE.finditer(text, line_end, next_end) if leads else ()
        for quotes in (after, before, below):
            yield from filter(None, (self.string_at(quote.start()) for quote in quotes))

    def _is_reworked(self, string: Node, name: str) -> bool:
        """Whether the program may join the string to others, or replace some of it."""
        if string.parent is None or string.parent.type not in (*self.BINDINGS, "argument_list", "export_statement"):
            return True
        if not name:
            return string.parent.type == "argument_list"
        return self.scan.captures(name, _REWORKING)


def _line_ends(text: str, offset: int) -> tuple[re.Match[str], re.Match[str]]:
    line = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)?")
    first = next(line.finditer(text, offset))
    return first, next(line.finditer(text, first.end()))
