"""iscc scripts. Nothing is carried out: `source`, `read` and `write` touch no file."""

from polyshade.isl.gaps import ASSIGNED, Binding
from polyshade.isl.nodes import Constant, Missing, Name, Node, Object, Operation, Variable
from polyshade.isl.read.branches import Syntax, branch, members
from polyshade.isl.read.iscc_words import PREFIXES, RESERVED
from polyshade.isl.read.numbers import small_value
from polyshade.isl.read.objects import identifier, read_object
from polyshade.isl.read.rows import Cell, Row
from polyshade.isl.read.scope import similar
from polyshade.isl.read.stream import Mistake, Stream, shortened
from polyshade.isl.read.yaml import read_yaml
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
        try:
            syntax = branch(stream, "statement")
            if stream.peek(1).type == ":=":
                return self._assignment(members(syntax)[0])
            if syntax.children[0].is_named:
                return self._node(syntax.children[0])
            self.open = self.open or first.text == "source"
            command = self._phrase(syntax.children[:-1])
        except Mistake:
            return Missing(stream.since(first))
        if command.op == "codegen" and stream.next.type in ("*", ".", "+"):
            message = "'codegen' takes one operand; put the expression in parentheses, as in codegen (Order * Domain)"
            stream.fail("syntax-error", message, stream.span(stream.next))
        elif command.op == "codegen" and self.sorts.get(command.operands[0]) == "set":
            message = "'codegen' takes a schedule or a map, not a set; write 'codegen (identity S)'"
            stream.report("wrong-kind", message, command.operands[0].span)
        return command

    def _assignment(self, syntax: Syntax) -> Node:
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
            value = self._node(members(syntax)[1])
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

    def _node(self, syntax: Syntax) -> Node:
        match syntax.type:
            case "infix":
                return self._infix(syntax)
            case "prefix" | "phrase":
                return self._applied(self._phrase(syntax.children))
            case "postfix":
                return self._postfix(syntax)
            case "script_list":
                return self._parenthesised(syntax)
            case "object" | "mapping" | "matrix":
                return self._literal()
        return self._leaf()

    def _phrase(self, children: list[Syntax]) -> Operation:
        """Words and their operands. The first word names it."""
        stream = self.stream
        keyword, operands = stream.next, []
        for child in children:
            if child.type == "string" and stream.next.type != "string":
                raise stream.expected("a file name in double quotes")
            if child.is_named:
                operands += [] if child.is_extra else [self._node(child)]
            elif stream.next.text == child.type:
                stream.take()
            else:
                raise stream.expected(f"'{child.type}', as in '{keyword.text} Write before Read under Schedule'")
        return Operation(stream.since(keyword), keyword.text, operands, (keyword,))

    def _infix(self, syntax: Syntax) -> Node:
        stream, rights = self.stream, []
        while syntax.type == "infix":
            operators = [child.type for child in syntax.children if not child.is_named]
            syntax, right = members(syntax)
            rights.append((operators, right))
        result = self._node(syntax)
        for operators, operand in reversed(rights):
            if stream.next.text != operators[0]:
                break
            op, tokens = "".join(operators), [stream.take() for _ in operators]
            second = self._node(operand)
            sorts = self.sorts.get(result), self.sorts.get(second)
            result = Operation(stream.since(result), op, (result, second), tokens)
            if op == "==" and any(sorts):
                fix = stream.replacement(tokens[0], "=", safe=True)
                message = "'==' compares polynomials; sets and maps are compared with '='"
                stream.report("wrong-kind", message, stream.span(tokens[0]), (fix,))
            elif op in ("+", "-", "*", "%") and sorts[0] == sorts[1]:
                self.sorts[result] = sorts[0]
            elif op == "->" and sorts == ("set", "set"):
                self.sorts[result] = "map"
        return result

    def _leaf(self) -> Node:
        stream = self.stream
        token = stream.next
        if token.type == "string":
            return identifier(stream)
        if token.type in ("true", "false"):
            return Constant(stream.span(stream.take()), token.text)
        if token.type == "ident":
            return self._name()
        if token.type == "hole":
            return Missing(stream.span(stream.take()))
        if token.type == "$" and stream.peek(1).type == "value":
            text = stream.take().text + stream.take().text
            return Constant(stream.since(token), text)
        if token.type == "value":
            return Constant(stream.span(stream.take()), token.text, small_value(token))
        raise stream.expected(f"an operand after '{stream.previous.text}'" if stream.position else "a statement")

    def _literal(self) -> Node:
        stream = self.stream
        if stream.next.type == "{" and stream.peek(1).text == '"domain"':
            return read_yaml(stream, "tree")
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

    def _parenthesised(self, syntax: Syntax) -> Node:
        stream = self.stream
        opener, inside = stream.take(), members(syntax)
        found = [self._node(inside[0]) if inside else self._leaf()] if stream.next.type != ")" else []
        found += [self._node(member) for member in inside[1:] if stream.accept(",")]
        stream.close(opener)
        result = Operation(stream.since(opener), "group" if len(found) == 1 else "list", found, (opener,))
        if len(found) == 1:
            self.sorts[result] = self.sorts.get(found[0])
        return result

    def _postfix(self, syntax: Syntax) -> Node:
        stream, parts = self.stream, members(syntax)
        operand = self._node(parts[0])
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
        if parts[1:] and stream.accept("("):
            argument = self._node(parts[1])
            stream.close(token)
            return Operation(stream.since(operand), "apply", (operand, argument), (token,))
        return operand

    def _applied(self, result: Operation) -> Node:
        if result.op in PREFIXES:
            sort, takes = self.sorts.get(result.operands[0]), PREFIXES[result.op]
            if sort in takes:
                self.sorts[result] = takes[sort]
            elif sort:
                wanted = f"a {next(iter(takes))}" if takes else "a schedule" if result.op == "map" else "a polynomial"
                self.stream.report("wrong-kind", f"'{result.op}' takes {wanted}, not a {sort}", result.span)
        return result


def _may_be_anything(found: Object) -> bool:
    """iscc takes an empty set for an empty object of any kind."""
    return any(isinstance(node, Constant) and node.text == "false" for node in found.walk())
