"""Walks a file and its headers block by block, reusing the blocks of earlier runs."""

from bisect import bisect_right
from collections.abc import Sequence

from polyshade.glsl.dialect import Config, Version
from polyshade.glsl.lexing import blank_lead
from polyshade.glsl.preprocess.blocks import Block, Header, Placed, Position, Problem, State, TooMuch, Unfinished, Visit
from polyshade.glsl.preprocess.conditionals import OPENERS
from polyshade.glsl.preprocess.context import Context, initial_macros
from polyshade.glsl.preprocess.expander import TOO_MANY_TOKENS
from polyshade.glsl.preprocess.expansion import Expansion
from polyshade.glsl.preprocess.records import Include, IncludeError, IncludeTooLarge, Pragma, Resolver
from polyshade.glsl.preprocess.reuse import KnownBlocks
from polyshade.glsl.preprocess.scanning import Scanner
from polyshade.glsl.preprocess.source_map import include_chain
from polyshade.glsl.preprocess.versions import leading_version
from polyshade.source import limits, pacing
from polyshade.source.diagnostic import Diagnostic, Fix, Related
from polyshade.source.limits import LimitExceeded
from polyshade.source.span import Edit, Span

_MOST_INCLUDES = 20_000
_MOST_CHARACTERS = 8 * limits.FILE_BYTES


def preprocess(file: str, text: str, config: Config, resolve: Resolver, earlier: Sequence[Expansion] = ()) -> Expansion:
    """Raises LimitExceeded. `earlier` only saves work, and never changes the result."""
    stated = leading_version(text)
    run = _Run(file, text, config, stated, resolve, earlier)
    try:
        return run.complete()
    except _OtherVersion as found:
        return _Run(file, text, config, found.version, resolve, earlier, settled=True).complete()


class _OtherVersion(Exception):
    """The `#version` line turned up late, and all before it must be read again in its light."""

    def __init__(self, version: Version) -> None:
        self.version = version


class _Run:
    def __init__(
        self,
        file: str,
        text: str,
        config: Config,
        stated: Version | None,
        resolve: Resolver,
        earlier: Sequence[Expansion],
        settled: bool = False,
    ) -> None:
        self._root = (Visit(file), text)
        self._stated = stated
        self._settled = settled
        self._preludes = config.preludes
        self._resolve = resolve
        self._known = KnownBlocks([other.known for other in earlier])
        self._context = context = Context(stated or config.version, config.target, config.partial)
        given = context, config.stage, config.defines, config.pinned
        macros = initial_macros(*given)
        self._scanner = Scanner(context, macros.copy(), hash(given), self._known.uses)
        self._is_es3_fragment = config.stage == "frag" and context.version == Version(300, "es")
        self._state = State()
        self._result = Expansion(context, macros, self._known)
        self._problems: list[tuple[Placed, Problem]] = []
        self._once: set[str] = set()
        self._offset = self._cost = self._characters = 0

    def complete(self) -> Expansion:
        result = self._result
        if self._stated is None:
            self._read_preludes()
        self._read_file(*self._root)
        result.text = "".join([placed.block.text for placed in result.placed])
        result.diagnostics = list(dict.fromkeys(self._diagnostic(*found) for found in self._problems))
        self._known.finish()
        return result

    def _read_preludes(self) -> None:
        preludes, self._preludes = self._preludes, ()
        for file, text in preludes:
            self._read_file(Visit(file), text)
            self._once.add(file)

    def _read_file(self, visit: Visit, text: str) -> None:
        result = self._result
        result.sources[visit.file] = text
        outer = self._state
        self._state = outer._replace(conditionals=(), guessed=outer.is_guessed)
        if lead := blank_lead(text):
            blanks = Block(self._state)
            blanks.size = lead
            result.placed.append(Placed(blanks, visit, 0, self._offset))
        cuts = [lead + end for end in self._known.cuts(visit.file, text[lead:])]
        position = Position(1 + text.count("\n", 0, lead), 0)
        # Even as a space, a byte order mark would indent the first line, and recovery reads indentation.
        start = lead or int(text.startswith("\ufeff"))
        while start < len(text):
            block = self._block(visit, text, start, cuts, position)
            placed = Placed(block, visit, start, self._offset)
            result.placed.append(placed)
            self._state = block.state
            self._offset += len(block.text)
            self._cost += block.cost
            start += block.size
            position = block.renumbered or Position(position.line + block.lines, position.source)
            if self._cost > limits.MACRO_TOKENS:
                raise LimitExceeded(TOO_MANY_TOKENS, _outermost(visit, placed.span(0, 0)))
            if block.notable:
                self._take_notes(placed)
            if block.header:
                self._include(placed, block.header)
        if self._state.conditionals:
            self._refuse_open_conditionals(visit)
        self._state = self._state._replace(conditionals=outer.conditionals, guessed=outer.guessed)

    def _block(self, visit: Visit, text: str, start: int, cuts: list[int], position: Position) -> Block:
        index = bisect_right(cuts, start)
        step = 1
        while True:
            last = index >= len(cuts) - 1
            # The line end keeps the file's last token apart from the next file's first.
            source = text[start : cuts[index]] if not last else text[start:] + "\n"
            try:
                block = self._recall_or_read(source, last, position, visit)
            except TooMuch as excess:
                span = Span(visit.file, start + excess.start, start + excess.end)
                raise LimitExceeded(excess.message, _outermost(visit, span)) from None
            if block is not None:
                return block
            index += step
            step *= 2

    def _recall_or_read(self, source: str, last: bool, position: Position, visit: Visit) -> Block | None:
        """`None` if the block must be taken longer."""
        known, key = self._known, (source, self._state, last, self._context)
        is_header = visit is not self._root[0]
        if block := known.find(key, self._scanner, position, is_header):
            if block.changes:
                self._scanner.replay(block)
            return block
        try:
            if last or not known.was_too_short(source):
                pacing.step(len(source) // 8)
                block = self._scanner.read(source, self._state, position, last)
                known.add(key, block, is_header)
                return block
        except Unfinished:
            pass
        known.too_short.add(source)
        return None

    def _diagnostic(self, placed: Placed, problem: Problem) -> Diagnostic:
        span = placed.span(problem.start, problem.end)
        related = include_chain(placed.visit)
        if problem.macro and (defined := self._result.definition_span(problem.macro)):
            related = (Related(defined, f"'{problem.macro.name}' is defined here"), *related)
        fixes: tuple[Fix, ...] = ()
        if problem.replacement is not None:
            title = f"Change to '{problem.replacement}'" if problem.replacement else "Remove the character"
            fixes = (Fix(title, (Edit(span, problem.replacement),)),)
        return Diagnostic(problem.code, problem.severity, problem.message, span, related, fixes)

    def _take_notes(self, placed: Placed) -> None:
        result, block = self._result, placed.block
        self._problems += [(placed, problem) for problem in block.problems]
        for offset, enabled in block.extensions:
            if result.extension_changes[-1][0] == placed.offset + offset:
                result.extension_changes.pop()
            result.extension_changes.append((placed.offset + offset, enabled))
        for offset, text, start, end in block.pragmas:
            result.pragmas.append(Pragma(placed.offset + offset, text, placed.span(start, end)))
            if self._is_es3_fragment and "".join(text.split()) == "STDGLinvariant(all)":
                message = "a fragment shader cannot have this pragma in GLSL ES 3.00; put it in the vertex shader"
                self._problems.append((placed, Problem("invalid-directive", message, start, end)))
        if block.once:
            self._once.add(placed.visit.file)
        result.open_world |= block.open_world
        if block.version:
            stated, start, end = block.version
            if stated and stated != self._stated and not self._settled:
                raise _OtherVersion(stated)
            if stated is None:
                result.version = None
            result.version_span = placed.span(start, end)
            self._read_preludes()

    def _include(self, placed: Placed, header: Header) -> None:
        result, visit = self._result, placed.visit
        span = placed.span(header.start, header.end)
        complaint = f"cannot find '{header.name}' beside this file or in the include folders"
        try:
            found = self._resolve(header.name, visit.file, header.angled)
        except IncludeTooLarge as error:
            raise LimitExceeded(str(error), _outermost(visit, span)) from None
        except IncludeError as error:
            found, complaint = None, str(error)
        result.includes.append(Include(span, header.name, header.angled, visit.file, found.file if found else None))
        if found is None:
            result.open_world = True
            guessed = self._state.is_guessed
            # Engines resolve <names> in the pieces that they assemble.
            if not guessed and not (self._context.partial and header.angled):
                self._problems.append((placed, Problem("include-not-found", complaint, header.start, header.end)))
        elif found.file not in self._once:
            if found.once:
                self._once.add(found.file)
            inner = Visit(found.file, visit, span)
            self._check_include_limits(inner, header.name, len(found.text), span)
            start = self._offset
            self._read_file(inner, found.text)
            result.headers.append((start, self._offset))

    def _check_include_limits(self, visit: Visit, name: str, size: int, span: Span) -> None:
        chain = include_chain(visit)
        self._characters += size
        if len(chain) > limits.INCLUDE_DEPTH:
            message = f"includes are nested more than {limits.INCLUDE_DEPTH} deep, which is the limit"
            if any(link.span.file == visit.file for link in chain):
                message += f": '{name}' includes itself; give it an include guard or '#pragma once'"
        elif len(self._result.includes) > _MOST_INCLUDES:
            message = f"headers are included more than {_MOST_INCLUDES:,} times, which is the limit"
        elif self._characters > _MOST_CHARACTERS:
            message = f"the included text is larger than {_MOST_CHARACTERS >> 20} MiB, which is the limit"
        else:
            return
        raise LimitExceeded(message, _outermost(visit, span))

    def _refuse_open_conditionals(self, visit: Visit) -> None:
        opened = []
        for placed in self._result.placed:
            for branch in placed.block.branches if placed.visit is visit else ():
                if branch.word in OPENERS:
                    opened.append((placed, branch))
                elif branch.word == "endif":
                    opened.pop()
        placed, (start, end, word, *_) = opened[-1]
        self._problems.append(
            (placed, Problem("unbalanced-conditional", f"this '#{word}' has no '#endif'", start, end))
        )


def _outermost(visit: Visit, span: Span) -> Span:
    """A limit's error is the checked file's only one, so it goes on that file's own line."""
    chain = include_chain(visit)
    return chain[-1].span if chain else span
