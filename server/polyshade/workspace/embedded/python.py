"""Strings in Python: the arguments of islpy's, namedisl's and loopy's functions, marked strings, and shaders."""

import re
import unicodedata

import tree_sitter_python
from tree_sitter import Node

from polyshade.syntax.parsing import Grammar
from polyshade.workspace.embedded import isl
from polyshade.workspace.embedded import parts as values
from polyshade.workspace.embedded.host import Host
from polyshade.workspace.embedded.parts import Part
from polyshade.workspace.embedded.region import Region

_GRAMMAR = Grammar(tree_sitter_python.language(), "_")
_ESCAPE = re.compile(
    r"""\\(?:\r\n|[\r\n\\'"abfnrtv]|[0-7]{1,3}|x\h{2}|u\h{4}|U\h{8}|N\{[^{}]*\})""".replace(r"\h", "[0-9a-fA-F]")
)
_DOUBLED_BRACE = re.compile(r"\{\{|\}\}")
_IMPORTS = frozenset({"import_statement", "import_from_statement"})
_CLASSES = frozenset(isl.READERS.values())
_KEEP_MEANING = frozenset({"strip", "lstrip", "rstrip", "encode", "dedent", "cleandoc"})

_READERS = {
    # `Id("x")` names an identifier and reads nothing.
    **{f"islpy.{reader}": reader for reader in _CLASSES - {"Id"}},
    **{f"isl.{name}": reader for name, reader in isl.READERS.items()},
    **{f"isl.{reader}": reader for reader in _CLASSES - {"Id"}},
    **{
        f"namedisl.make_{name}": isl.READERS[name] for name in ("set", "map", "basic_set", "basic_map", "aff", "pw_aff")
    },
    "namedisl.make_pw_qpolynomial": "PwQPolynomial",
}
_KERNEL_MAKERS = ("loopy.make_kernel", "loopy.make_function", "loopy.parse_domains")
_KNOWN = frozenset({*_READERS, *_KERNEL_MAKERS, "loopy.assume"})


def code_tree(file: str, text: str) -> Node:
    return _Python(file, text, _GRAMMAR).tree_at(0)


def regions(file: str, text: str) -> list[Region]:
    return _Python(file, text, _GRAMMAR).regions()


def _unescaped(sequence: str) -> str:
    if sequence[1] != "N":
        return values.unescaped(sequence)
    try:
        return unicodedata.lookup(sequence[3:-1])
    except KeyError:
        return values.HOLE


class _Python(Host):
    LITERALS = frozenset({"string"})
    BINDINGS = frozenset({"assignment", "keyword_argument", "pair", "default_parameter"})

    def tree_at(self, offset: int) -> Node:
        return self.scan.root(self.grammar)

    def literal(self, node: Node) -> list[Part]:
        opener, *content = node.children
        prefix, quote = re.split(r"(?=['\"`])", self.source(opener).lower(), maxsplit=1)
        raw, interpolates = "r" in prefix, "f" in prefix or "t" in prefix
        quoting = values.escaping(quote[0], multiline=len(quote) == 3)
        if raw:
            quoting = dict.fromkeys(quoting.keys() - {"\\"})
        if interpolates:
            quoting |= {"{": "{{", "}": "}}"}
        closer = content[-1] if content and content[-1].type == "string_end" else None
        # The closer of a raw string can take in the backslashes before it.
        end = closer.end_byte - len(quote) if closer and not closer.is_missing else node.end_byte
        parts, start = [], opener.end_byte
        for field in (*(child for child in content if child.type == "interpolation"), None):
            stretch = [values.verbatim(self.text, start, field.start_byte if field else max(start, end), quoting)]
            if not raw:
                stretch = values.substituted(stretch, _ESCAPE, _unescaped)
            if interpolates:
                stretch = values.substituted(stretch, _DOUBLED_BRACE, lambda braces: braces[0])
            parts += stretch
            if field:
                parts.append(values.hole(field.start_byte, start := field.end_byte))
        return parts

    def source_of(self, node: Node) -> Node | None:
        if node.type == "binary_operator" and self.source(node.child_by_field_name("operator")) == "%":
            return node.child_by_field_name("left")
        function, word = node.child_by_field_name("function"), self._called(node)
        if word in ("dedent", "cleandoc"):
            return self._argument(node, 0, "text")
        if function and (word in _KEEP_MEANING or word in ("format", "format_map")):
            return function.child_by_field_name("object")
        return None

    def derived(self, node: Node) -> list[Part] | None:
        source = self.source_of(node)
        if source is None:
            return None
        parts = self.value(source)
        if self._called(node) in _KEEP_MEANING:
            return parts
        return values.formatted(parts, values.BRACE_FIELDS if node.type == "call" else values.PERCENT_FIELDS)

    def _called(self, node: Node) -> str:
        function = node.child_by_field_name("function")
        return self.source(function and (function.child_by_field_name("attribute") or function))

    def _argument(self, call: Node, position: int | None, *keywords: str) -> Node | None:
        listed = call.child_by_field_name("arguments")
        arguments = [child for child in listed.named_children if child.type != "comment"] if listed else []
        for index, argument in enumerate(arguments):
            if argument.type == "keyword_argument":
                if self.source(argument.child_by_field_name("name")) in keywords:
                    return argument.child_by_field_name("value")
            elif index == position:
                return argument
        return None

    def find_calls(self) -> None:
        imported = self._imports()
        words = {name.rpartition(".")[2] for name in _KNOWN} | {"read_from_str"}
        words |= {alias for alias, name in imported.items() if name in _KNOWN}
        for match in re.finditer(r"\b(\w++)\s*+\(", self.text):
            call = self.around(match.start(), frozenset({"call"}), 2) if match[1] in words else None
            function = call.child_by_field_name("function") if call else None
            if call and function and function.end_byte == match.end(1) and not self._expects_failure(call):
                head, *rest = re.sub(r"[\s\\]", "", self.source(function)).split(".")
                self._add_call(call, [*imported.get(head, head).split("."), *rest])

    def _add_call(self, call: Node, path: list[str]) -> None:
        name = f"{path[0]}.{path[-1]}" if len(path) > 1 else ""
        if name and path[-1] == "read_from_str" and path[-2] in _CLASSES:
            if argument := self._argument(call, 1, "str", "s"):
                self.add_isl(argument, path[-2])
        elif name in _READERS and (argument := self._argument(call, 0, "s")):
            self.add_isl(argument, _READERS[name])
        elif name in _KERNEL_MAKERS:
            self._add_domains(self._argument(call, 0, "domains"))
            self._add_assumptions(self._argument(call, None, "assumptions"))
        elif name == "loopy.assume":
            self._add_assumptions(self._argument(call, 1, "assumptions"))

    def _add_domains(self, argument: Node | None) -> None:
        if argument is None:
            return
        argument = self.assigned(argument)
        for string in argument.named_children if argument.type in ("list", "tuple") else [argument]:
            parts = self.value(string)
            # loopy declares the parameters unless the text starts with a list of them.
            implicit = not values.text_of(parts).lstrip().startswith("[")
            self.add(string, isl.region(self.file, parts, self.name_of(string), "Set", implicit))

    def _add_assumptions(self, argument: Node | None) -> None:
        if argument:
            parts = values.wrapped("{ : ", self.value(argument), " }")
            self.add(argument, isl.region(self.file, parts, "assumptions", "Set", implicit_parameters=True))

    def _expects_failure(self, call: Node) -> bool:
        """A test that hands isl bad text on purpose is working code."""
        node: Node | None = call
        while node := node and node.parent:
            if node.type == "with_statement":
                if re.search(r"\b(?:raises|assertRaises\w*)\s*\(", self.source(node.named_children[0])):
                    return True
        return False

    def _imports(self) -> dict[str, str]:
        """The dotted name behind each name that comes from a module that we know."""
        imported: dict[str, str] = {}
        for match in re.finditer(r"\b(?:islpy|isl|namedisl|loopy)\b(?=[\w.]*[ \t]+(?:import|as)\b)", self.text):
            statement = self.around(match.start(), _IMPORTS)
            if statement is None:
                continue
            module = self.source(statement.child_by_field_name("module_name"))
            if any(child.type == "wildcard_import" for child in statement.children):
                imported |= {name.rpartition(".")[2]: name for name in _KNOWN if name.startswith(f"{module}.")}
            for entry in statement.children_by_field_name("name"):
                name = self.source(entry.child_by_field_name("name") or entry)
                alias = self.source(entry.child_by_field_name("alias")) or name
                imported[alias] = f"{module}.{name}" if module else name
        return imported
