"""The outline that the text alone gives: objects and their pieces, the nodes of a tree, a script's statements."""

from polyshade.ide.records import Kind, OutlineItem
from polyshade.isl.document import Document
from polyshade.isl.nodes import Constant, Entry, Items, Missing, Node, Object, Operation, Piece, Record
from polyshade.isl.read.kinds import NOUNS
from polyshade.isl.read.schema import KINDS
from polyshade.isl.read.stream import shortened
from polyshade.source.span import Span
from polyshade.source.wording import counted

_WIDTH = 80
_ROLES = {"codegen_input": ("schedule", "context", "options"), "pip": ("context", "problem")}


def outline(document: Document) -> list[OutlineItem]:
    builder = _Builder(document)
    if document.kind == "iscc":
        return [builder.statement(root) for root in document.roots if not isinstance(root, Missing)]
    roles = iter(_ROLES.get(document.kind, ()))
    return [item for root in document.roots for item in builder.items(root, next(roles, ""))]


class _Builder:
    def __init__(self, document: Document) -> None:
        self.document = document

    def text(self, span: Span) -> str:
        # A long value is cut before its tokens are joined.
        return shortened(self.document.clean(span._replace(end=min(span.end, span.start + 8 * _WIDTH))), _WIDTH)

    def first_token(self, span: Span) -> Span:
        token = self.document.token_at(span.start)
        return span._replace(end=min(token.end, span.end)) if token and token.start == span.start else span

    def items(self, node: Node | None, role: str = "") -> list[OutlineItem]:
        if isinstance(node, Object):
            return [self.object(node, role)]
        if isinstance(node, Items):
            return [item for member in node.items for item in self.items(member)]
        if isinstance(node, Entry):
            return [self.entry(node)]
        if isinstance(node, Constant) and node.text.strip():
            return [OutlineItem(shortened(node.text, _WIDTH), "constant", "", node.span, node.span)]
        if not isinstance(node, Record) or not node.entries:
            return []
        if node.kind in KINDS["tree"]:
            return [self.tree_node(node)]
        if node.kind.startswith("ast_"):
            return [self.ast_node(node)]
        return [self.entry(entry) for entry in node.entries]

    def object(self, found: Object, role: str) -> OutlineItem:
        noun = NOUNS[found.kind]
        name, detail = (role, noun) if role else (noun, "")
        shown = "PolyLib matrix" if found.polylib else self.text(found.span)
        detail = f"{detail}: {shown}" if detail else shown
        return OutlineItem(name, "object", detail, found.span, self.first_token(found.span), self.parts(found))

    def parts(self, found: Node | None) -> tuple[OutlineItem, ...]:
        if not isinstance(found, Object) or found.kind in ("val", "id"):
            return ()
        pieces = [self.piece(piece) for piece in found.pieces if piece.span.end > piece.span.start]
        return (*pieces, *(item for member in found.members for item in self.items(member)))

    def piece(self, piece: Piece) -> OutlineItem:
        if not piece.tuples:
            return OutlineItem(self.text(piece.span) or "?", "object", "", piece.span, self.first_token(piece.span))
        first, last = piece.tuples[0], piece.tuples[-1]
        rest = self.text(piece.span._replace(start=last.span.end)).removeprefix(": ")
        kind: Kind = "statement" if first.name else "object"
        name = self.text(first.span._replace(end=last.span.end))
        return OutlineItem(name, kind, rest, piece.span, first.name_span or first.span)

    def entry(self, entry: Entry) -> OutlineItem:
        value = entry.value
        if isinstance(value, Object):
            return OutlineItem(
                entry.key or '""', "key", NOUNS[value.kind], entry.span, entry.key_span, self.parts(value)
            )
        return OutlineItem(entry.key or '""', "key", "", entry.span, entry.key_span, tuple(self.items(value)))

    def tree_node(self, node: Record) -> OutlineItem:
        branches = [item for branch in node.branches() for item in self.items(branch)]
        value = node.get("schedule" if node.kind == "band" else node.kind)
        if isinstance(value, Items):
            detail = counted(len(value.items), "child", "children")
        else:
            detail = self.text(value.span) if isinstance(value, Object | Constant) else ""
        permutable = node.get("permutable")
        if isinstance(permutable, Constant) and permutable.value:
            detail += ", permutable"
        statements = self.parts(value) if node.kind in ("domain", "extension") else ()
        return OutlineItem(node.kind, "node", detail, node.span, node.entries[0].key_span, (*statements, *branches))

    def ast_node(self, node: Record) -> OutlineItem:
        first = node.entries[0]
        below = [item for key in ("body", "then", "else", "node") for item in self.items(node.get(key))]
        names = (part.text for part in first.value.walk() if isinstance(part, Constant) and part.text != "call")
        kind: Kind = "statement" if node.kind == "ast_user" else "node"
        detail = "" if node.kind == "ast_if" else next(names, "")
        return OutlineItem(first.key, kind, detail, node.span, first.key_span, tuple(below))

    def statement(self, node: Node) -> OutlineItem:
        if isinstance(node, Operation) and node.op == ":=":
            target, value = node.operands
            detail = NOUNS[value.kind] if isinstance(value, Object) else self.text(value.span)
            children = tuple(self.items(value)) if isinstance(value, Record) else self.parts(value)
            return OutlineItem(self.text(target.span) or "?", "variable", detail, node.span, target.span, children)
        return OutlineItem(self.text(node.span) or "?", "operator", "", node.span, self.first_token(node.span))
