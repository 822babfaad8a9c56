"""iscc scripts. Nothing is carried out: `source`, `read` and `write` touch no file."""

from polyshade.isl.gaps import ASSIGNED, Binding
from polyshade.isl.nodes import Constant, Missing, Name, Node, Object, Operation, Variable
from polyshade.isl.read.iscc_words import INFIXES, PREFIXES, RESERVED
from polyshade.isl.read.numbers import small_value
from polyshade.isl.read.objects import identifier, read_object
from polyshade.isl.read.rows import Cell, Row
from polyshade.isl.read.scope import similar
from polyshade.isl.read.stream import Mistake, Stream, shortened
from polyshade.isl.read.yaml import read_yaml
from polyshade.isl.token import Token
from polyshade.source.diagnostic import Fix
from polyshade.source.span import Edit, Span

_UNDEFINED = "undefined"


def read_script(stream: Stream) -> list[Node]:
    for token in stream.tokens:
        if token.type == "ident" and token.text in RESERVED:
            token.type, token.is_keyword = "reserved", True
    return _Script(stream).statements()


class _Script:
    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.variables: dict[str, Variable] = {}
        self.sorts: dict[Node, str | None] = {}
        """`set` or `map`, where that is certain."""
        self.defined: dict[str, str | None] = {}
        """The sort of each variable, also of those that a gap assigns."""
        self.mentions: list[Binding] = []
        self.open = False
        """Another file or a hole may have defined anything."""
        self.excused: set[str] = set()

    def statements(self) -> list[Node]:
        stream = self.stream
        statements = []
        row = stream.row("statements")
        while stream.next.type != "end":
            start, mistakes = stream.position, stream.reading.mistakes
            statements.append(self._in_row(row))
            if stream.accept(";"):
                continue
            if stream.reading.mistakes == mistakes:
                self._missing_semicolon()
            if stream.position == start or not (
                stream.next.on_new_line and stream.reading.mistakes == mistakes + 1 and self._starts_statement()
            ):
                self._skip_statement(start)
        return statements

    def _in_row(self, row: Row) -> Node:
        stream = self.stream
        first, mistakes = stream.next, stream.reading.mistakes
        if gap := stream.reading.gap_before.get(first.start):
            row.lacking[gap] = gap.summary.needs - self.defined.items()
            self.defined.update(gap.summary.assigns)
        self.mentions = []
        statement = self._statement()
        assigns = tuple((name, self.defined[name]) for name, sort in self.mentions if sort == ASSIGNED)
        is_sound = (
            stream.reading.mistakes == mistakes
            and stream.next.type == ";"
            and first.text != "source"
            and all(sort != _UNDEFINED for _, sort in self.mentions)
        )
        row.cells.append(Cell(first.start, statement, is_sound, tuple(self.mentions), assigns))
        return statement

    def _starts_statement(self) -> bool:
        return self.stream.peek(1).type == ":=" or self.stream.next.text in ("print", "codegen", "source", "assert")

    def _missing_semicolon(self) -> None:
        stream = self.stream
        if stream.next.type != "end" and not stream.next.on_new_line:
            stream.expected("an operator or ';'")
            return
        end = stream.previous.end
        fix = Fix("Insert ';'", (Edit(Span(stream.file, end, end), ";"),))
        stream.fail("syntax-error", "expected ';' after this statement", stream.span(stream.previous), (fix,))

    def _skip_statement(self, start: int) -> None:
        stream = self.stream
        depth = 0
        while stream.next.type != "end" and (stream.position == start or stream.peek(1).type != ":="):
            token = stream.take()
            depth += (token.type == "{") - (token.type == "}")
            if token.type == ";" and depth <= 0:
                return
            if token.type == "ident" and depth <= 0 and token.text in self.variables:
                self.variables[token.text].uses.append(stream.span(token))

    def _statement(self) -> Node:
        stream = self.stream
        first = stream.next
        if stream.peek(1).type == ":=":
            return self._assignment()
        try:
            if self._accept("source"):
                self.open = True
                return self._operation(first, [self._file_name()])
            if self._accept("codegen"):
                return self._codegen(first)
            return self._operation(first, [self._expression()]) if self._accept("print") else self._expression()
        except Mistake:
            return Missing(stream.since(first))

    def _assignment(self) -> Node:
        stream = self.stream
        token, operator = stream.take(), stream.take()
        if token.type == "hole":
            self.open = True
        elif token.type != "ident":
            reason = "is a reserved word" if token.is_keyword else "is no name"
            stream.report(
                "syntax-error", f"'{shortened(token.text)}' {reason} and cannot be assigned to", stream.span(token)
            )
        first = stream.next
        try:
            value = self._expression()
        except Mistake:
            value = Missing(stream.since(first))
        variable = self.variables.get(token.text)
        if variable:
            variable.uses.append(stream.span(token))
        elif token.type == "ident":
            variable = self.variables[token.text] = Variable(token.text, "script", stream.span(token))
            stream.reading.document.variables.append(variable)
        if variable:
            self.defined[token.text] = self.sorts.get(value)
            self.mentions.append((token.text, ASSIGNED))
        return Operation(
            stream.since(token), ":=", (Name(stream.span(token), token.text, variable), value), (operator,)
        )

    def _codegen(self, keyword: Token) -> Node:
        operands = [self._operand()]
        if self.sorts.get(operands[0]) == "set":
            message = "'codegen' takes a schedule or a map, not a set; write 'codegen (identity S)'"
            self.stream.report("wrong-kind", message, operands[0].span)
        if self._accept("using"):
            operands.append(self._operand())
        return self._operation(keyword, operands)

    def _accept(self, word: str) -> Token | None:
        return self.stream.take() if self.stream.next.text == word else None

    def _operation(self, keyword: Token, operands: list[Node]) -> Operation:
        return Operation(self.stream.since(keyword), keyword.text, operands, (keyword,))

    def _file_name(self) -> Node:
        if self.stream.next.type != "string":
            raise self.stream.expected("a file name in double quotes")
        return identifier(self.stream)

    def _expression(self) -> Node:
        """All infix operators share one precedence."""
        stream = self.stream
        result = self._operand()
        while stream.next.text in INFIXES:
            tokens = [stream.take()]
            if tokens[0].type == "->" and stream.next.type in ("*", "-"):
                tokens.append(stream.take())
            op = "".join(token.text for token in tokens)
            right = self._operand()
            sorts = self.sorts.get(result), self.sorts.get(right)
            result = Operation(stream.since(result), op, (result, right), tokens)
            if op == "==" and any(sorts):
                fix = stream.replacement(tokens[0], "=", safe=True)
                message = "'==' compares polynomials; sets and maps are compared with '='"
                stream.report("wrong-kind", message, stream.span(tokens[0]), (fix,))
            elif op in ("+", "-", "*", "%") and sorts[0] == sorts[1]:
                self.sorts[result] = sorts[0]
            elif op == "->" and sorts == ("set", "set"):
                self.sorts[result] = "map"
        return result

    def _operand(self) -> Node:
        stream = self.stream
        token = stream.next
        if token.type == "string":
            return identifier(stream)
        if token.type in ("true", "false"):
            return Constant(stream.span(stream.take()), token.text)
        if token.type == "reserved":
            return self._prefixed()
        return self._postfixed(self._primary())

    def _primary(self) -> Node:
        stream = self.stream
        token = stream.next
        if token.type == "(":
            return self._parenthesised()
        if token.type == "ident":
            return self._name()
        if token.type == "hole":
            return Missing(stream.span(stream.take()))
        if token.type == "$" and stream.peek(1).type == "value":
            text = stream.take().text + stream.take().text
            return Constant(stream.since(token), text)
        if token.type == "value" and stream.peek(1).type != "value":
            return Constant(stream.span(stream.take()), token.text, small_value(token))
        if token.type == "{" and stream.peek(1).text == '"domain"':
            return read_yaml(stream, "tree")
        if token.type not in ("{", "[", "value"):
            raise stream.expected(f"an operand after '{stream.previous.text}'" if stream.position else "a statement")
        found = read_object(stream, "Any")
        if found.valid and found.pieces and not _may_be_anything(found):
            self.sorts[found] = {"set": "set", "map": "map"}.get(found.kind.removeprefix("union_"))
        return found

    def _name(self) -> Name:
        stream = self.stream
        token = stream.take()
        span, variable = stream.span(token), self.variables.get(token.text)
        name = Name(span, token.text, variable)
        self.mentions.append((token.text, self.defined.get(token.text, _UNDEFINED)))
        if variable:
            variable.uses.append(span)
        if token.text in self.defined:
            self.sorts[name] = self.defined[token.text]
        elif not self.open and token.text not in self.excused:
            self.excused.add(token.text)
            near = (similar(token.text, list(words)) for words in (self.defined, sorted(RESERVED)))
            meant = next(filter(None, near), None) if len(self.excused) <= 20 else None
            advice = f"did you mean '{meant}'?" if meant else f"assign to it first: {token.text} := ...;"
            fixes = (stream.replacement(token, meant),) if meant else ()
            stream.report("unknown-name", f"'{token.text}' is not defined; {advice}", span, fixes)
            stream.hush()
        return name

    def _parenthesised(self) -> Node:
        stream = self.stream
        opener = stream.take()
        members = [] if stream.next.type == ")" else [self._expression()]
        while members and stream.accept(","):
            members.append(self._operand())
        stream.close(opener)
        result = Operation(stream.since(opener), "group" if len(members) == 1 else "list", members, (opener,))
        if len(members) == 1:
            self.sorts[result] = self.sorts.get(members[0])
        return result

    def _postfixed(self, operand: Node) -> Node:
        stream = self.stream
        token = stream.next
        if stream.accept("^"):
            if not stream.accept("+"):
                stream.accept("-")
                if stream.next.type != "value" or small_value(stream.next) == 0:
                    raise stream.expected("'+' or an integer other than 0 after '^'")
                stream.take()
            return Operation(stream.since(operand), "^", (operand,), (token,))
        if token.type == "[" and not (token.on_new_line and stream.peek(1).type != "value"):
            stream.take()
            if not stream.accept("value"):
                raise stream.expected("a number as the index")
            stream.close(token)
            return Operation(stream.since(operand), "index", (operand,), (token,))
        if stream.accept("("):
            argument = self._expression()
            stream.close(token)
            return Operation(stream.since(operand), "apply", (operand, argument), (token,))
        return operand

    def _prefixed(self) -> Node:
        stream = self.stream
        token, word = stream.next, stream.next.text
        if word in PREFIXES:
            stream.take()
            return self._applied(token, self._operand())
        if word not in ("assert", "typeof", "vertices", "read", "write", "schedule", "last", "any"):
            raise stream.expected("an operand")
        stream.take()
        operands: list[Node] = []
        if word in ("read", "write"):
            operands.append(self._file_name())
        if word in ("assert", "typeof", "vertices", "write"):
            operands.append(self._expression())
        elif word == "schedule":
            operands.append(self._operand())
            while self._accept("respecting") or self._accept("minimizing"):
                operands.append(self._operand())
        elif word != "read":
            operands = self._dataflow(word)
        return self._operation(token, operands)

    def _applied(self, operator: Token, operand: Node) -> Node:
        result = self._operation(operator, [operand])
        sort, takes = self.sorts.get(operand), PREFIXES[operator.text]
        if sort in takes:
            self.sorts[result] = takes[sort]
        elif sort:
            wanted = f"a {next(iter(takes))}" if takes else "a schedule" if operator.text == "map" else "a polynomial"
            self.stream.report("wrong-kind", f"'{operator.text}' takes {wanted}, not a {sort}", result.span)
        return result

    def _dataflow(self, word: str) -> list[Node]:
        operands = [self._operand()]
        if self._accept("any" if word == "last" else "last"):
            operands.append(self._operand())
        for clause in ("before", "under"):
            if not self._accept(clause):
                raise self.stream.expected(f"'{clause}', as in '{word} Write before Read under Schedule'")
            operands.append(self._operand())
        return operands


def _may_be_anything(found: Object) -> bool:
    """iscc takes an empty set for an empty object of any kind."""
    return any(isinstance(node, Constant) and node.text == "false" for node in found.walk())
