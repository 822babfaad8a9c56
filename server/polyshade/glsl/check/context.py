"""The state of checking one item: scopes, findings, and a record of what it asked of the globals."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

import tree_sitter

from polyshade.glsl.checked import Checked
from polyshade.glsl.dialect import Dialect, gate
from polyshade.glsl.findings import NO_EVIDENCE, Evidence, Finding, Place, Replacement, Role
from polyshade.glsl.nodes import Aggregate, Binary, Branch, Invalid, Loop, Node, Typed
from polyshade.glsl.parse import GRAMMAR, TooDeep
from polyshade.glsl.symbols import Declaration, Function, Variable
from polyshade.glsl.trees import Reference, Trees
from polyshade.source.limits import NESTING
from polyshade.source.records import NamedTuple

Syntax = tree_sitter.Node
Part = TypeVar("Part", bound=Node)
ExpressionHandler = Callable[["Context", Syntax], Typed]
StatementHandler = Callable[["Context", Syntax], Node]
EXPRESSIONS: dict[int, ExpressionHandler] = {}
STATEMENTS: dict[int, StatementHandler] = {}
_SUCCESSORS = {
    "attribute": "write 'in'",
    "varying": "write 'in' or 'out'",
    **dict.fromkeys(("gl_FragColor", "gl_FragData"), "declare an 'out vec4' variable"),
    **{f"texture{shape}{way}": f"call 'texture{way}'" for shape in ("2D", "3D", "Cube") for way in ("", "Lod", "Proj")},
    "atomic_uint": "use a uint in a buffer block",
    "unsigned int": "write 'uint'",
    "gl_VertexID": "use 'gl_VertexIndex'",
    "gl_InstanceID": "use 'gl_InstanceIndex'",
}


def kind(name: str) -> int:
    """The number of a named node of the grammar; comparing numbers is quicker than comparing names."""
    number = GRAMMAR.language.id_for_node_kind(name, True)
    if number is None:
        raise ValueError(f"the grammar has no node '{name}'")
    return number


def expression_handler(name: str) -> Callable[[ExpressionHandler], ExpressionHandler]:
    return lambda handler: EXPRESSIONS.setdefault(kind(name), handler)


def statement_handler(name: str) -> Callable[[StatementHandler], StatementHandler]:
    return lambda handler: STATEMENTS.setdefault(kind(name), handler)


class At(NamedTuple):
    start: int
    end: int


Where = Syntax | Node | At | Place


def bounds(where: Where) -> At:
    return At(where.start_byte, where.end_byte) if isinstance(where, Syntax) else At(where.start, where.end)


class Context:
    """Scopes and globals also hold settings such as default precisions, under keys that start with `#`."""

    def __init__(self, item: Checked, globals: dict[str, object]) -> None:
        self.item = item
        self.text = item.text
        self.dialect: Dialect = item.dialect
        self.es = item.dialect.es
        self.stage = item.dialect.stage
        self.globals = globals
        self.scopes: list[dict[str, object]] = []
        self.references: list[Reference] = []
        item.references = self.references
        self.unknown_names: set[str] = set()
        self.maybe_declared: Sequence[tuple[int, str]] = ()
        self.dropped: Sequence[tuple[int, int]] = ()
        self.is_sound = True
        self.specialized_sizes: dict[int, Typed] = {}
        """By the offset of their `[`."""
        self._depth = 0

        self.function: Function | None = None
        self.enclosing: list[str] = []
        """The `loop`, `switch` and `if` statements around the one being checked."""
        self.has_returned = False
        self.returns_value = False
        self.loops: list[Loop] = []
        self.dynamic_indexes: list[Binary] = []
        self.calls: list[Aggregate] = []
        self.divisions: list[Binary] = []
        self.jumps: list[Branch] = []
        self.locals: list[Variable] = []
        self.written: list[tuple[Variable, Node]] = []

    def expression(self, syntax: Syntax) -> Typed:
        return EXPRESSIONS[syntax.kind_id](self, syntax)

    def operand(self, syntax: Syntax) -> Typed:
        """Brackets are counted before parsing, but operators also nest without them, as in `- - -x` and `a = b = c`."""
        self._depth += 1
        if self._depth > NESTING:
            raise TooDeep(syntax.start_byte)
        node = EXPRESSIONS[syntax.kind_id](self, syntax)
        self._depth -= 1
        return node

    def statement(self, syntax: Syntax) -> Node:
        return STATEMENTS[syntax.kind_id](self, syntax)

    def each(self, parts: list[Syntax], check: Callable[[Context, Syntax], Part], about: Hashable = None) -> list[Part]:
        """Statements or elements in a row, which `runs` can reuse. `about` is all else that `check` depends on."""
        return [check(self, part) for part in parts]

    def body(self, statements: list[Syntax]) -> Trees:
        """Those directly in a function's braces."""
        return self.trees(self.each(statements, Context.statement))

    def trees(self, nodes: Sequence[Node]) -> Trees:
        listed = self.loops, self.dynamic_indexes, self.calls, self.divisions, self.jumps
        return Trees(nodes, *listed, self.written, self.references)

    def text_of(self, syntax: Syntax) -> str:
        return self.text[syntax.start_byte : syntax.end_byte]

    def quote(self, where: Where) -> str:
        """Short enough for a message."""
        start, end = bounds(where)
        text = " ".join(self.text[start : min(end, start + 200)].split())
        return f"'{text if len(text) <= 40 else text[:37] + '...'}'"

    def place(self, where: Where) -> Place:
        if isinstance(where, Syntax):
            return Place(self.item.origin, where.start_byte, where.end_byte)
        return Place(self.item.origin, where.start, where.end)

    # Names

    def find(self, name: str) -> object:
        for scope in reversed(self.scopes):
            if name in scope:
                return scope[name]
        return self.find_global(name)

    def find_global(self, name: str) -> object:
        item = self.item
        if name in item.writes:
            return item.writes[name]
        found = self.globals.get(name)
        if found is None:
            item.absent.add(name)
        else:
            item.reads[name] = found
        return found

    def find_here(self, name: str) -> object:
        """In the innermost scope alone."""
        return self.scopes[-1].get(name) if self.scopes else self.find_global(name)

    def number(self, key: str) -> int | None:
        """A global setting that is a number."""
        found = self.find_global(key)
        return found if isinstance(found, int) else None

    def bind(self, name: str, meaning: object) -> None:
        (self.scopes[-1] if self.scopes else self.item.writes)[name] = meaning

    def bind_global(self, name: str, meaning: object) -> None:
        self.item.writes[name] = meaning

    def visible_names(self) -> dict[str, object]:
        self.item.surroundings = hash(frozenset(self.globals))
        names = self.globals | self.item.writes
        for scope in self.scopes:
            names |= scope
        return names

    def open_scope(self) -> None:
        self.scopes.append({})

    def close_scope(self, end: int) -> None:
        for meaning in self.scopes.pop().values():
            if hasattr(meaning, "visible_until") and not meaning.visible_until:
                meaning.visible_until = end

    # Findings

    def error(
        self,
        where: Where,
        code: str,
        message: str,
        see: Declaration | None = None,
        fix: Replacement | None = None,
        missing_line: str | None = None,
        evidence: Evidence = NO_EVIDENCE,
        excusable: bool = False,
    ) -> None:
        """It is `excusable` if unseen text could explain it; where there is such text, it is then only recorded."""
        related = ((see.place, f"'{see.name}' is declared here"),) if see and see.place else ()
        fixes = (fix,) if fix else ()
        finding = Finding(code, message, *bounds(where), "error", related, fixes, missing_line, False, evidence)
        self.report(finding, excusable)

    def report(self, finding: Finding, excusable: bool) -> None:
        if excusable and self.dialect.open_world:
            self.item.excused.append(finding)
        else:
            self.is_sound = False
            self.item.findings.append(finding)

    def invalid(self, where: Where, *parts: Node, may_act: bool = False) -> Invalid:
        self.is_sound = False
        start, end = bounds(where)
        return Invalid(start, end, self.text[start : min(end, start + 200)], parts, may_act)

    def require(self, where: Where, feature: str, gate_text: str, name: str = "", role: Role = "") -> bool:
        """Whether the feature may be used; if not, says what would bring it. `name` is that of a built-in."""
        dialect = self.dialect
        refusal = None if dialect.has(gate_text) else gate(gate_text).refusal(dialect)
        if refusal is None:
            return True
        line = f"#extension {refusal.extension} : enable" if refusal.extension else None
        is_gone = not refusal.has_remedy and refusal.lacks != "stage"
        advice = _SUCCESSORS.get(name or feature.strip("'")) if is_gone else None
        message = f"{feature} {refusal.reason}" + (f"; {advice} instead" if advice else "")
        # Unseen text may enable an extension, or stand in for a built-in of another version or target.
        excusable = bool(line or (name and refusal.lacks != "stage"))
        evidence = Evidence(name, role, gate_text, refusal.lacks)
        self.error(where, "unavailable-feature", message, missing_line=line, evidence=evidence, excusable=excusable)
        return excusable and dialect.open_world

    def lacks(self, gate_text: str) -> bool:
        return not self.dialect.has(gate_text)

    def is_only(self, gate_text: str) -> bool:
        """Whether the dialect is known to be one of these; false when no version was stated."""
        return not self.dialect.any_version and self.dialect.has(gate_text)

    @property
    def is_vulkan(self) -> bool:
        return self.dialect.target == "vulkan"
