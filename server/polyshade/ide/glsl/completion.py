"""Completion: tells what kind of place the cursor is in, and offers the names in scope."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from polyshade.glsl import keywords
from polyshade.glsl.check.layout_names import LAYOUTS, Layout
from polyshade.glsl.dialect import Dialect
from polyshade.glsl.symbols import Declaration, Function, Struct
from polyshade.ide.glsl.completion_builtins import keyword_offers, type_offers, value_offers
from polyshade.ide.glsl.completion_directives import directive_offers, include_completions, macro_offers
from polyshade.ide.glsl.completion_inputs import input_offers
from polyshade.ide.glsl.completion_members import member_offers
from polyshade.ide.glsl.context import Context
from polyshade.ide.glsl.declarations import variable_type
from polyshade.ide.glsl.documentation import documentation
from polyshade.ide.glsl.names import kind_of
from polyshade.ide.glsl.offers import GLOBAL, LOCAL, Offer, chosen, matcher
from polyshade.ide.glsl.scope import declarations_of, in_function, is_declared_by, locals_at
from polyshade.ide.glsl.text import code_before, directive_at, in_comment, word_at
from polyshade.ide.glsl.view import View
from polyshade.ide.records import Completions

_IN_LAYOUT = re.compile(r"\blayout\s*\((?:[^();{}]*,)?\Z")
_IN_ATTRIBUTE = re.compile(r"\[\[(?:[^\[\];]*,)?\Z")
_ATTRIBUTES = ("unroll", "dont_unroll", "loop", "flatten", "dont_flatten", "branch", "dependency_infinite")
_MACRO_HEAD = re.compile(r"\s*(?:\w+\([^)]*)?")


def completions(view: View, context: Context, offset: int) -> Completions:
    text = view.text
    if in_comment(text, offset):
        return Completions()
    span = view.word(offset)[1]
    typed = text[span.start : offset]
    directive = directive_at(text, offset)
    if directive and directive.name == "include" and offset > directive.name_end:
        return include_completions(view, context, directive, offset)
    if directive and (directive.name != "define" or offset <= directive.name_end):
        return chosen(directive_offers(view, directive, span.start), span, typed)
    if typed[:1].isdigit() or (directive and _MACRO_HEAD.fullmatch(text, directive.name_end, span.start)):
        return Completions()
    return chosen(_code_offers(view, context, span.start, typed), span, typed)


def _code_offers(view: View, context: Context, start: int, typed: str) -> Iterator[Offer]:
    code = code_before(view.text, start)
    before = code.rstrip()
    if before.endswith("."):
        return iter(member_offers(view, start - len(code) + len(before) - 1, typed))
    statement = before[max(before.rfind(end) for end in ";{}") + 1 :]
    place = view.expanded_before(start)
    dialect = view.dialect_at(place)
    if _IN_LAYOUT.search(statement):
        return (Offer(name, "keyword") for name, row in LAYOUTS.items() if _applies(row, dialect))
    if _IN_ATTRIBUTE.search(statement):
        return (Offer(name, "keyword") for name in _ATTRIBUTES)
    previous = before[word_at(before, len(before))[0] :]
    follows_type = previous in keywords.type_names(dialect) or isinstance(view.unit.globals.get(previous), Struct)
    if follows_type or previous == "struct" or statement.count('"') % 2:
        return input_offers(view, context, statement)  # any other new name is about to be made up
    inside = in_function(view, place)
    takes_values = inside or "=" in statement or statement.count("[") > statement.count("]") or "#" in statement
    return chain(
        () if inside else input_offers(view, context, statement),
        _declared_offers(view, place, matcher(typed), takes_values),
        macro_offers(view, start),
        keyword_offers(dialect, inside or takes_values),
        type_offers(dialect),
        value_offers(dialect) if takes_values else (),
    )


def _applies(layout: Layout, dialect: Dialect) -> bool:
    stages = [storage.rpartition(":")[0] for storage in layout.storages.split()]
    return dialect.has(layout.gate) and (dialect.stage is None or "" in stages or dialect.stage in stages)


def _declared_offers(view: View, place: int, matches: Callable[[str], bool], takes_values: bool) -> Iterator[Offer]:
    for local in reversed(locals_at(view, place).values()):
        yield _offer(view, [local], LOCAL)
    # The nearest come first, for a list that must be cut.
    for name, entry in reversed(view.unit.globals.items()):
        if matches(name) and name.isidentifier() and name != "main":
            declared = [one for one in declarations_of(entry) if is_declared_by(view, one, place)]
            if declared and (_is_type(declared[0]) or (takes_values and not isinstance(declared[0], Struct))):
                yield _offer(view, declared, GLOBAL)


def _is_type(declaration: Declaration) -> bool:
    return isinstance(declaration, Struct) and declaration.type.basic != "block"


def _offer(view: View, declarations: list[Declaration], rank: int) -> Offer:
    declaration = declarations[0]
    if isinstance(declaration, Function):
        detail = declaration.signature + (f" (and {len(declarations) - 1} more)" if len(declarations) > 1 else "")
    else:
        detail = "struct" if isinstance(declaration, Struct) else variable_type(declaration)
    return Offer(declaration.name, kind_of(declaration), rank, detail, partial(documentation, view, declaration))
