"""The tokens and nodes of a document as text, for `polyshade dump`."""

from polyshade.isl import nodes as model
from polyshade.isl.document import Document
from polyshade.isl.token import Token
from polyshade.source.lines import LineIndex


def tokens(document: Document) -> str:
    """One a line. The `map` or `aff` token that stands for parentheses comes before the tokens in them."""
    groups = {node.span.start: node for node in document.walk() if isinstance(node, model.Group)}
    lines = []
    for token in document.tokens:
        if token.start in groups and (whole := document.group_token(groups[token.start])):
            lines.append(_token_line(whole))
        lines.append(_token_line(token))
    return "".join(lines)


def _token_line(token: Token) -> str:
    shown = token.deferred.text if token.deferred else token.text
    flags = " is_keyword" * token.is_keyword + " on_new_line" * token.on_new_line
    return f"{f'{token.line}:{token.col}':<8} {token.type:<8} {shown}{flags and ' ' + flags}\n"


def nodes(document: Document) -> str:
    index = LineIndex(document.text)
    lines = [f"{document.kind}\n"]
    pending = [(root, 1) for root in reversed(document.roots)]
    while pending:
        node, depth = pending.pop()
        line, column = index.position(node.span.start)
        label = f"{type(node).__name__} {_detail(node)}".rstrip()
        # A sum of thousands of terms is as deep as it is long.
        indent = "  " * depth if depth <= 64 else f"{'  ' * 64}({depth}) "
        lines.append(f"{indent}{label} @{line + 1}:{column + 1}\n")
        pending.extend((child, depth + 1) for child in reversed(node.children()))
    return "".join(lines)


def _detail(node: model.Node) -> str:
    match node:
        case model.Object() | model.Record():
            return node.kind
        case model.Entry():
            return node.key
        case model.Tuple():
            return node.space
        case model.Element(variable=variable) | model.Name(variable=variable) if variable:
            return f"{variable.name} ({variable.role})"
        case model.Name() | model.Constant():
            return node.text
        case model.Operation():
            return node.op
        case model.Comparison():
            return " ".join(comparator.text for comparator in node.comparators)
        case model.Group():
            return "formula" if node.is_formula else "expression"
    return ""
