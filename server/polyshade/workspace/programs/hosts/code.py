"""The few shapes of host code that we follow, whatever the language: calls, literal strings and named values."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Generic, TypeVar

from tree_sitter import Node

from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.workspace import embedded
from polyshade.workspace.embedded.scanning import scan_of

Value = TypeVar("Value")

ARGUMENTS = frozenset({"argument_list", "arguments"})
STRINGS = frozenset({"string", "string_literal", "raw_string_literal", "template_string"})
_NAMES = frozenset(
    {"identifier", "shorthand_property_identifier", "member_expression", "field_expression", "attribute"}
)
_TRANSPARENT = frozenset(
    {"parenthesized_expression", "non_null_expression", "as_expression", "cast_expression", "await_expression"}
)
_BINDINGS = frozenset(
    {"variable_declarator", "init_declarator", "assignment", "assignment_expression", "pair", "initializer_pair"}
    | {"field_definition", "public_field_definition"}
)
_TARGET_FIELDS = ("left", "name", "key", "declarator", "property", "designator")
_BLOCKS = frozenset({"statement_block", "compound_statement", "block", "program", "translation_unit", "module"})
_LITERAL = re.compile(r"""[bLu8]{0,2}(["'`])([^"'`\\${}\r\n]+)\1(?:\.encode\([^()]*\))?""")
_LAST_WORD = re.compile(r"([A-Za-z_$][\w$]*)(?:\[\d*\])?\Z")


class Code:
    """Candidates are found in the text and confirmed in the tree, which is parsed only once there is one."""

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.text = text
        self.scan = scan_of(file, text)

    @cached_property
    def _root(self) -> Node | None:
        return embedded.code_tree(self.file, self.text)

    def source(self, node: Node | None) -> str:
        return self.text[node.start_byte : node.end_byte] if node else ""

    def node_at(self, start: int, end: int) -> Node | None:
        return self._root.descendant_for_byte_range(start, end) if self._root else None

    def calls(self, callee: re.Pattern[str]) -> Iterator[tuple[re.Match[str], Node]]:
        """The pattern ends with the opening parenthesis. Each match comes with its list of arguments."""
        for match in self.scan.matches(callee):
            opener = self.node_at(match.end() - 1, match.end())
            if opener and opener.parent and opener.parent.type in ARGUMENTS and opener.type == "(":
                yield match, opener.parent

    def literal(self, node: Node) -> tuple[str, Span] | None:
        """A string without escapes and fields, and where its characters are."""
        found = _LITERAL.fullmatch(self.text, node.start_byte, node.end_byte)
        return (found[2], Span(self.file, *found.span(2))) if found else None

    def name_of(self, node: Node | None) -> str:
        """The last word of `loc`, `this.loc` or `char *loc[]`."""
        source = self.source(node).strip("\"'")
        found = _LAST_WORD.search(source[-200:])
        return found[1] if found else ""


def members(listing: Node) -> list[Node]:
    return [child for child in listing.named_children if child.type != "comment"]


def outermost(node: Node) -> Node:
    """With the parentheses and casts around it."""
    while node.parent and node.parent.type in _TRANSPARENT:
        node = node.parent
    return node


def innermost(node: Node) -> Node:
    while node.type in _TRANSPARENT and node.named_children:
        node = node.child_by_field_name("value") or node.named_children[0]
    return node


def target_of(value: Node) -> Node | None:
    """What a value is given to."""
    binding = outermost(value).parent
    if binding is None or binding.type not in _BINDINGS:
        return None
    target = next(filter(None, map(binding.child_by_field_name, _TARGET_FIELDS)), None)
    return target if target and target.end_byte <= value.start_byte else None


def _ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        node = node.parent
        yield node


class _Binding(NamedTuple):
    target: Node
    end: int


class Bindings(Generic[Value]):
    """The names that some values are given to, and which of them a later use of a name surely means."""

    def __init__(self, code: Code) -> None:
        self._code = code
        self._by_name: dict[str, list[tuple[_Binding, Value]]] = {}

    @property
    def names(self) -> list[str]:
        return list(self._by_name)

    def add(self, target: Node, end: int, value: Value) -> None:
        """`end` is that of the expression that gives the value."""
        if name := self._code.name_of(target):
            self._by_name.setdefault(name, []).append((_Binding(target, end), value))

    def meanings(self, use: Node) -> list[Value]:
        """One, where the text leads straight from a binding to the use; else all, if nothing else has the name."""
        use = innermost(use)
        name = self._code.name_of(use) if use.type in _NAMES else ""
        bound = self._by_name.get(name, [])
        is_plain = self._code.source(use) == name
        scopes = list(_ancestors(use)) if bound else []
        reach = self._parameter_reach(name, scopes) if is_plain else 0
        for binding, value in sorted(bound, key=lambda pair: -pair[0].end):
            if (
                reach <= binding.target.start_byte
                and binding.end <= use.start_byte
                and self._leads(binding, use, scopes)
            ):
                return [value] if not any(self._writes(name, binding.end, use.start_byte)) else []
        if reach or not bound:
            return []
        targets = {binding.target.end_byte for binding, _ in bound}
        is_alone = targets.issuperset(self._writes(name, 0, len(self._code.text)))
        return [value for _, value in bound] if is_alone else []

    def _leads(self, binding: _Binding, use: Node, scopes: list[Node]) -> bool:
        """The binding names this very expression, in a block around the use."""
        block = next((node for node in _ancestors(binding.target) if node.type in _BLOCKS), None)
        is_property = binding.target.parent is not None and binding.target.parent.type.endswith(("pair", "definition"))
        written = self._code.source(binding.target).lstrip("*& ").removesuffix("[]")
        return block in scopes and not is_property and written == self._code.source(use)

    def _parameter_reach(self, name: str, scopes: list[Node]) -> int:
        """Where the innermost function that has a parameter of this name starts, if there is one."""
        mention = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
        for scope in scopes:
            is_function = scope.type.endswith(("function", "function_definition", "lambda"))
            listing = scope.child_by_field_name("parameters") or scope.child_by_field_name("parameter")
            listing = listing or (scope.child_by_field_name("declarator") if is_function else None)
            if listing and mention.search(self._code.source(listing)):
                return listing.end_byte
        return 0

    def _writes(self, name: str, start: int, end: int) -> Iterator[int]:
        """Where the name ends in each assignment of something other than a placeholder."""
        write = re.compile(rf"{re.escape(name)}(?=\s*+[-+|]?=(?!=|>|\s*+(?:-1|0|null|None|NULL|nullptr)\b))")
        text = self._code.text
        for found in write.finditer(text, start, end):
            before = text[found.start() - 1 : found.start()]
            node = None if before.isalnum() or before in ("_", "$") else self._code.node_at(*found.span())
            if (
                node
                and node.type.endswith("identifier")
                and not (node.parent and node.parent.type == "keyword_argument")
            ):
                yield found.end()
