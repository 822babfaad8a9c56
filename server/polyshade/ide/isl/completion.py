"""What can be typed at a place. It goes by the tokens before the cursor, since the text there is seldom whole."""

from collections.abc import Iterable, Iterator

from polyshade.ide.isl import names, vocabulary
from polyshade.ide.isl.completion_keys import keys_at
from polyshade.ide.isl.hover import signature
from polyshade.ide.isl.names import Symbol
from polyshade.ide.records import Completion, Completions, Kind
from polyshade.isl.analysis import analyse
from polyshade.isl.document import Document
from polyshade.isl.nodes import Variable
from polyshade.isl.read.forms import FAMILIES, PIP_OPTIONS
from polyshade.isl.read.iscc_words import CLAUSES, COMMANDS, NAMED_INFIXES, PHRASES, PREFIXES
from polyshade.isl.read.schema import AST_OPERATIONS
from polyshade.isl.token import Token
from polyshade.source.span import Span

_ENDS_OPERAND = frozenset({"ident", "value", ")", "]", "}", "string", "true", "false", "hole"})
_STARTS_FORMULA = frozenset({":", "and", "or", "not", "implies", "("})


def completions(document: Document, symbols: list[Symbol], offset: int) -> Completions:
    if any(c.start < offset and not document.text[c.end : offset].strip(" \t") for c in document.comments):
        return Completions()
    token = document.token_at(offset)
    if token and token.type == "string" and token.start < offset and document.kind != "iscc":
        if token.text.count('"') == 1 and offset <= token.end:
            return _in_open_string(document, token, offset)
    if token and token.type in ("string", "value") and token.start < offset < token.end + (token.type == "value"):
        return Completions()
    typing = token is not None and (token.type == "ident" or token.is_keyword)
    word = Span(document.file, token.start, token.end) if token and typing else Span(document.file, offset, offset)
    return Completions(tuple(_Place(document, symbols, word).offers()))


def _in_open_string(document: Document, string: Token, offset: int) -> Completions:
    closed = analyse(document.file, f'{document.text[: string.end]}"{document.text[string.end :]}', document.options)
    inside = closed.token_at(offset)
    return Completions() if inside and inside.type == "string" else completions(closed, names.symbols(closed), offset)


class _Place:
    def __init__(self, document: Document, symbols: list[Symbol], word: Span) -> None:
        self.document = document
        self.symbols = [symbol for symbol in symbols if [place.span for place in symbol.occurrences] != [word]]
        self.word = word
        self.before = document.tokens_in(word._replace(start=0, end=word.start))
        self.previous = self.before[-1].type if self.before else ""

    def words(self, words: Iterable[str], kind: Kind, meanings: dict[str, str], rank: int = 2) -> Iterator[Completion]:
        return (Completion(word, kind, self.word, "", meanings.get(word, ""), rank) for word in words)

    def named(self, *kinds: str) -> Iterator[Completion]:
        for symbol in self.symbols:
            if symbol.kind in kinds:
                yield Completion(symbol.name, "statement" if symbol.kind == "tuple" else "variable", self.word)

    def offers(self) -> Iterable[Completion]:
        document = self.document
        opened = self._opened()
        brace = next((index for index in reversed(opened) if self.before[index].type == "{"), None)
        quoted = sum(token.type == '"' for token in self.before) % 2 == 1
        is_yaml = document.kind in FAMILIES and not quoted
        if brace is not None and not (is_yaml and self._is_mapping(brace)):
            return self._in_object(brace, [index for index in opened if index > brace])
        if opened and self.before[opened[-1]].type == "[" and not is_yaml:
            return self._parameters()
        if document.kind == "iscc":
            return self._in_script()
        if document.kind == "pip":
            return self.words(PIP_OPTIONS, "keyword", {})
        key = self.before[-2].text.strip('"') if self.previous == ":" and self.before[1:] else ""
        if key == "op":
            return self.words(AST_OPERATIONS, "operator", {})
        if key == "id":
            return self.named("identifier")
        if quoted or (self.before and not is_yaml):
            return ()
        return (Completion(k, "key", self.word, "", meaning) for k, meaning in keys_at(document, self.word).items())

    def _opened(self) -> list[int]:
        """The brackets that are open at the cursor."""
        opened: list[int] = []
        quote = None
        for index, token in enumerate(self.before):
            if token.type in ("(", "[", "{"):
                opened.append(index)
            elif token.type == '"':
                opened, quote = (opened, index) if quote is None else ([i for i in opened if i < quote], None)
            elif token.type == "}":
                while opened and self.before[opened.pop()].type != "{":
                    pass
            elif token.type in (")", "]") and opened and self.before[opened[-1]].type != "{":
                opened.pop()
        return [index for index in opened if quote is None or index > quote]

    def _is_mapping(self, brace: int) -> bool:
        if self.document.kind in ("schedule", "ast", "ast_expression") or brace == 0:
            return True
        return self.before[brace - 2].text in ("schedule", "child") or self.before[brace - 1].type in ("[", ",", "-")

    def _parameters(self) -> Iterator[Completion]:
        for symbol in self.symbols:
            if any(variable.role == "parameter" for variable in symbol.variables):
                yield Completion(symbol.name, "parameter", self.word, "parameter")

    def _in_object(self, brace: int, opened: list[int]) -> Iterator[Completion]:
        if self.previous in _ENDS_OPERAND:
            yield from self.words(("and", "or", "implies", "mod"), "keyword", vocabulary.KEYWORDS)
            if self.previous != "value":
                return
        elif self.previous == "exists":
            return
        starts_tuple = self.previous in ("{", "->") or (self.previous == ";" and not opened)
        if starts_tuple or self.previous == "[":
            yield from self.named("tuple")
            if self._in_options():
                yield from self.words(vocabulary.OPTIONS, "keyword", vocabulary.OPTIONS, rank=0)
        if self.previous != "value":
            for name, function in vocabulary.FUNCTIONS.items():
                yield Completion(name, "function", self.word, signature(name), function.meaning, 3)
        in_tuple = any(self.before[index].type == "[" for index in opened)
        if self.previous in _STARTS_FORMULA and not in_tuple:
            yield from self.words(("exists", "not", "true", "false"), "keyword", vocabulary.KEYWORDS)
        yield from self._variables(brace)

    def _in_options(self) -> bool:
        if self.document.kind == "codegen_input":
            return self.word.start >= self.document.roots[2].span.start
        quote = max((index for index, token in enumerate(self.before) if token.type == '"'), default=0)
        return quote >= 2 and self.before[quote - 2].text.strip('"') == "options"

    def _variables(self, brace: int) -> Iterator[Completion]:
        document, depth, start = self.document, 0, self.before[brace].start
        for token in self.before[brace + 1 :]:
            depth += (token.type in ("(", "[")) - (token.type in (")", "]"))
            start = token.start if token.type == ";" and depth <= 0 else start
        owners = [found for found in document.objects() if found.span.start <= start <= found.span.end]
        visible = {variable.name: variable for variable in (owners[-1].parameters if owners else ())}
        for variable in document.variables:
            if start <= variable.span.start < self.word.start and not self._has_ended(variable):
                visible[variable.name] = variable
        for name, variable in visible.items():
            kind: Kind = "parameter" if variable.role == "parameter" else "variable"
            if variable.span != self.word:
                yield Completion(name, kind, self.word, variable.role, rank=1)

    def _has_ended(self, variable: Variable) -> bool:
        """`exists` reaches up to the parenthesis around it, or the end of its own."""
        if variable.role != "existential":
            return False
        depth = 0
        for token in self.before:
            if token.start > variable.span.start:
                depth += (token.type == "(") - (token.type == ")")
            if depth < 0:
                return True
        return False

    def _in_script(self) -> Iterator[Completion]:
        meanings = vocabulary.SCRIPT_WORDS
        if self.previous in _ENDS_OPERAND:
            yield from self.words((*NAMED_INFIXES, *CLAUSES, "last", "any"), "keyword", meanings)
            return
        ended = max((token.start for token in self.before if token.type == ";"), default=0)
        for variable in self.document.variables:
            if variable.role == "script" and variable.span.start < ended:
                yield Completion(variable.name, "variable", self.word)
        yield from self.words(PREFIXES, "operator", meanings)
        yield from self.words((*PHRASES, *(COMMANDS if self.previous in ("", ";") else ())), "keyword", meanings)
