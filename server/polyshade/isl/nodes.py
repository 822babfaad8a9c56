"""The nodes of isl text. Every span is in the file's own offsets, also inside a quoted value."""

from collections.abc import Iterator, Sequence
from typing import Literal

from polyshade.isl.token import Token
from polyshade.source.span import Span

Role = Literal["parameter", "set", "input", "output", "existential", "script"]

ObjectKind = Literal[
    "set", "map", "union_set", "union_map", "pw_qpolynomial", "union_pw_qpolynomial", "pw_qpolynomial_fold",
    "union_pw_qpolynomial_fold", "multi_union_pw_aff", "multi_val", "multi_id", "val", "id", "vector", "list",
    "aff", "pw_aff", "multi_aff", "pw_multi_aff", "multi_pw_aff", "union_pw_aff", "union_pw_multi_aff", "space",
    "id_map",
]  # fmt: skip

RecordKind = Literal[
    # schedule tree nodes
    "domain", "context", "filter", "guard", "extension", "mark", "sequence", "set", "leaf", "expansion", "band",
    # flat records
    "schedule_constraints", "access_info", "flow_result", "fixed_box",
    # AST nodes (a block is `Items`) and expressions
    "ast_for", "ast_if", "ast_mark", "ast_user", "ast_op", "ast_id", "ast_val",
    "unknown",
]  # fmt: skip


class Variable:
    """A declared name. `name` keeps its primes. An implicit parameter is declared by its first use."""

    __slots__ = ("implicit", "name", "role", "span", "uses")

    def __init__(self, name: str, role: Role, span: Span, implicit: bool = False) -> None:
        self.name = name
        self.role = role
        self.span = span
        self.implicit = implicit
        self.uses: list[Span] = []


class Node:
    __slots__ = ("span",)
    span: Span

    def children(self) -> Sequence["Node"]:
        return ()

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in the order of the text."""
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children()))


def _present(*nodes: Node | None) -> list[Node]:
    return [node for node in nodes if node is not None]


class Missing(Node):
    """Text that could not be read, or a hole of the host's string."""

    __slots__ = ()

    def __init__(self, span: Span) -> None:
        self.span = span


class Constant(Node):
    """`3`, `2^10`, `infty`, `NaN`, `true`, `false`, or a YAML or iscc word or string (without its quotes)."""

    __slots__ = ("text", "value")

    def __init__(self, span: Span, text: str, value: int | None = None) -> None:
        self.span = span
        self.text = text
        self.value = value
        """None for what is no integer, and for one too large to compute."""


class Name(Node):
    """A use of a variable."""

    __slots__ = ("text", "variable")

    def __init__(self, span: Span, text: str, variable: Variable | None) -> None:
        self.span = span
        self.text = text
        self.variable = variable


class Operation(Node):
    """
    `op` is one of
    - arithmetic: `+ - * / // % ^`, `neg`, and `juxtapose` for `2i`, with two operands (`neg`: one). `mod` is `%`.
    - functions: `min max floor ceil floord ceild`; `[e]` is `floor`.
    - logic: `and`, `or` (any number of operands, with one token between each two), `implies`, `not`.
    - in a tuple: `?` (condition, then, else), `slice` (lower, upper), `from` (lower), `upto` (upper), `all`,
      `when` (value, formula), `cases`.
    - in a script: an iscc operator or phrase as written, `group`, `list`, `index`, `apply`, or `:=` (name, value).
    """

    __slots__ = ("op", "operands", "tokens")

    def __init__(self, span: Span, op: str, operands: Sequence[Node], tokens: Sequence[Token] = ()) -> None:
        self.span = span
        self.op = op
        self.operands = operands
        self.tokens = tokens
        """The operator as written."""

    def children(self) -> Sequence[Node]:
        return self.operands


class Comparison(Node):
    """A chain such as `0 <= i, j < n`: its sides are `[0]`, `[i, j]` and `[n]`."""

    __slots__ = ("commas", "comparators", "sides")

    def __init__(
        self, span: Span, sides: Sequence[Sequence[Node]], comparators: Sequence[Token], commas: Sequence[Token]
    ) -> None:
        self.span = span
        self.sides = sides
        self.comparators = comparators
        self.commas = commas

    def children(self) -> Sequence[Node]:
        return [node for side in self.sides for node in side]


class Group(Node):
    """Parentheses. `Document.group_token` gives their map or function."""

    __slots__ = ("inner", "is_formula", "scope")

    def __init__(self, span: Span, inner: Node, is_formula: bool, scope: Sequence[Variable] | None) -> None:
        self.span = span
        self.inner = inner
        self.is_formula = is_formula
        self.scope = scope
        """The variables that can be used here; None where the content is no formula or affine expression."""

    def children(self) -> Sequence[Node]:
        return (self.inner,)


class Element(Node):
    """A place in a tuple, or in the list after `exists`: `i`, `i = e`, `e`, or `*`, which has neither."""

    __slots__ = ("value", "variable")

    def __init__(self, span: Span, variable: Variable | None, value: Node | None) -> None:
        self.span = span
        self.variable = variable
        self.value = value

    def children(self) -> Sequence[Node]:
        return _present(self.value)


class Exists(Node):
    __slots__ = ("body", "elements")

    def __init__(self, span: Span, elements: Sequence[Element], body: Node) -> None:
        self.span = span
        self.elements = elements
        self.body = body

    def children(self) -> Sequence[Node]:
        return [*self.elements, self.body]


class Tuple(Node):
    """`S[i, j]`, or `S[A[i] -> B[j]]`, whose `nested` is the two inner tuples."""

    __slots__ = ("elements", "name", "name_span", "nested")

    def __init__(
        self, span: Span, name: Token | None, elements: Sequence[Element], nested: Sequence["Tuple"] = ()
    ) -> None:
        self.span = span
        self.name = name.text if name else ""
        self.name_span = Span(span.file, name.start, name.end) if name else None
        self.elements = elements
        """All of them, those of nested tuples included."""
        self.nested = nested

    def children(self) -> Sequence[Node]:
        return self.nested or self.elements

    @property
    def space(self) -> str:
        """Equal for tuples of one space: `S[2]`, `[A[1] -> B[1]]`."""
        inside = f"{self.nested[0].space} -> {self.nested[1].space}" if self.nested else len(self.elements)
        return f"{self.name}[{inside}]"


class Piece(Node):
    """What stands between two `;`. It has no tuple (`: f`, a bare polynomial), one (a set) or two (a map)."""

    __slots__ = ("formula", "rational", "tuples", "value", "variables")

    def __init__(self, span: Span) -> None:
        self.span = span
        self.tuples: list[Tuple] = []
        self.value: Node | None = None
        """The polynomial or fold."""
        self.formula: Node | None = None
        self.variables: list[Variable] = []
        """Those that the piece declares, existential ones included."""
        self.rational = False

    def children(self) -> Sequence[Node]:
        return _present(*self.tuples, self.value, self.formula)


class Object(Node):
    """
    One isl object. Without a reader to say otherwise, `{ [i] -> [i + 1] }` is a map and `{ }` a union set.
    In a quoted value, the span is that of the object, without the quotes.
    """

    __slots__ = ("kind", "members", "parameter_tuple", "parameters", "pieces", "polylib", "text", "trailing", "valid")

    def __init__(self, span: Span, kind: ObjectKind) -> None:
        self.span = span
        self.kind = kind
        self.parameter_tuple: Tuple | None = None
        self.parameters: list[Variable] = []
        """Implicit ones included. A member of a `multi_union_pw_aff` shares its owner's."""
        self.pieces: list[Piece] = []
        self.members: list[Node] = []
        """Of a list, its objects; of a `multi_union_pw_aff`, a `union_pw_aff` for each dimension, then its domain."""
        self.polylib = False
        self.text = ""
        """Stands alone for isl: no comments, continuations or trailing text, and all parameters declared."""
        self.valid = True
        """It has no error and no hole. Only then may `text` be given to isl."""
        self.trailing: Span | None = None
        """Text after the object in the same string, which isl drops."""

    def children(self) -> Sequence[Node]:
        return _present(self.parameter_tuple, *self.pieces, *self.members)


class Entry(Node):
    """`key: value`. A value is an `Object`, a `Record`, `Items`, a `Constant`, or `Missing`."""

    __slots__ = ("key", "key_span", "value")

    def __init__(self, span: Span, key: str, key_span: Span, value: Node) -> None:
        self.span = span
        self.key = key
        self.key_span = key_span
        self.value = value

    def children(self) -> Sequence[Node]:
        return (self.value,)


class Items(Node):
    """A YAML sequence: the children of a sequence or set node, `coincident`, `args`, an AST block."""

    __slots__ = ("items", "text", "valid")

    def __init__(self, span: Span, items: Sequence[Node]) -> None:
        self.span = span
        self.items = items
        self.text = ""
        self.valid = True

    def children(self) -> Sequence[Node]:
        return self.items


class Record(Node):
    """A YAML mapping. `text` (flow style, for isl) and `valid` are set on outermost records and nested trees."""

    __slots__ = ("entries", "kind", "text", "valid")

    def __init__(self, span: Span, kind: RecordKind, entries: Sequence[Entry]) -> None:
        self.span = span
        self.kind = kind
        self.entries = entries
        self.text = ""
        self.valid = True

    def children(self) -> Sequence[Node]:
        return self.entries

    def entry(self, key: str) -> Entry | None:
        """The last one, as in isl."""
        return next((entry for entry in reversed(self.entries) if entry.key == key), None)

    def get(self, key: str) -> Node | None:
        entry = self.entry(key)
        return entry.value if entry else None

    def object(self, key: str) -> Object | None:
        value = self.get(key)
        return value if isinstance(value, Object) else None

    def branches(self) -> list["Record"]:
        """The children of a schedule tree node."""
        below = self.get(self.kind if self.kind in ("sequence", "set") else "child")
        return [node for node in (below.items if isinstance(below, Items) else [below]) if isinstance(node, Record)]
