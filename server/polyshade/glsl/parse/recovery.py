"""Walks the blocks and statements of a broken item, to find the small pieces that are mended.

The walk knows only how statements nest. Whether a piece is right is always the grammar's decision.
"""

from polyshade.glsl.parse import probing
from polyshade.glsl.parse.eliding import Stretch
from polyshade.glsl.parse.grammar import GRAMMAR
from polyshade.glsl.parse.mending import Mending
from polyshade.glsl.parse.messages import about_offender
from polyshade.glsl.parse.pieces import Hopeless, PieceMender
from polyshade.glsl.parse.probing import first_offender, parse_sound, parses
from polyshade.glsl.parse.repairs import PLACEHOLDER
from polyshade.glsl.parse.splitting import opens_body
from polyshade.glsl.parse.words import STATEMENT_KEYWORDS, Word, open_brackets, words_of
from polyshade.source import limits
from polyshade.syntax.parsing import Parsed

_CHANGES_FOR_ONE_SLIP = 2


def recover(text: str, sound: list[Stretch], previous: Parsed | None) -> tuple[Mending, Parsed]:
    """`sound` and `previous` only save work."""
    words = words_of(text, sound)
    walk = _Walk(text, words)
    try:
        walk.item()
        parsed = parse_sound(walk.mending.mended_text(), previous)
    except Hopeless:
        parsed = None
    statements = [(start, end) for start, end in sound if text[end - 1] != ","]
    if len(statements) < len(sound) and len(walk.mending.changes) > _CHANGES_FOR_ONE_SLIP:
        # The slip tore a list apart, so each of its elements has a part in the outcome.
        return recover(text, statements, previous)
    if walk.mending.findings and parsed:
        return walk.mending, parsed
    mending = Mending(text)
    mending.findings = walk.mending.findings
    if not mending.findings:
        offender = first_offender(probing.TOP_LEVEL, [word.text for word in words])
        mending.report(*about_offender(probing.STATEMENT, words, offender))
    mending.drop(words)
    return mending, GRAMMAR.parse(mending.mended_text())


class _Walk(PieceMender):
    _depth = 0

    def item(self) -> None:
        while self._next:
            if self._next == "}":
                self._remove("this '}' has no '{' before it")
            elif self._next == "{":
                self._ownerless_block()
            elif (end := self._header_end()) is not None:
                self._function(end)
            else:
                self._simple(probing.TOP_LEVEL)

    def _ownerless_block(self) -> None:
        start, self._at = self._at, min(self._matching_brace(self._at) + 1, len(self._words))
        message = "this '{' follows no function header or struct name; look for a stray ';' before it"
        self.mending.report_mismatch(message, self._words[start])
        self.mending.drop(self._words[start : self._at])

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
                raise Hopeless
            self.mending.drop(header[opening:])
            self.mending.guess(header)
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

    def _statement(self) -> None:
        self._depth += 1
        if self._depth > limits.NESTING:
            raise Hopeless
        self._one_statement()
        self._depth -= 1

    def _one_statement(self) -> None:
        text = self._next
        if text == "{":
            self._at += 1
            self._block(self._words[self._at - 1])
        elif text == "if":
            self._if()
        elif text in ("for", "while", "switch"):
            self._controlled()
        elif text == "do":
            self._do()
        elif text == "else":
            self._remove("this 'else' has no 'if' just before it; look for a stray ';' or missing braces above")
        elif text == "[" and self._texts[self._at + 1] == "[":
            self._attributes()
        else:
            self._simple(probing.LABEL if text in ("case", "default") else probing.STATEMENT)

    def _controlled(self) -> None:
        """A header and the statement under it."""
        keyword = self._words[self._at]
        is_sound = self._control_header()
        if keyword.text == "switch" and self._next != "{":
            self._switch_without_brace()
        elif not is_sound and self._next not in ("", "{") and self._is_beside(keyword, self._words[self._at]):
            self.mending.insert(self._words[self._at - 1].end, [";"])  # the header is still being typed
        else:
            self._body()

    def _switch_without_brace(self) -> None:
        has_closing = self._surplus > 0
        self._supply("{" if has_closing else "{ }", "expected '{' and the cases after 'switch (...)'")
        if has_closing:
            self._surplus -= 1
            self._block(self._words[self._at - 1])

    def _is_beside(self, keyword: Word, word: Word) -> bool:
        return word.starts_line and self._indent(word) <= self._indent(keyword)

    def _if(self) -> None:
        while True:
            self._controlled()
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

    def _control_header(self) -> bool:
        """Whether it was right as it stood."""
        start = self._at
        end = start + 1
        depth = 0
        semicolons = 2 if self._next == "for" else 0
        while (text := self._texts[end]) and text not in STATEMENT_KEYWORDS:
            if depth <= 0 and self._words[end].starts_line and (end > start + 1 or text != "("):
                break
            if text == "{" and self._texts[end - 1] == "=":
                end = self._matching_brace(end)
            elif text in "{}" or (text == ";" and not semicolons and not self._closes_on_its_line(end)):
                break
            semicolons -= text == ";" and semicolons > 0
            depth += (text == "(") - (text == ")")
            end = min(end + 1, len(self._words))
            if depth <= 0 and self._texts[start + 1] == "(" and text == ")" and not self._goes_on(end):
                break
        is_sound = parses(probing.CONTROL_HEADER, self._texts[start:end])
        if not is_sound:
            beside = (at for at in range(start + 1, end) if self._is_beside(self._words[start], self._words[at]))
            end = next((at for at in beside if self._texts[at].isidentifier()), end)
        words = self._words[start:end]
        if not self._mend(probing.CONTROL_HEADER, words, end):
            self.mending.drop(words[1:])
            self.mending.insert(words[-1].end, ["( ; ; )" if words[0].text == "for" else f"( {PLACEHOLDER} )"])
        return is_sound

    def _goes_on(self, index: int) -> bool:
        """Whether the token after a header's `)` cannot start a statement, as in `if (a) && (b)`."""
        return self._texts[index] in (")", "&&", "||", "==", "!=", "<", ">", "<=", ">=", "*", "/", "&", "|")
