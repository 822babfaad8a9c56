"""Walks the blocks and statements of a broken item, and mends each small piece by itself.

The walk knows only how statements nest. Whether a piece is right is always the grammar's decision.
"""

from polyshade.glsl.findings import Replacement
from polyshade.glsl.parse import probing
from polyshade.glsl.parse.grammar import GRAMMAR
from polyshade.glsl.parse.mending import Mending
from polyshade.glsl.parse.messages import about_offender, about_repair
from polyshade.glsl.parse.probing import Frame, first_offender, parses
from polyshade.glsl.parse.repairs import PLACEHOLDER, find_repair
from polyshade.glsl.parse.splitting import opens_body
from polyshade.glsl.parse.words import STATEMENT_KEYWORDS, Word, open_brackets, words_of
from polyshade.syntax.parsing import Parsed

_MOST_FINDINGS = 50
_MEMBERS = "{int a;}"
"""Stands for a list of members that was mended already."""


def recover(text: str, previous: Parsed | None) -> tuple[Mending, Parsed]:
    words = words_of(text)
    walk = _Walk(text, words)
    try:
        walk.item()
        parsed = GRAMMAR.parse(walk.mending.mended_text(), previous)
        if walk.mending.findings and not parsed.tree.root_node.has_error:
            return walk.mending, parsed
    except _Hopeless:
        pass
    mending = Mending(text)
    mending.findings = walk.mending.findings
    if not mending.findings:
        offender = first_offender(probing.TOP_LEVEL, [word.text for word in words])
        mending.report(*about_offender(probing.STATEMENT, words, offender))
    mending.drop(words)
    return mending, GRAMMAR.parse(mending.mended_text())


class _Hopeless(Exception):
    """The whole item is dropped."""


class _Walk:
    def __init__(self, text: str, words: list[Word]) -> None:
        self.mending = Mending(text)
        self._text = text
        self._words = words
        self._texts = [*(word.text for word in words), "", ""]
        self._at = 0
        self._surplus = self._texts.count("}") - self._texts.count("{")
        self._unclosed: Word | None = None
        self._cut_short = False
        """The last piece ran to the end of the item and was reported, which explains a missing `}` too."""

    @property
    def _next(self) -> str:
        return self._texts[self._at]

    def item(self) -> None:
        while self._next:
            if self._next == "}":
                self._remove("this '}' has no '{' before it")
            elif (end := self._header_end()) is not None:
                self._function(end)
            else:
                self._simple(probing.TOP_LEVEL)

    def _header_end(self) -> int | None:
        """Where the function header that starts here ends, if one does."""
        for index in range(self._at, len(self._words)):
            text = self._texts[index]
            if text == "{":
                return index if opens_body(self._text[self._words[self._at].start : self._words[index].start]) else None
            if text == ";" and not open_brackets(self._texts[self._at : index]):
                break
            if text == ")" and self._surplus > 0 and self._texts[index + 1].isidentifier():
                return index + 1
        return None

    def _function(self, end: int) -> None:
        header = self._words[self._at : end]
        texts = self._texts[self._at : end]
        if not self._mend(probing.FUNCTION_HEADER, header, end):
            opening = next((index for index in range(len(texts), 1, -1) if texts[index - 1] == "("), 0)
            if not opening or not parses(probing.FUNCTION_HEADER, [*texts[:opening], ")"]):
                raise _Hopeless
            self.mending.drop(header[opening:])
            self.mending.guessed.append((header[0].start, header[-1].end))
            self.mending.insert(header[-1].end, [")"])
        self._at = end
        if self._next == "{":
            self._at += 1
        else:
            self._supply("{", "expected '{' to start the function's body")
            self._surplus -= 1
        self._block(self._words[self._at - 1], outermost=True)

    def _block(self, opening: Word, outermost: bool = False) -> None:
        while self._next:
            if self._next != "}":
                self._statement()
            elif outermost and self._surplus > 0 and self._texts[self._at + 1]:
                self._surplus -= 1
                self._remove("this '}' ends the function too early; remove it, or add the '{' that it closes")
            else:
                closing = self._words[self._at]
                if not self._unclosed and closing.starts_line and self._indent(closing) < self._indent(opening):
                    self._unclosed = opening
                self._at += 1
                return
        self._close(opening)

    def _close(self, opening: Word) -> None:
        last = self._words[-1]
        if not self._cut_short:
            opening = self._unclosed or opening
            line = self._text[self._text.rfind("\n", 0, opening.start) + 1 : opening.end]
            message = f"expected '}}' to close the block that starts with '{' '.join(line.split())[-60:]}'"
            fix = None if self._unclosed else Replacement("Insert '}'", last.end, last.end, "\n}")
            self.mending.report(message, last, fix)
        self._cut_short = True
        self.mending.insert(last.end, ["}"])

    def _indent(self, word: Word) -> int:
        line = self._text[max(word.start - 200, 0) : word.end].rpartition("\n")[2]
        return len(line) - len(line.lstrip())

    def _statement(self) -> None:
        text = self._next
        if text == "{":
            self._at += 1
            self._block(self._words[self._at - 1])
        elif text == "if":
            self._if()
        elif text in ("for", "while", "switch"):
            self._control_header()
            if text == "switch" and self._next != "{":
                self._supply("{ }", "expected '{' and the cases after 'switch (...)'")
            else:
                self._body()
        elif text == "do":
            self._do()
        elif text == "else":
            self._remove("this 'else' has no 'if' just before it; look for a stray ';' or missing braces above")
        elif text == "[" and self._texts[self._at + 1] == "[":
            self._attributes()
        else:
            self._simple(probing.LABEL if text in ("case", "default") else probing.STATEMENT)

    def _if(self) -> None:
        while True:
            self._control_header()
            self._body()
            if self._next != "else":
                return
            self._at += 1
            if self._next != "if":
                self._body()
                return

    def _do(self) -> None:
        self._at += 1
        self._body()
        if self._next == "while":
            self._simple(probing.DO_TAIL)
        else:
            self._supply(f"while ( {PLACEHOLDER} ) ;", "expected 'while (...);' after the body of 'do'")

    def _body(self) -> None:
        if self._next in ("", "}", "else"):
            self._supply(";", f"expected a statement after '{self._texts[self._at - 1]}'")
        else:
            self._statement()

    def _attributes(self) -> None:
        start = end = self._at
        while self._texts[end] not in ("", ";", "{", "}", *STATEMENT_KEYWORDS):
            end += 1
            if self._texts[end - 2 : end] == ["]", "]"]:
                break
        self._at = end
        if not parses(probing.CONTROL_HEADER, self._texts[start:end]):
            self.mending.report("expected attributes in the form '[[name, name(value)]]'", self._words[start])
            self.mending.blank(self._words[start].start, self._words[end - 1].end)
        self._body()

    def _control_header(self) -> None:
        start = self._at
        end = start + 1
        depth = 0
        semicolons = 2 if self._next == "for" else 0
        while (text := self._texts[end]) and text not in STATEMENT_KEYWORDS:
            if text == "{" and self._texts[end - 1] == "=":
                end = self._matching_brace(end)
            elif text in "{}" or (text == ";" and not semicolons and not self._closes_on_its_line(end)):
                break
            semicolons -= text == ";" and semicolons > 0
            depth += (text == "(") - (text == ")")
            end = min(end + 1, len(self._words))
            if depth <= 0 and self._texts[start + 1] == "(" and not self._goes_on(end):
                break
            if depth <= 0 and end < len(self._words) and self._words[end].starts_line:
                break
        words = self._words[start:end]
        if not self._mend(probing.CONTROL_HEADER, words, end):
            self.mending.drop(words[1:])
            self.mending.insert(words[-1].end, ["( ; ; )" if words[0].text == "for" else f"( {PLACEHOLDER} )"])

    def _goes_on(self, index: int) -> bool:
        """Whether the token after a header's `)` cannot start a statement, as in `if (a) && (b)`."""
        return self._texts[index] in (")", "&&", "||", "==", "!=", "<", ">", "<=", ">=", "*", "/", "&", "|")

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
        if len(mending.findings) >= _MOST_FINDINGS:
            raise _Hopeless
        offender = first_offender(frame, texts)
        is_statement = frame is probing.TOP_LEVEL and parses(probing.STATEMENT, texts)
        repair = None if is_statement else find_repair(frame, words, offender)
        if not self._cut_short:
            mending.report(*(about_repair(frame, words, repair) if repair else about_offender(frame, words, offender)))
        if repair and repair.cuts and repair.index < len(words):
            if _MEMBERS in texts[repair.index :]:
                self._forget_from(words[repair.index].start)
            self._at = indexes[repair.index] if indexes else start + repair.index
            words = words[: repair.index]
        self._cut_short |= not self._next and texts[-1] != ";"
        if repair is None:
            return False
        if repair.removes:
            mending.blank(words[repair.index].start, words[repair.index].end)
        mending.insert(words[repair.index - 1].end, repair.inserted)
        if repair.inserted != [";"] or len(words) < 3:
            mending.guessed.append((words[0].start, words[-1].end))
        return True

    def _forget_from(self, offset: int) -> None:
        self.mending.forget_from(offset)
        self._cut_short = False

    def _remove(self, message: str) -> None:
        if len(self.mending.findings) >= _MOST_FINDINGS:
            raise _Hopeless
        word = self._words[self._at]
        self.mending.report(message, word)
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
