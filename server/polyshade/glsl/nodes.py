"""The typed tree. Offsets count from the start of the top-level item that holds the node."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal

from polyshade.glsl.symbols import Function, Value, Variable
from polyshade.glsl.types import ERROR, VOID, Type
from polyshade.source.records import NamedTuple


class Node:
    __slots__ = ("end", "start")
    start: int
    end: int

    @property
    def children(self) -> Sequence[Node]:
        return ()


class Typed(Node):
    """`value` is that of a constant expression; folding keeps the operands, so the tree mirrors the text."""

    __slots__ = ("type", "value")
    type: Type
    value: Value | None


class Symbol(Typed):
    __slots__ = ("variable",)

    def __init__(self, start: int, end: int, variable: Variable) -> None:
        self.start = start
        self.end = end
        self.type = variable.type
        self.value = variable.value
        self.variable = variable


class Constant(Typed):
    """A literal."""

    __slots__ = ("text",)

    def __init__(self, start: int, end: int, type: Type, value: Value | None, text: str) -> None:
        self.start = start
        self.end = end
        self.type = type
        self.value = value
        self.text = text


class Invalid(Typed):
    """Text that has an error or uses something unknown, with the parts of it that could be checked."""

    __slots__ = ("may_act", "parts", "text")

    def __init__(self, start: int, end: int, text: str, parts: Sequence[Node] = (), may_act: bool = False) -> None:
        self.start = start
        self.end = end
        self.type = ERROR
        self.value = None
        self.text = text
        self.parts = parts
        self.may_act = may_act
        """It is a call or a whole statement, so it may write its parts or anything else."""

    @property
    def children(self) -> Sequence[Node]:
        return self.parts


class Operator(Typed):
    __slots__ = ("op",)
    op: str

    @property
    def modifies_state(self) -> bool:
        return self.op in ASSIGNMENTS or self.op in STEPS

    @property
    def is_constructor(self) -> bool:
        return self.op == "construct"


STEPS = frozenset({"++", "--", "post++", "post--"})
ASSIGNMENTS = frozenset({"=", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=", "&=", "|=", "^="})


class Unary(Operator):
    """`op` is `+ - ! ~`, one of `STEPS`, `length` for `.length()`, or `convert` for an implicit conversion."""

    __slots__ = ("operand",)

    def __init__(self, start: int, end: int, type: Type, value: Value | None, op: str, operand: Typed) -> None:
        self.start = start
        self.end = end
        self.type = type
        self.value = value
        self.op = op
        self.operand = operand

    @property
    def children(self) -> Sequence[Node]:
        return (self.operand,)


class Field(Unary):
    """`op` is `field`."""

    __slots__ = ("member",)
    member: Variable


class Swizzle(Unary):
    """`op` is `swizzle`."""

    __slots__ = ("components", "letters")
    components: tuple[int, ...]
    letters: str


Product = Literal["", "vector*scalar", "vector*matrix", "matrix*vector", "matrix*scalar", "matrix*matrix"]


class Binary(Operator):
    """`op` is the operator as written, `index` for `a[i]`, or `initialize` for a declared name and its value."""

    __slots__ = ("left", "needs_clamp", "product", "right")

    def __init__(
        self, start: int, end: int, type: Type, value: Value | None, op: str, left: Typed, right: Typed
    ) -> None:
        self.start = start
        self.end = end
        self.type = type
        self.value = value
        self.op = op
        self.left = left
        self.right = right
        self.product: Product = ""
        """What `*` or `*=` means for these operands; empty where it works component by component."""
        self.needs_clamp = False
        """The index is dynamic and not proven in range."""

    @property
    def children(self) -> Sequence[Node]:
        return (self.left, self.right)


class Aggregate(Operator):
    """`op` and its `items` are one of:

    - `call`, `construct`, `list` (`{a, b}` as an initializer): the arguments;
    - `sequence`: the statements of a block;
    - `declaration`: a `Symbol` or an `initialize` for each name, or nothing where only a type or default is declared;
    - `prototype`: a `Symbol` for each parameter; `function`: the same, and then the body.
    """

    __slots__ = ("function", "items", "text")

    def __init__(
        self,
        start: int,
        end: int,
        type: Type,
        value: Value | None,
        op: str,
        items: Sequence[Node],
        function: Function | None = None,
        text: str = "",
    ) -> None:
        self.start = start
        self.end = end
        self.type = type
        self.value = value
        self.op = op
        self.items = items
        self.function = function
        self.text = text
        """For a declaration, its qualifiers and type as written."""

    @property
    def children(self) -> Sequence[Node]:
        return self.items

    @property
    def arguments(self) -> list[Typed]:
        return [item for item in self.items if isinstance(item, Typed)]

    @property
    def modifies_state(self) -> bool:
        """A call does if it has an `out` parameter, is the user's own, or is a built-in that exists for its effect."""
        function = self.function
        if self.op != "call" or function is None:
            return False
        writes = any(parameter.qualifiers.storage != "in" for parameter in function.parameters)
        return writes or not function.is_builtin or function.returns is VOID or "atomic" in function.name.lower()


class Selection(Typed):
    """An `if` statement, or with `is_ternary` a `?:` expression."""

    __slots__ = ("condition", "if_false", "if_true", "is_ternary")

    def __init__(self, start: int, end: int, condition: Typed, if_true: Node, if_false: Node | None) -> None:
        self.start = start
        self.end = end
        self.type = VOID
        self.value = None
        self.condition = condition
        self.if_true = if_true
        self.if_false = if_false
        self.is_ternary = False

    @property
    def children(self) -> Sequence[Node]:
        return (self.condition, self.if_true, self.if_false) if self.if_false else (self.condition, self.if_true)


class Switch(Node):
    """The labels are `Branch` nodes among the statements of `body`."""

    __slots__ = ("body", "selector")

    def __init__(self, start: int, end: int, selector: Typed, body: Aggregate) -> None:
        self.start = start
        self.end = end
        self.selector = selector
        self.body = body

    @property
    def children(self) -> Sequence[Node]:
        return (self.selector, self.body)


class LoopIndex(NamedTuple):
    """The header of `for (int i = start; i < bound; i += step)`, with the index on the left of `comparison`."""

    variable: Variable
    start: Typed
    comparison: str
    bound: Typed
    step: float | None
    """What each trip adds, where that is a constant."""
    is_written: bool = False
    """The loop's body assigns to the index."""


LoopType = Literal["for", "while", "do-while"]


class Loop(Node):
    __slots__ = ("body", "condition", "expression", "header_end", "index", "init", "type", "unroll")

    def __init__(
        self,
        start: int,
        end: int,
        type: LoopType,
        init: Node | None,
        condition: Typed | None,
        expression: Typed | None,
        body: Node,
    ) -> None:
        self.start = start
        self.end = end
        self.type = type
        self.init = init
        self.condition = condition
        self.expression = expression
        self.body = body
        self.header_end = start
        """After the `)` of a `for` or `while`, or after the word `do`."""
        self.index: LoopIndex | None = None
        self.unroll = False

    @property
    def children(self) -> Sequence[Node]:
        if self.type == "do-while":
            return [part for part in (self.body, self.condition) if part]
        return [part for part in (self.init, self.condition, self.expression, self.body) if part]


class Branch(Node):
    """`kind` is `return`, `break`, `continue`, `discard`, an extension's statement such as `demote`, or a label:
    `case`, `default`."""

    __slots__ = ("expression", "kind")

    def __init__(self, start: int, end: int, kind: str, expression: Typed | None = None) -> None:
        self.start = start
        self.end = end
        self.kind = kind
        self.expression = expression

    @property
    def children(self) -> Sequence[Node]:
        return (self.expression,) if self.expression else ()
