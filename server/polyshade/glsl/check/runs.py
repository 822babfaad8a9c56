"""Reuse within a long item. Its statements and list elements are checked in runs of some dozens of lines.

A run holds again where its text meets the same surroundings, and is then moved to its new offset:
its locals at once, and its nodes on demand.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from typing import Any

from polyshade.glsl.check.context import Context, Part, Syntax
from polyshade.glsl.check.moved_trees import MovedTrees, Original, joined
from polyshade.glsl.check.moving import Copies, moved_finding, moved_variable
from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Origin
from polyshade.glsl.lexing import NAME
from polyshade.glsl.nodes import Node
from polyshade.glsl.parse import ParsedItem
from polyshade.glsl.symbols import Declaration, Function, Variable
from polyshade.glsl.trees import Trees
from polyshade.source import pacing
from polyshade.source.change import change_between
from polyshade.source.records import NamedTuple

RUN_CHARACTERS = 1500

_LISTS = Trees._fields[1:]
_SCOPED_SETTINGS = ("precision", "Interlock")
"""These keep state in scopes under keys that are no words of the text."""


class Run(NamedTuple):
    text: str
    surroundings: Hashable
    count_of_parts: int
    trees: MovedTrees
    found: Context
    """As first checked, with an item of its own, which has only what the run read, wrote and found."""
    declarations: list[Declaration]
    own_locals: list[Variable]
    locals: dict[str, object]
    """What its words meant in the scopes before it."""
    other_words: frozenset[str]
    bound: dict[str, object]
    """What it added to the innermost scope."""
    is_excusing: bool
    """It was checked beside text that could not be parsed, which excuses some faults."""


class Runs:
    """Those of one text, by their offsets."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at: dict[int, Run] = {}
        self.origins: dict[Function, Origin] = {}
        """A body keeps its origin through edits, so that the places of its locals stay true."""

    def best_for_next_edit(self, earlier: Runs | None, parsed: ParsedItem) -> Runs:
        """A slip that loses much of the item is usually mended by the next key."""
        return earlier if earlier and (parsed.last_whole or len(earlier.at) > 2 * len(self.at)) else self


def can_reuse(text: str) -> bool:
    return not any(word in text for word in _SCOPED_SETTINGS)


class ReusingContext(Context):
    def __init__(
        self, item: Checked, globals: dict[str, object], parsed: ParsedItem, runs: Runs, earlier: Runs | None
    ) -> None:
        super().__init__(item, globals)
        self._runs = runs
        self._earlier = earlier or Runs("")
        self._change = change_between(self._earlier.text, item.text)
        self._mended = parsed.mended
        self._doubtful = frozenset([name for _, name in parsed.maybe_declared])
        self._visible = dict(globals)

    def keep_origin(self, function: Function) -> None:
        self.item.origin = self._runs.origins[function] = self._earlier.origins.get(function, self.item.origin)

    def each(self, parts: list[Syntax], check: Callable[[Context, Syntax], Part], about: Hashable = None) -> list[Part]:
        nodes: list[Any] = []
        for part in self._in_runs(parts, check, about):
            if isinstance(part, Node):
                nodes.append(part)
                continue
            made, *lists = part.made()
            nodes += made
            for name, entries in zip(_LISTS, lists, strict=True):
                getattr(self, name).extend(entries)
        return nodes

    def body(self, statements: list[Syntax]) -> Trees:
        """No statement is around these to look at their nodes, so none needs to be made."""
        parts = self._in_runs(statements, Context.statement, None)
        return joined([self._set_aside(part) if isinstance(part, Node) else part for part in parts])

    def _set_aside(self, long_statement: Node) -> MovedTrees:
        trees = self.trees([long_statement])
        for name in _LISTS:
            setattr(self, name, [])
        return MovedTrees(Original(trees, []))

    def _in_runs(
        self, parts: list[Syntax], check: Callable[[Context, Syntax], Node], about: Hashable
    ) -> Iterator[MovedTrees | Node]:
        """A long part is in no run, and adds to this context's lists itself."""
        index = 0
        while index < len(parts):
            if _is_long(parts[index]):
                yield check(self, parts[index])
                index += 1
                continue
            self._visible.update(self.item.writes)
            surroundings = (about, self.function, len(self.scopes), *self.enclosing, self.has_returned)
            start = parts[index].start_byte
            reused = self._reused(parts, index, surroundings)
            run = reused or self._checked(parts, index, check, surroundings)
            if reused or self._can_keep(run, start):
                self._runs.at[start] = run
            self._take(run)
            yield run.trees
            index += run.count_of_parts

    def _earlier_at(self, start: int) -> tuple[Run | None, int]:
        """The run that started at this place before the edit, and how far it has moved."""
        shift = 0 if start < self._change.new_end else self._change.new_end - self._change.old_end
        return self._earlier.at.get(start - shift), shift

    def _checked(
        self, parts: list[Syntax], first: int, check: Callable[[Context, Syntax], Node], surroundings: Hashable
    ) -> Run:
        start, after = parts[first].start_byte, first + 1
        while after < len(parts) and parts[after].end_byte - start <= RUN_CHARACTERS:
            if self._earlier_at(parts[after].start_byte)[0]:
                break
            after += 1
        text = self.text[start : parts[after - 1].end_byte]
        pacing.step(len(text))
        words = frozenset(NAME.findall(text))
        locals = {name: scope[name] for scope in self.scopes for name in words if name in scope}
        innermost = self.scopes[-1] if self.scopes else {}
        size = len(innermost)
        found = Context(Checked(self.text, self.dialect), {})
        found.item.origin = self.item.origin
        found.scopes, found.enclosing, found.unknown_names = self.scopes, self.enclosing, self.unknown_names
        found.maybe_declared, found.dropped, found.globals = self.maybe_declared, self.dropped, self._visible
        found.function, found.has_returned = self.function, self.has_returned
        nodes = [check(found, part) for part in parts[first:after]]
        # The run outlives this version of the text.
        found.scopes, found.globals, found.text, found.item.text = [], {}, "", ""
        bound = dict(reversed([*islice(reversed(innermost.items()), len(innermost) - size)]))
        declared = found.item.declarations
        trees = MovedTrees(Original(found.trees(nodes), [*declared, *locals.values()]))
        names = declared, found.locals, locals, words.difference(locals), bound
        return Run(text, surroundings, len(nodes), trees, found, *names, bool(self.dropped))

    def _can_keep(self, run: Run, start: int) -> bool:
        item = run.found.item
        return not (
            item.findings
            or self._is_in_doubt(run, start)
            or any(finding.related for finding in item.excused)
            or not all(map(_is_plain, item.declarations))
        )

    def _is_in_doubt(self, run: Run, start: int) -> bool:
        """Whether a syntax error, here or elsewhere in the item, may change what the run gives."""
        if any(start <= end and first <= start + len(run.text) for first, end in self._mended):
            return True
        if run.found.is_sound and not run.found.item.excused and not run.is_excusing:
            return False
        return run.is_excusing != bool(self.dropped) or bool(
            self.unknown_names or (not run.found.is_sound and self._doubtful & run.other_words)
        )

    def _reused(self, parts: list[Syntax], first: int, surroundings: Hashable) -> Run | None:
        start = parts[first].start_byte
        run, shift = self._earlier_at(start)
        if run is None or run.surroundings != surroundings or not self.text.startswith(run.text, start):
            return None
        last = first + run.count_of_parts - 1
        if last >= len(parts) or parts[last].end_byte != start + len(run.text) or self._is_in_doubt(run, start):
            return None
        if not run.found.item.holds_in(self.dialect, self._visible):
            return None
        copies = self._locals_now(run)
        if copies is None:
            return None
        # An inner scope ends at another offset now; the function's own has no end. Proofs mark indexes.
        moves_locals = bool(shift) or (len(self.scopes) > 1 and bool(run.bound))
        if moves_locals or copies or run.found.dynamic_indexes:
            run = self._moved(run, shift, moves_locals, copies)
        if run.bound:
            self.scopes[-1].update(run.bound)
        return run

    def _locals_now(self, run: Run) -> Copies | None:
        """The locals from before the run that were declared anew; `None` if one means something else now."""
        scopes = self.scopes
        if any(not scope.keys().isdisjoint(run.other_words) for scope in scopes):
            return None
        if run.bound and not scopes[-1].keys().isdisjoint(run.bound):
            return None
        copies: Copies = {}
        for name, old in run.locals.items():
            new = next((scope[name] for scope in reversed(scopes) if name in scope), None)
            if new is not old:
                if not _are_alike(old, new):
                    return None
                copies[old] = new
        return copies

    def _moved(self, run: Run, shift: int, moves_locals: bool, copies: Copies) -> Run:
        for variable in run.declarations if moves_locals else ():
            assert isinstance(variable, Variable)
            copies[variable] = moved_variable(variable, shift, run.bound.get(variable.name) is variable)
        if copies:
            now = copies.get
            run = run._replace(
                declarations=[*map(now, run.declarations, run.declarations)],
                own_locals=[*map(now, run.own_locals, run.own_locals)],
                locals={name: now(meaning, meaning) for name, meaning in run.locals.items()},
                bound={name: now(meaning, meaning) for name, meaning in run.bound.items()},
            )
        variables = [*run.declarations, *run.locals.values()]
        return run._replace(trees=MovedTrees(run.trees.original, run.trees.shift + shift, variables))

    def _take(self, run: Run) -> None:
        """All but its trees."""
        item, found, part = self.item, run.found, run.found.item
        # What the item wrote itself, it has not read from outside.
        item.reads.update({name: meaning for name, meaning in part.reads.items() if name not in item.writes})
        item.absent |= part.absent
        item.writes |= part.writes
        if part.surroundings is not None:
            item.surroundings = hash(frozenset(self.globals))
        item.findings += part.findings
        item.excused += [moved_finding(one, run.trees.shift) for one in part.excused]
        item.declarations += run.declarations
        item.callees += part.callees
        self.locals += run.own_locals
        self.is_sound &= found.is_sound
        self.has_returned |= found.has_returned
        self.returns_value |= found.returns_value


def _is_long(part: Syntax) -> bool:
    return part.end_byte - part.start_byte > RUN_CHARACTERS


def _is_plain(declared: object) -> bool:
    """It has only what `moved_variable` copies."""
    return type(declared) is Variable and not (
        declared.first or declared.size_nodes or declared.default or declared.block
    )


def _are_alike(old: object, new: object) -> bool:
    if not (isinstance(old, Variable) and isinstance(new, Variable) and _is_plain(old) and _is_plain(new)):
        return False
    return old.type is new.type and old.value is new.value and (old.kind, old.qualifiers) == (new.kind, new.qualifiers)
