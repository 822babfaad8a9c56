"""Reads one block: its directives in turn, and the code between them."""

import re
from collections.abc import Iterator

from polyshade.glsl.preprocess import conditionals
from polyshade.glsl.preprocess.blocks import Block, Position, State, Unfinished
from polyshade.glsl.preprocess.cleaning import Cleaned, clean, with_line_feeds
from polyshade.glsl.preprocess.code import pass_code
from polyshade.glsl.preprocess.context import Context
from polyshade.glsl.preprocess.directives import carry_out
from polyshade.glsl.preprocess.known_uses import KnownUses, SharedUses
from polyshade.glsl.preprocess.macros import apply_changes
from polyshade.glsl.preprocess.reading import Directive, Reading
from polyshade.glsl.preprocess.tokens import Macro, tokenize

_CONTINUATION_EXTENSION = "GL_ARB_shading_language_420pack"
_WORD = re.compile(r"#\s*(\w*)", re.ASCII)


class Scanner:
    """Holds the macro table, which is always that after the last block read or replayed."""

    def __init__(self, context: Context, macros: dict[str, Macro], names: int, shared: SharedUses) -> None:
        self._context = context
        self.macros = macros
        self.names = names
        """Stands for the names in the table."""
        self._uses = KnownUses(macros, context, shared)

    def replay(self, block: Block) -> None:
        apply_changes(self.macros, block.changes)
        self._uses.macros_changed()
        self._note_names(block)

    def _note_names(self, block: Block) -> None:
        if block.changes:
            self.names = hash((self.names, *block.changes, *map(bool, block.changes.values())))

    def read(self, source: str, state: State, position: Position, last: bool) -> Block:
        """Raises Unfinished, unless the block is the `last` of its file, or TooMuch."""
        source = with_line_feeds(source)
        cleaned = clean(source, self._has_continuations(state))
        if cleaned.open_comment is not None and not last:
            raise Unfinished
        reading = Reading(source, cleaned.text, state, position, self.macros, self._context)
        try:
            size = self._read_lines(reading, cleaned, last)
        except Unfinished:
            apply_changes(self.macros, reading.replaced)
            self._uses.macros_changed()
            raise
        if cleaned.open_comment is not None and cleaned.open_comment < size:
            extent = (cleaned.open_comment, cleaned.open_comment + 2)
            reading.report("unterminated-comment", "this comment is never closed; add '*/'", extent)
        self._note_names(reading.block)
        return _finished(reading, size)

    def _has_continuations(self, state: State) -> bool:
        context = self._context
        return not context.before(420, 300) or context.webgl or _CONTINUATION_EXTENSION in state.extensions

    def _read_lines(self, reading: Reading, cleaned: Cleaned, last: bool) -> int:
        text, block = cleaned.text, reading.block
        had_continuations = self._has_continuations(reading.state)
        continuations = cleaned.continuations[::-1]
        done = 0
        for line_start, start, end in _directive_lines(text):
            if reading.active:
                pass_code(reading, done, line_start, False, self._uses)
            _refuse_continuations(reading, continuations, end)
            done = min(end + 1, len(text))
            word = _WORD.match(text, start, end)
            if reading.active or (word and word[1] in conditionals.WORDS):
                tokens = tokenize(text, start + 1, end, start)
                end = start + len(text[start:end].rstrip())
                carry_out(reading, Directive(tokens[0][0] if tokens else "", start, end, tokens[1:]))
                if word and word[1] in ("define", "undef"):
                    self._uses.macros_changed()
                if block.header or block.version or had_continuations != self._has_continuations(reading.state):
                    return done
        if reading.active:
            pass_code(reading, done, len(text), not last, self._uses)
        _refuse_continuations(reading, continuations, len(text))
        return len(text)


def _directive_lines(text: str) -> Iterator[tuple[int, int, int]]:
    """The start of each directive's line, its `#`, and the end of the line."""
    start = text.find("#")
    while start >= 0:
        line_start = text.rfind("\n", 0, start) + 1
        end = text.find("\n", start) % (len(text) + 1)
        if not text[line_start:start].strip(" \t\v\f\r"):
            yield line_start, start, end
        start = text.find("#", end)


def _refuse_continuations(reading: Reading, offsets: list[int], end: int) -> None:
    """Takes those before `end` from `offsets`, which is in falling order, and reports one for each joined line."""
    line_end = -1
    while offsets and offsets[-1] < end:
        offset = offsets.pop()
        if reading.active and offset > line_end:
            line_end = reading.text.find("\n", offset) % (len(reading.text) + 1)
            needs = "GLSL ES 3.00" if reading.context.es else f"GLSL 4.20 or {_CONTINUATION_EXTENSION}"
            message = f"continuing a line with '\\' needs {needs}, and this is {reading.context.version}"
            # Desktop drivers join the lines in every version, and shipped shaders rely on it.
            is_refused = reading.context.es or reading.context.target == "vulkan"
            reading.report("line-continuation", message, (offset, offset + 1), "error" if is_refused else "warning")


def _finished(reading: Reading, size: int) -> Block:
    block = reading.block
    block.size = size
    block.state = reading.state
    macros, replaced = reading.macros, reading.replaced
    before = {name: macros[name] for name in reading.asked if name in macros} | replaced
    block.used = {name: macro for name, macro in before.items() if macro}
    block.absent = tuple(reading.asked.difference(block.used))
    block.lines = reading.source.count("\n", 0, size)
    if block.renumbered:
        block.renumbered = reading.position_at(size)
    text = "".join(reading.output)
    # Only a string in a macro's body can still hold other characters.
    block.text = text if text.isascii() else text.encode("ascii", "replace").decode()
    block.notable = any((block.problems, block.extensions, block.pragmas, block.version, block.open_world))
    return block
