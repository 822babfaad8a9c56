"""Checks one top-level item against the globals before it."""

from collections.abc import Callable

from polyshade.glsl import gates
from polyshade.glsl.check import access, blocks, calls, functions, identifiers, literals, loops
from polyshade.glsl.check.context import Context, Syntax, kind
from polyshade.glsl.checked import Checked
from polyshade.glsl.dialect import STAGE_NAMES, Dialect
from polyshade.glsl.nodes import Aggregate
from polyshade.glsl.parse import ParsedItem, parse_item
from polyshade.glsl.types import ERROR, Type

HANDLER_MODULES = (access, blocks, calls, identifiers, literals, loops)
"""Importing them fills the tables in `context`."""

_DEFINITION, _EXPRESSION = kind("function_definition"), kind("expression_statement")

Step = Callable[[Context, Syntax], None]


def _declaration(c: Context, syntax: Syntax) -> None:
    node = c.statement(syntax)
    if isinstance(node, Aggregate) and node.op != "sequence":
        c.item.nodes.append(node)


def _check_stage(c: Context, syntax: Syntax) -> None:
    """At the first item."""
    if c.stage and c.lacks(gate := gates.STAGES.get(c.stage, "")) and not c.find_global("#stage refused"):
        c.bind_global("#stage refused", True)
        c.require(syntax.children[0], f"a {STAGE_NAMES[c.stage]} shader", gate)


def steps(parsed: ParsedItem) -> list[tuple[Step | None, Syntax]]:
    """What there is to check in a parsed text; each step makes one `Checked`. There is at least one."""
    found: list[tuple[Step | None, Syntax]] = []
    for syntax in parsed.root.named_children:
        if syntax.kind_id == _DEFINITION:
            found += [(functions.check_header, syntax), (functions.check_body, syntax)]
        else:
            found.append((_declaration, syntax))
    return found or [(None, parsed.root)]


def check(c: Context, parsed: ParsedItem, step: Step | None, syntax: Syntax) -> None:
    item = c.item
    c.maybe_declared, c.dropped = parsed.maybe_declared, parsed.dropped
    c.is_sound = not parsed.findings
    if step:
        _check_stage(c, syntax)
        step(c, syntax)
    if parsed.findings:
        # A lost brace or header moves statements out of their loop or switch.
        item.findings = [finding for finding in item.findings if finding.code != "misplaced-statement"]
    for start, end in parsed.guessed:
        # What is wrong with our repair of a statement says nothing about what the user meant.
        for findings in (item.findings, item.excused):
            findings[:] = [finding for finding in findings if finding.end < start or end < finding.start]
    if step is not functions.check_header:
        for offset, name in parsed.maybe_declared:
            if step is not functions.check_body or not syntax.start_byte <= offset < syntax.end_byte:
                item.writes[f"#maybe {name}"] = True


def type_of(expression: str, dialect: Dialect, names: dict[str, object]) -> Type:
    text = f"void f() {{ {expression}; }}"
    parsed = parse_item(text, None)
    if parsed.findings or not parsed.root.named_children:
        return ERROR
    statements = parsed.root.named_children[0].children[-1].named_children
    if len(statements) != 1 or statements[0].kind_id != _EXPRESSION:
        return ERROR
    return Context(Checked(text, dialect), names).expression(statements[0].children[0]).type
