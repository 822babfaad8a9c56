"""A `%` or `//` binds tighter than the factor or sign before it, unlike in C and Python.

isl reads `2*i % 3` as `2*(i % 3)`, `2i // 3` as `2*(i // 3)` and `-i % 3` as `-(i % 3)`.
Parentheses say which you mean.

```isl bad
{ [i] -> [2*i % 3] }
```

```isl good
{ [i] -> [(2*i) % 3] }
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.nodes import Constant, Node, Operation
from polyshade.isl.read.stream import shortened
from polyshade.isl.rules._rule import LintRule
from polyshade.isl.rules._structure import valid_pieces
from polyshade.source.diagnostic import Diagnostic, Fix
from polyshade.source.span import Edit, Span


def _inner_division(node: Node) -> Operation | None:
    """The `%` or `//` that ends `-2*i % 3`."""
    if not isinstance(node, Operation) or node.op not in ("*", "juxtapose", "neg"):
        return None
    last = node.operands[-1]
    if isinstance(last, Operation) and last.op in ("%", "//"):
        # isl folds a sign into a number.
        return None if isinstance(last.operands[0], Constant) else last
    return _inner_division(last)


def _enclose(span: Span, opener: str = "(") -> tuple[Edit, Edit]:
    return Edit(span._replace(end=span.start), opener), Edit(span._replace(start=span.end), ")")


def check(document: Document) -> Iterator[Diagnostic]:
    if not any(token.type in ("%", "mod", "//") for token in document.tokens):
        return
    for piece in valid_pieces(document):
        seen = set()
        for node in piece.walk():
            inner = _inner_division(node)
            if inner is None or inner in seen:
                continue
            seen.add(inner)
            factor = document.clean(node.span._replace(end=inner.span.start))
            opener = "*(" if factor[-1].isdigit() else "("
            product = node.span._replace(end=inner.operands[0].span.end)
            read = f"{factor}{opener}{shortened(document.clean(inner.span))})"
            divisor = shortened(document.clean(inner.operands[1].span))
            other = f"({shortened(document.clean(product))}) {inner.tokens[0].text} {divisor}"
            fixes = (Fix(f"Write {other}", _enclose(product)), Fix(f"Write {read}", _enclose(inner.span, opener)))
            message = f"isl reads this as {read}, not as {other}"
            yield Diagnostic("ambiguous-precedence", "hint", message, node.span, fixes=fixes)


RULE = LintRule(check)
