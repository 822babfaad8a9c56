"""The sets and maps in Polly's JSON descriptions of a loop nest."""

import re

import tree_sitter_json

from polyshade.syntax.parsing import Grammar
from polyshade.workspace.embedded import isl
from polyshade.workspace.embedded.parts import escaping, substituted, unescaped, verbatim
from polyshade.workspace.embedded.region import Region

_GRAMMAR = Grammar(tree_sitter_json.language(), " ")
_ESCAPE = re.compile(r'\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])')
_READERS = {"context": "Set", "domain": "Set", "schedule": "Map", "relation": "Map"}


def regions(file: str, text: str) -> list[Region]:
    found = []
    pending = [_GRAMMAR.parse(text).tree.root_node]
    while pending:
        node = pending.pop()
        pending += node.named_children
        key, value = node.child_by_field_name("key"), node.child_by_field_name("value")
        if key and value and value.type == "string" and not value.has_error:
            name = text[key.start_byte + 1 : key.end_byte - 1]
            content = verbatim(text, value.start_byte + 1, value.end_byte - 1, escaping('"'))
            if name in _READERS:
                found.append(isl.region(file, substituted([content], _ESCAPE, unescaped), name, _READERS[name]))
    return list(filter(None, found))
