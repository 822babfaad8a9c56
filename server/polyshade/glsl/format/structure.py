"""Reads from an item's tree what the layout of each token depends on."""

from tree_sitter import Node

_BLOCKS = ("compound_statement", "members")
_OWNERS = (
    "function_definition",
    "if_statement",
    "for_statement",
    "while_statement",
    "do_statement",
    "switch_statement",
)
_BODY_FIELDS = ("body", "consequence", "alternative")


class Token:
    __slots__ = ("anchor", "breaks", "depth", "end", "hangs", "joins", "parent", "start", "text")

    def __init__(self, text: str, start: int, end: int, parent: str) -> None:
        self.text = text
        self.start = start
        self.end = end
        self.parent = parent
        self.anchor: int | None = None
        """If the token starts a line, it is `depth` levels right of the line with the token at this offset."""
        self.depth = 0
        self.breaks = False
        """It always starts a line."""
        self.joins = False
        """The brace style decides whether it starts a line."""
        self.hangs = True
        """A line that goes on after it is indented."""


def tokens_of(root: Node, text: str, base: int) -> list[Token]:
    """The tokens of the item `text`, which starts at `base` of its file."""
    tokens: dict[int, Token] = {}
    inner: list[tuple[Node, list[Node]]] = []
    pending = [(node, "") for node in reversed(root.children)]
    while pending:
        node, parent = pending.pop()
        if children := node.children:
            inner.append((node, children))
            pending += [(child, node.type) for child in reversed(children)]
        else:
            start, end = node.start_byte, node.end_byte
            tokens[start] = Token(text[start:end], base + start, base + end, parent)
    marks = _Marks(tokens, text, base)
    for node, children in inner:
        marks.mark(node, children)
    return list(tokens.values())


class _Marks:
    def __init__(self, tokens: dict[int, Token], text: str, base: int) -> None:
        self._tokens = tokens
        self._by_end = {token.end - base: token for token in tokens.values()}
        self._text = text
        self._base = base
        self._owners: dict[int, Node] = {}

    def mark(self, node: Node, children: list[Node]) -> None:
        kind = node.type
        if kind in _BLOCKS:
            self._block(node, children)
        elif kind in _OWNERS:
            self._bodies(node, children)
        elif kind in ("struct", "block_declaration", "inline_block"):
            members = next(child for child in children if child.type == "members")
            self._own(node, members)
        elif kind in ("qualifiers", "attributes"):
            for child in children if kind == "qualifiers" else [node]:
                self._by_end[child.end_byte].hangs = False
        elif kind == "function_header":
            self._by_end[children[-3].end_byte].hangs = False

    def _place(self, node: Node, anchor: Node, depth: int) -> Token:
        token = self._tokens[node.start_byte]
        token.anchor, token.depth = self._base + anchor.start_byte, depth
        return token

    def _own(self, owner: Node, block: Node) -> None:
        self._owners[block.start_byte] = owner
        self._place(block, owner, 0).joins = not self._is_short(block)

    def _is_short(self, block: Node) -> bool:
        """Whether a block is on one line and may stay there."""
        text = self._text[block.start_byte : block.end_byte]
        simple = block.type == "members" or (block.named_child_count <= 1 and text.count("{") == 1)
        return simple and "\n" not in text

    def _bodies(self, node: Node, children: list[Node]) -> None:
        for index, child in enumerate(children):
            if child.type == "compound_statement":
                self._own(node, child)
            elif node.field_name_for_child(index) in _BODY_FIELDS:
                self._place(child, node, 1)
            elif index and child.type in ("else", "while"):
                before = children[index - 1]
                self._place(child, node, 0).joins = before.type == "compound_statement" and not self._is_short(before)

    def _block(self, node: Node, children: list[Node]) -> None:
        owner = self._owners.get(node.start_byte, node)
        short = self._is_short(node)
        crammed = not short and "\n" not in self._text[node.start_byte : node.end_byte]
        depth = 1
        for index, child in enumerate(children[1:-1]):
            is_label = child.type == "case_label"
            token = self._place(child, owner, 1 if is_label else depth)
            depth = 2 if is_label else depth
            token.breaks = not short and (crammed or index == 0 or self._text[children[index].end_byte - 1] == "}")
        self._place(children[-1], owner, 0).breaks = not short
