"""The changes that make a broken item parse, and what to tell the user about them."""

from tree_sitter import Tree

from polyshade.glsl.findings import Finding, Replacement
from polyshade.glsl.parse.words import Word, names_at_the_ends


class Mending:
    def __init__(self, text: str) -> None:
        self._text = text
        self._blanks: list[tuple[int, int]] = []
        self._insertions: list[tuple[int, str]] = []
        self.findings: list[Finding] = []
        self.dropped: list[tuple[int, int]] = []
        self.guessed: list[tuple[int, int]] = []
        self.maybe_declared: list[tuple[int, str]] = []

    def report(self, message: str, at: Word, fix: Replacement | None = None) -> None:
        start = at.end - 1 if at.text.startswith("{") else at.start
        # A second complaint about one line is nearly always the same slip, misread.
        if all("\n" in self._text[slice(*sorted((earlier.start, start)))] for earlier in self.findings[-1:]):
            self.findings.append(Finding("syntax-error", message, start, at.end, fixes=(fix,) if fix else ()))

    def report_mismatch(self, message: str, at: Word, fix: Replacement | None = None) -> None:
        """For a brace or an `else` without its partner, which an earlier piece that we misread may have held."""
        if not self.dropped and not self.guessed and not self._brace_is_suspect():
            self.report(message, at, fix)

    def _brace_is_suspect(self) -> bool:
        return any(
            self._text[finding.end : finding.end + 80].lstrip(" \t")[:1] in ("{", "}") for finding in self.findings
        )

    def insert(self, offset: int, texts: list[str]) -> None:
        if texts:
            self._insertions.append((offset, f" {' '.join(texts)} "))

    def blank(self, start: int, end: int) -> None:
        self._blanks.append((start, end))
        self._insertions = [(at, text) for at, text in self._insertions if not start < at < end]

    def drop(self, words: list[Word]) -> None:
        if not words:
            return
        self.blank(words[0].start, words[-1].end)
        self.dropped.append((words[0].start, words[-1].end))
        self._doubt(words)

    def guess(self, words: list[Word]) -> None:
        self.guessed.append((words[0].start, words[-1].end))
        self._doubt(words)

    def _doubt(self, words: list[Word]) -> None:
        # From the text, since one word may stand for a whole list of members.
        start, end = words[0].start, words[-1].end
        names = {name[0]: name.start() for name in reversed(names_at_the_ends(self._text, start, end))}
        self.maybe_declared += [(offset, name) for name, offset in names.items()]

    def forget_from(self, offset: int) -> None:
        """Takes back what was done to text that is about to be walked again."""
        self._blanks = [blank for blank in self._blanks if blank[0] < offset]
        self._insertions = [insertion for insertion in self._insertions if insertion[0] <= offset]
        self.findings = [finding for finding in self.findings if finding.start < offset]
        self.dropped = [extent for extent in self.dropped if extent[0] < offset]

    @property
    def changes(self) -> list[tuple[int, int]]:
        return [*self._blanks, *[(offset, offset) for offset, _ in self._insertions]]

    def mended_text(self) -> str:
        text = bytearray(self._text, "ascii", "replace")
        for start, end in self._blanks:
            text[start:end] = b" " * (end - start)
        for offset, inserted in self._last_first():
            text[offset:offset] = inserted.encode()
        # The parser would pass slowly over the rest of a long table that was dropped.
        return text[: len(text.rstrip()) + 1].decode()

    def in_original_offsets(self, tree: Tree) -> Tree:
        """A copy of the mended text's tree, with the insertions shrunk to nothing."""
        tree = tree.copy()
        for offset, inserted in reversed(self._last_first()):
            # Nothing reads this tree's rows and columns, and it is never parsed from.
            tree.edit(offset, offset + len(inserted), offset, (0, offset), (0, offset + len(inserted)), (0, offset))
        return tree

    def _last_first(self) -> list[tuple[int, str]]:
        return sorted(self._insertions, key=lambda insertion: insertion[0])[::-1]
