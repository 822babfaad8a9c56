"""isl's YAML dialect. Only a smaller column ends a block mapping, so keys tell more than indentation does."""

from polyshade.isl.lexing import too_deep
from polyshade.isl.nodes import Constant, Entry, Items, Missing, Node, Object, Record, RecordKind
from polyshade.isl.read import numbers
from polyshade.isl.read.objects import identifier, read_alone, read_object, refuse_open_string
from polyshade.isl.read.rows import Cell, Row
from polyshade.isl.read.schema import ALL_KEYS, AST_OPERATIONS, FIRST_KEYS, KINDS, SHAPES, VALUE_TYPES
from polyshade.isl.read.scope import similar
from polyshade.isl.read.stream import CLOSERS, OPENERS, Mistake, Stream, shortened
from polyshade.isl.token import Token
from polyshade.source import limits
from polyshade.source.diagnostic import Fix
from polyshade.source.span import Edit, Span
from polyshade.source.wording import listed

_FAMILY_NOUNS = {"tree": "a schedule tree node", "node": "an AST node", "expression": "an AST expression"}


def key_text(token: Token) -> str:
    """The token as a key, or nothing if it cannot be one."""
    if token.type == "string":
        return token.text.strip('"')
    return token.text if token.type == "ident" or token.is_keyword else ""


def read_yaml(stream: Stream, family: str) -> Node:
    return _Reader(stream).outermost(family)


def _quoted(words: list[str] | tuple[str, ...]) -> str:
    return listed([f"'{word}'" for word in words])


class _Reader:
    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.depth = 0
        self.astray = False
        """A key or dash was out of place, so the nesting of what follows is a guess and is not judged."""

    def outermost(self, family: str) -> Node:
        stream = self.stream
        start, mistakes = stream.position, stream.reading.mistakes
        try:
            root = self._value(family, "")
        except Mistake:
            root = Missing(stream.since(stream.tokens[start]))
        if isinstance(root, Record) and family == "tree" and root.kind not in ("domain", "extension", "unknown"):
            message = "a schedule tree must start with a 'domain' or an 'extension' node"
            if stream.reading.mistakes == mistakes:
                stream.report("misplaced-key", message, root.entries[0].key_span)
        if isinstance(root, Record | Items):
            whole = all(part.valid for part in root.walk() if isinstance(part, Object))
            holes = stream.reading.document.options.holes
            root.valid = stream.reading.mistakes == mistakes and whole and not holes
            root.text = flow_text(root)
        return root

    def _value(self, type: str, key: str, family: str = "") -> Node:
        stream = self.stream
        if type in KINDS or type[0] == "[":
            self.depth += 1
            if self.depth > limits.NESTING:
                raise too_deep(stream.span(stream.next))
            try:
                if type[0] == "[" or (type == "node" and stream.next.type in ("-", "[")):
                    return self._sequence(type.strip("[]"), key)
                return self._mapping(type)
            finally:
                self.depth -= 1
        if stream.next.type == "end" or (stream.next.on_new_line and self._at_key()):
            raise stream.fail("syntax-error", f"expected a value for '{key}'", stream.span(stream.previous))
        if type == "Val":
            return self._number(key)
        if type == "Id":
            return identifier(stream)
        return self._operation() if type == "operation" else self._object(type, key, family)

    def _at_key(self) -> bool:
        return bool(key_text(self.stream.next)) and self.stream.peek(1).type == ":"

    def _number(self, key: str) -> Node:
        stream = self.stream
        token = stream.next
        if token.type in ("true", "false"):
            digit = "1" if token.type == "true" else "0"
            fix = stream.replacement(token, digit, safe=token.type == "false")
            stream.report("syntax-error", f"'{key}' takes numbers; write {digit}", stream.span(token), (fix,))
            return Missing(stream.span(stream.take()))
        return numbers.value(stream)

    def _operation(self) -> Node:
        stream = self.stream
        token = stream.next
        name = identifier(stream)
        if name.text not in AST_OPERATIONS and token.type != "hole":
            meant = similar(name.text, list(AST_OPERATIONS))
            advice = f"did you mean '{meant}'?" if meant else f"expected {_quoted(AST_OPERATIONS)}"
            fixes = (stream.replacement(token, meant),) if meant else ()
            stream.report("unknown-name", f"unknown operation '{shortened(name.text)}'; {advice}", name.span, fixes)
        return name

    def _object(self, reader: str, key: str, family: str) -> Node:
        stream = self.stream
        token = stream.next
        if token.type == "string":
            refuse_open_string(stream)
            return _quoted_object(stream, reader)
        if token.type not in ("{", "[", "(", "ident") and family == "tree":
            raise stream.expected(f"an object in double quotes for '{key}'")
        if family != "tree":
            return read_object(stream, reader)
        mistakes = stream.reading.mistakes
        found = read_object(stream, reader)
        if stream.reading.mistakes == mistakes:
            closed = stream.next.text == '"' and stream.take()
            ends = (found.span.start,) if closed else (found.span.start, found.span.end)
            fix = Fix("Add the quotes", tuple(Edit(Span(stream.file, end, end), '"') for end in ends))
            message = f"in a schedule tree, the value of '{key}' must be in double quotes"
            stream.report("syntax-error", message, found.span, (fix,))
        return found

    def _sequence(self, type: str, key: str) -> Items:
        stream = self.stream
        first = stream.next
        items = []
        row = stream.row(type, first.type, first.col if first.type == "-" else 0)
        if stream.accept("["):
            more = stream.next.type != "]"
            while more:
                items.append(self._item(row, type, key, stream.next, is_regular=stream.next.type == "{"))
                more = stream.accept(",") is not None
            stream.close(first, "',' or ")
            return Items(stream.since(first), items)
        if first.type != "-":
            self._out_of_place(f"expected '-' or '[' to start the list of '{key}'", first)
            if not self._at_key():
                raise Mistake
            items.append(self._value(type, key))
        while stream.next.type == "-" and stream.next.col >= first.col - 2 * (first.type != "-"):
            dash = stream.take()
            items.append(self._item(row, type, key, dash, is_regular=dash.on_new_line and dash.col == first.col))
        return Items(stream.since(first), items)

    def _item(self, row: Row, type: str, key: str, first: Token, is_regular: bool) -> Node:
        """`is_regular`: where it ends does not depend on the columns of the items around it."""
        mistakes = self.stream.reading.mistakes
        item = self._value(type, key)
        is_sound = is_regular and not self.astray and self.stream.reading.mistakes == mistakes
        row.cells.append(Cell(first.start, item, is_sound))
        return item

    def _out_of_place(self, message: str, token: Token) -> None:
        if self.astray:
            self.stream.reading.mistakes += 1
            self.stream.hush()
        else:
            self.stream.fail(
                "misplaced-key", message, self.stream.span(token if token.type != "end" else self.stream.previous)
            )
        self.astray = True

    def _mapping(self, family: str) -> Record:
        stream = self.stream
        first, mistakes = stream.next, self.stream.reading.mistakes
        flow = stream.accept("{")
        entries: list[Entry] = []
        record = Record(stream.span(first), "unknown", entries)
        whole = True
        while True:
            start = stream.position
            try:
                self._entry(family, record, entries)
            except Mistake:
                whole = False
                self._skip_entry(start, flow is not None)
            if flow:
                if not stream.accept(",") or (family == "node" and stream.next.type == "}"):
                    break
            elif stream.next.type == "end" or stream.next.col < first.col or stream.position == start:
                break
        record.span = stream.since(first)
        if flow:
            stream.close(flow, "',' or ")
            record.span = stream.since(first)
        if whole and not self.astray:
            self._check_complete(record)
        record.valid = stream.reading.mistakes == mistakes
        return record

    def _check_complete(self, record: Record) -> None:
        if record.kind == "unknown":
            return
        shape = SHAPES[record.kind]
        for group in shape.missing([entry.key for entry in record.entries])[:1]:
            message = f"the key {_quoted(group)} is missing from {shape.noun}"
            self.stream.fail("missing-key", message, record.entries[0].key_span)

    def _entry(self, family: str, record: Record, entries: list[Entry]) -> None:
        stream = self.stream
        token = stream.next
        if token.type == "-":
            self._out_of_place("this '-' is not in line with the items of a list; check its indentation", token)
            stream.take()
            self._value(family, "")
            return
        if not key_text(token):
            noun = _FAMILY_NOUNS.get(family) or SHAPES[KINDS[family][0]].noun
            raise stream.expected(f"a key of {noun}" if not entries else "a key")
        if token.type == "string":
            refuse_open_string(stream)
        key = self._key(family, record, [entry.key for entry in entries])
        stream.take()
        entry = Entry(stream.span(token), key, stream.span(token), Missing(stream.span(token)))
        entries.append(entry)
        if key == "leaf":
            return
        if not stream.accept(":"):
            gap = Span(stream.file, token.end, token.end)
            fix = Fix("Insert ':'", (Edit(gap, ":"),), safe=True)
            stream.fail("syntax-error", f"expected ':' after the key '{key}'", stream.span(token), (fix,))
        entry.span = stream.since(token)
        own = SHAPES[record.kind].values if record.kind != "unknown" else {}
        type = own.get(key) or VALUE_TYPES[family][key]
        try:
            nested_tree = type == "tree" and family != "tree"
            entry.value = self.outermost(type) if nested_tree else self._value(type, key, family)
        finally:
            entry.span = stream.since(token)

    def _key(self, family: str, record: Record, seen: list[str]) -> str:
        """The key that was meant. The first one sets the record's kind."""
        stream = self.stream
        token = stream.next
        key = key_text(token)
        kind: RecordKind = record.kind
        allowed = list(FIRST_KEYS[family]) if kind == "unknown" else SHAPES[kind].allowed(seen)
        noun = _FAMILY_NOUNS.get(family) if kind == "unknown" else None
        noun = noun or SHAPES[KINDS[family][0] if kind == "unknown" else kind].noun
        known = key in VALUE_TYPES[family]
        if not known and not (key in ALL_KEYS and family in ("node", "expression")):
            meant = similar(key, allowed) or similar(key, list(VALUE_TYPES[family]))
            advice = f"did you mean '{meant}'?" if meant else f"expected {_quoted(allowed) or 'no further key'}"
            fixes = (stream.replacement(token, meant),) if meant else ()
            mistake = stream.fail(
                "unknown-key", f"unknown key '{shortened(key)}' in {noun}; {advice}", stream.span(token), fixes
            )
            if meant is None:
                self.astray = True
                raise mistake
            key = meant
        elif key not in allowed:
            place = "start" if kind == "unknown" else "stand here in"
            expected = f"expected {_quoted(allowed)}" if allowed else "it takes no further key"
            self._out_of_place(f"'{key}' cannot {place} {noun}: {expected}; check the indentation", token)
            if not known:
                raise Mistake
        if kind == "unknown":
            record.kind = FIRST_KEYS[family].get(key, "unknown")
        return key

    def _skip_entry(self, start: int, flow: bool) -> None:
        stream = self.stream
        if flow:
            failed, depth = stream.position, 0
            stream.seek(start)
            while stream.next.type != "end" and (depth > 0 or stream.next.type not in (",", "}")):
                depth += (stream.next.type in OPENERS) - (stream.next.type in CLOSERS)
                stream.take()
            stream.seek(max(failed, stream.position))
        else:
            while stream.next.type != "end":
                resumes = (self._at_key() and key_text(stream.next) in ALL_KEYS) or stream.next.type == "-"
                if stream.position > start and stream.next.on_new_line and resumes:
                    break
                stream.take()
        if flow or stream.next.type == "end":
            stream.hush()


def _quoted_object(stream: Stream, reader: str) -> Object:
    reading, token = stream.reading, stream.take()
    inner = reading.lexer.lex(token.start + 1, token.end - 1)
    reading.document.comments.extend(inner.comments)
    quotes = [Token('"', '"', start, start + 1) for start in (token.start, token.end - 1)]
    reading.quoted[token] = [quotes[0], *inner.tokens, quotes[1]]
    return read_alone(Stream(reading, inner.tokens, token.end - 1, "string"), reader)


def flow_text(node: Node) -> str:
    """The node on one line, in flow style."""
    if isinstance(node, Record):
        bare = node.kind == "fixed_box"
        entries = [
            entry.key if entry.key == "leaf" else f"{entry.key}: {_flow_value(entry, bare)}" for entry in node.entries
        ]
        return f"{{ {', '.join(entries)} }}"
    if isinstance(node, Items):
        return f"[ {', '.join([flow_text(item) for item in node.items])} ]"
    return node.text if isinstance(node, Constant | Object) else ""


def _flow_value(entry: Entry, bare: bool) -> str:
    text = flow_text(entry.value)
    in_quotes = (isinstance(entry.value, Object) and not bare) or entry.key in ("mark", "id")
    return f'"{text}"' if in_quotes else text
