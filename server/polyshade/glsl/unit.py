"""One shader after checking: its items in order, and the way from their offsets back to the files."""

from __future__ import annotations

import re
from collections.abc import Callable, Set
from functools import cached_property
from operator import itemgetter
from typing import Any, TypeVar

from polyshade.glsl.check import items as item_checker
from polyshade.glsl.check.linking import link
from polyshade.glsl.checked import Checked
from polyshade.glsl.dialect import Config, Dialect
from polyshade.glsl.findings import Finding, Origin
from polyshade.glsl.parse import Split
from polyshade.glsl.pieces import Piece, SharedPieces
from polyshade.glsl.preprocess import Expansion
from polyshade.glsl.symbols import Function
from polyshade.glsl.types import Type
from polyshade.source.cache import Notes
from polyshade.source.diagnostic import Diagnostic, Fix, Related
from polyshade.source.limits import MOST_BROKEN_ITEMS
from polyshade.source.span import Edit, Span

_LINE_END = re.compile(r"\r\n|\r|\n")
_EXTENSION_LINE = re.compile(r"^[ \t]*#[ \t]*extension\b", re.MULTILINE)

Result = TypeVar("Result")
Gather = Callable[[Checked], Result | None]


class Unit:
    def __init__(
        self,
        file: str,
        text: str,
        config: Config,
        dialect: Dialect,
        expansion: Expansion,
        split: Split,
        shared: SharedPieces,
    ) -> None:
        self.file = file
        self.text = text
        self.config = config
        self.dialect = dialect
        """At the end of the text; each item has its own."""
        self.expansion = expansion
        self.split = split
        self.items: list[tuple[int, Checked]] = []
        """With their offsets in the expanded text. A function definition is two: its header, then its body."""
        self.globals: dict[str, object] = {}
        """A `Variable`, a `Struct` or a tuple of `Function` for each name; keys with `#` are the checker's."""
        self.pieces: dict[str, Piece] = {}
        self.shared = shared
        self.dialects: list[Dialect] = []
        """Of each piece."""
        self.broken: list[int] = []
        """The indexes of the pieces that have a syntax error."""
        self.before_edit: tuple[int, dict[str, object]] = (0, {})
        """How many pieces came before the last edit, and the globals after them."""
        self.checked_afresh: list[Checked] = []
        """The items that no earlier unit could supply."""
        self.memo = Notes()
        """For whoever derives something from the whole unit and wants to keep it, under a key of their own."""

        self._gathered: dict[Gather[Any], dict[Checked, Any]] = {}
        self._inherited: dict[Gather[Any], dict[Checked, Any]] = {}
        self._added: Set[Checked] = frozenset()
        self._removed: Set[Checked] = frozenset()
        self._keeps_order = False

    def follow(self, previous: Unit, keeps_order: bool) -> None:
        """Lets `gather` start from what the unit before an edit gathered. `keeps_order` is about the items of both."""
        self._keeps_order = keeps_order
        self._inherited = previous._gathered
        self._added = self.starts.keys() - previous.starts.keys()
        self._removed = previous.starts.keys() - self.starts.keys()

    def gather(self, compute: Gather[Result]) -> dict[Checked, Result]:
        """The results that are not empty, in the order of the items. An edit costs only its own items.

        `compute` looks at one item alone, and must be the same object each time.
        """
        known = self._gathered.get(compute)
        return self._gathered.setdefault(compute, self._gather(compute)) if known is None else known

    def _gather(self, compute: Gather[Result]) -> dict[Checked, Result]:
        known = self._inherited.get(compute)
        if known is None:
            return {item: result for _, item in self.items if (result := compute(item))}
        added = {item: result for item in self._added if (result := compute(item))}
        if self._keeps_order and not added and known.keys().isdisjoint(self._removed):
            return known
        found = known | added
        for item in self._removed:
            found.pop(item, None)
        ordered = [*filter(found.__contains__, self.starts)] if len(found) > 1 else found
        return dict(zip(ordered, map(found.__getitem__, ordered), strict=True))

    @cached_property
    def starts(self) -> dict[Checked, int]:
        """Each item's offset in the expanded text."""
        return dict(zip(map(itemgetter(1), self.items), map(itemgetter(0), self.items), strict=True))

    @property
    def local_size(self) -> tuple[int | None, int | None, int | None] | None:
        size = self.globals.get("#local size")
        return size if isinstance(size, tuple) else None

    @cached_property
    def offsets(self) -> dict[Origin, int]:
        return dict(zip(self.gather(_origin).values(), self.starts.values(), strict=True))

    @cached_property
    def definitions(self) -> dict[Function, Checked]:
        """The body of each function, under its first declaration."""
        defined = self.gather(_defined)
        return dict(zip(defined.values(), defined, strict=True))

    def bodies(self) -> list[Checked]:
        return [*self.gather(_defined)]

    def body_of(self, function: Function) -> Checked | None:
        return self.definitions.get(function.first or function)

    def span(self, origin: Origin, start: int, end: int) -> Span:
        offset = self.offsets[origin]
        return self.expansion.locate(offset + start, offset + end).span

    def diagnostics(self) -> list[Diagnostic]:
        """Those of the preprocessor, the parser and the checker."""
        found = [(item, finding) for item, findings in self.gather(_findings).items() for finding in findings]
        found += link(self.definitions, self.globals, self.dialect)
        if not found:
            return list(self.expansion.diagnostics)

        # Sound shaders do not pay for these imports.
        from polyshade.glsl.follow_ons import without_follow_ons
        from polyshade.glsl.garbling import without_explained

        if any(finding.code == "syntax-error" for _, finding in found):
            found = without_follow_ons(self.expansion, self.items, self.starts, found)
        diagnostics = [self.diagnostic(item, finding) for item, finding in found]
        return [*self.expansion.diagnostics, *without_explained(self.expansion, diagnostics), *self._unread()]

    def _unread(self) -> list[Diagnostic]:
        if len(self.pieces) == len(self.split.starts):
            return []
        start = self.split.starts[len(self.pieces)]
        located = self.expansion.locate(start, start + 1)
        message = f"{MOST_BROKEN_ITEMS} declarations above do not parse, so the text from here on is not checked"
        return [Diagnostic("syntax-error", "error", message, located.span, located.related)]

    def diagnostic(self, item: Checked, finding: Finding) -> Diagnostic:
        offset = self.starts[item]
        located = self.expansion.locate(offset + finding.start, offset + finding.end)
        related = [Related(self.span(*place), message) for place, message in finding.related]
        fixes = []
        for fix in finding.fixes:
            target = self.expansion.locate(offset + fix.start, offset + fix.end)
            if target.verbatim:
                fixes.append(Fix(fix.title, (Edit(target.span, fix.text),), fix.safe))
        if finding.missing_line:
            fixes.append(Fix(f"Add '{finding.missing_line}'", (self._added_line(finding.missing_line),)))
        return Diagnostic(
            finding.code,
            finding.severity,
            finding.message,
            located.span,
            (*related, *located.related),
            tuple(fixes),
            finding.faded,
        )

    def _added_line(self, line: str) -> Edit:
        """After `#version`; a line of code also after the `#extension` lines, which GLSL ES wants first."""
        version = self.expansion.version_span
        after = version.end if version and version.file == self.file else None
        if not line.startswith("#"):
            after = max((match.end() for match in _EXTENSION_LINE.finditer(self.text)), default=after)
        line_end = _LINE_END.search(self.text, after or 0)
        offset = 0 if after is None else line_end.end() if line_end else len(self.text)
        return Edit(Span(self.file, offset, offset), line + (line_end[0] if line_end else "\n"))

    def type_of(self, expression: str, file: str, offset: int) -> Type:
        """The type that an expression would have at a place in a file; the error type if it has none."""
        names = dict(self.globals)
        places = (self.expansion.offsets_of(file, near) for near in range(offset, max(offset - 80, -1), -1))
        place = next((found[0] for found in places if found), None)
        for start, item in self.items if place is not None else ():
            if item.body and place is not None and start <= place <= start + len(item.text):
                names |= {parameter.name: parameter for parameter in item.body.function.parameters}
                for declared in item.declarations:
                    if not isinstance(declared, Function) and declared.place:
                        if declared.place.end <= place - start <= declared.visible_until:
                            names[declared.name] = declared
        return item_checker.type_of(expression, self.dialect, names)


def _origin(item: Checked) -> Origin:
    return item.origin


def _findings(item: Checked) -> list[Finding]:
    return item.findings


def _defined(item: Checked) -> Function | None:
    return item.body and (item.body.function.first or item.body.function)
