"""The protocol's nearest symbol and completion kinds for each of ours."""

from lsprotocol.types import CompletionItemKind as Item
from lsprotocol.types import SymbolKind as Symbol

from polyshade.ide.records import Kind

_KINDS: dict[Kind, tuple[Symbol, Item]] = {
    "function": (Symbol.Function, Item.Function),
    "variable": (Symbol.Variable, Item.Variable),
    "parameter": (Symbol.Variable, Item.Variable),
    "constant": (Symbol.Constant, Item.Constant),
    "struct": (Symbol.Struct, Item.Struct),
    "block": (Symbol.Interface, Item.Interface),
    "field": (Symbol.Field, Item.Field),
    "type": (Symbol.Class, Item.Class),
    "macro": (Symbol.Constant, Item.Constant),
    "keyword": (Symbol.Key, Item.Keyword),
    "operator": (Symbol.Operator, Item.Operator),
    "loop": (Symbol.Array, Item.Keyword),
    "object": (Symbol.Object, Item.Value),
    "statement": (Symbol.Method, Item.Method),
    "node": (Symbol.Namespace, Item.Module),
    "key": (Symbol.Key, Item.Property),
    "extension": (Symbol.Module, Item.Module),
    "file": (Symbol.File, Item.File),
    "folder": (Symbol.Package, Item.Folder),
}

# A client that lists no kinds knows only those of the first version of LSP.
_OLDER_SYMBOLS = {Symbol.Struct: Symbol.Class, Symbol.Key: Symbol.Property, Symbol.Operator: Symbol.Function}
_OLDER_SYMBOLS |= {Symbol.Object: Symbol.Variable}
_OLDER_ITEMS = {Item.Constant: Item.Value, Item.Struct: Item.Class, Item.Operator: Item.Keyword, Item.Folder: Item.File}

SYMBOL_KINDS = {kind: (one.value, _OLDER_SYMBOLS.get(one, one).value) for kind, (one, _) in _KINDS.items()}
COMPLETION_KINDS = {kind: (one.value, _OLDER_ITEMS.get(one, one).value) for kind, (_, one) in _KINDS.items()}
