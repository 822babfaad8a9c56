"""Takes the tokens of a broken item a statement, member or header at a time, and mends each by itself."""

from polyshade.glsl.findings import Replacement
from polyshade.glsl.parse import probing
from polyshade.glsl.parse.eliding import LONG
from polyshade.glsl.parse.mending import Mending
from polyshade.glsl.parse.messages import about_offender, about_repair
from polyshade.glsl.parse.probing import Frame, first_offender, parses
from polyshade.glsl.parse.repairs import PLACEHOLDER, find_repair
from polyshade.glsl.parse.words import STATEMENT_KEYWORDS, Word

_MOST_FINDINGS = 50
_MEMBERS = "{int a;}"
"""Stands for a list of members that was mended already."""


class Hopeless(Exception):
    """The whole item is dropped."""


class PieceMender:
    def __init__(self, text: str, words: list[Word]) -> None:
        self.mending = Mending(text)
        self._text = text
        self._words = words
        self._texts = [*(word.text for word in words), "", ""]
        self._at = 0
        self._surplus = self._texts.count("}") - self._texts.count("{")
        self._unclosed: Word | None = None
        self._rereadings = 0
        self._cut_short = False
        """The last piece ran to the end of the item and was reported, which explains a missing `}` too."""

    @property
    def _next(self) -> str:
        return self._texts[self._at]

    def _close(self, opening: Word) -> None:
        last = self._words[-1]
        if not self._cut_short:
            opening = self._unclosed or opening
            line = self._text[self._text.rfind("\n", 0, opening.start) + 1 : opening.end]
            message = f"expected '}}' to close the block that starts with '{' '.join(line.split())[-60:]}'"
            fix = None if self._unclosed else Replacement("Insert '}'", last.end, last.end, "\n}")
            self.mending.report_mismatch(message, last, fix)
        self._cut_short = True
        self.mending.insert(last.end, ["}"])

    def _indent(self, word: Word) -> int:
        line = self._text[max(word.start - 200, 0) : word.end].rpartition("\n")[2]
        return len(line) - len(line.lstrip())

    def _closes_on_its_line(self, index: int) -> bool:
        rest = self._text[self._words[index].end : self._words[index].end + 200].partition("\n")[0]
        return rest.count(")") > rest.count("(")

    def _matching_brace(self, index: int) -> int:
        depth = 0
        while self._texts[index]:
            depth += (self._texts[index] == "{") - (self._texts[index] == "}")
            if depth == 0:
                break
            index += 1
        return index

    def _simple(self, frame: Frame) -> None:
        """A statement or declaration that holds no statement."""
        words, resumes = self._gather(frame)
        texts = [word.text for word in words]
        if frame is probing.STATEMENT and self._next == "{" and parses(probing.FUNCTION_HEADER, texts):
            self.mending.report("a function cannot be defined inside another; is a '}' missing above?", words[0])
            start, self._at = resumes[0], min(self._matching_brace(self._at) + 1, len(self._words))
            words = self._words[start : self._at]
        elif self._mend(frame, words, self._at, resumes):
            return
        self.mending.drop(words)
        if frame is probing.DO_TAIL:
            self.mending.insert(words[-1].end, [f"while ( {PLACEHOLDER} ) ;"])
        elif frame in (probing.STATEMENT, probing.LABEL):
            self.mending.insert(words[-1].end, [";"])

    def _gather(self, frame: Frame) -> tuple[list[Word], list[int]]:
        """Takes the tokens up to the end of a piece, and gives them with their indexes in the item."""
        words: list[Word] = []
        indexes: list[int] = []
        braces = questions = 0
        while text := self._next:
            word = self._words[self._at]
            if words and self._starts_next(frame, words, braces):
                break
            indexes.append(self._at)
            self._at += 1
            if text == "{" and not braces and words and self._holds_members(frame, words):
                word = self._members(word)
            else:
                braces += (text == "{") - (text == "}")
            words.append(word)
            questions += (text == "?") - (text == ":")
            if frame is probing.LABEL and questions < 0:
                break
            if text == ";" and not self._closes_on_its_line(self._at - 1):
                break
        return words, indexes

    def _starts_next(self, frame: Frame, words: list[Word], braces: int) -> bool:
        text = self._next
        if text == "}":
            return not braces
        if text == "{":
            return not (braces or words[-1].text == "=" or self._holds_members(frame, words))
        if text not in STATEMENT_KEYWORDS or frame in (probing.TOP_LEVEL, probing.MEMBER):
            return False
        return self._words[self._at].starts_line or not (words[-1].is_name and len(words) < 3)

    def _holds_members(self, frame: Frame, words: list[Word]) -> bool:
        if "struct" in (word.text for word in words[-2:]):
            return True
        if frame is probing.MEMBER:
            return words[-1].text == "buffer"
        return frame is probing.TOP_LEVEL and words[-1].text.isidentifier()

    def _members(self, opening: Word) -> Word:
        while self._next not in ("", "}"):
            self._simple(probing.MEMBER)
        if self._next:
            self._at += 1
        else:
            self._close(opening)
        return Word(_MEMBERS, opening.start, self._words[self._at - 1].end, opening.starts_line)

    def _mend(self, frame: Frame, words: list[Word], end: int, indexes: list[int] | None = None) -> bool:
        """Reports what is wrong with a piece and moves past it; false if it has to be dropped."""
        start, self._at = self._at, end
        texts = [word.text for word in words]
        if parses(frame, texts):
            return True
        mending = self.mending
        # Lines that all lack their `;` are one piece, which each repair parses anew.
        if len(mending.findings) >= (_MOST_FINDINGS if words[-1].end - words[0].start < LONG else 2):
            raise Hopeless
        offender = first_offender(frame, texts)
        is_statement = frame is probing.TOP_LEVEL and parses(probing.STATEMENT, texts)
        repair = None if is_statement else find_repair(frame, words, offender)
        if not self._cut_short and not (is_statement and mending.findings):
            message, at, fix = about_repair(frame, words, repair) if repair else about_offender(frame, words, offender)
            if repair and fix and fix.safe and self._may_go_on(words, repair.at):
                fix = fix._replace(safe=False)
            mending.report(message, at, fix)
        if repair and repair.cuts and repair.at < len(words):
            if not words[repair.at].starts_line:
                mending.guess(words[repair.at :])
            if _MEMBERS in texts[repair.at :]:
                self._forget_from(words[repair.at].start)
            self._at = indexes[repair.at] if indexes else start + repair.at
            words = words[: repair.at]
        self._cut_short |= not self._next and texts[-1] != ";"
        if repair is None:
            return False
        if repair.removes:
            mending.blank(words[repair.at].start, words[repair.at].end)
        mending.insert(words[repair.at - 1].end, repair.inserted)
        mending.guess(words)
        return True

    def _may_go_on(self, words: list[Word], index: int) -> bool:
        """Whether what follows a missing `;` may belong to the same statement, whose meaning a `;` would change."""
        if index == len(words):
            return self._next == "{"
        return self._indent(words[index]) > self._indent(words[0])

    def _forget_from(self, offset: int) -> None:
        # Members within members would be read again at each level, and so twice as often as those around them.
        self._rereadings += 1
        if self._rereadings > _MOST_FINDINGS:
            raise Hopeless
        self.mending.forget_from(offset)
        self._cut_short = False

    def _remove(self, message: str) -> None:
        if len(self.mending.findings) >= _MOST_FINDINGS:
            raise Hopeless
        word = self._words[self._at]
        self.mending.report_mismatch(message, word)
        self.mending.blank(word.start, word.end)
        self._at += 1
        if word.text == "else":
            self.mending.insert(word.end, [";"])

    def _supply(self, text: str, message: str) -> None:
        previous = self._words[self._at - 1]
        if not self._cut_short and not any(start < previous.end <= end for start, end in self._last_troubles()):
            self.mending.report(message, previous)
        self._cut_short |= not self._next
        self.mending.insert(previous.end, [text])

    def _last_troubles(self) -> list[tuple[int, int]]:
        return self.mending.dropped[-1:] + self.mending.guessed[-1:]
