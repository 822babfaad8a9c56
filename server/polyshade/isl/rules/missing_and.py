"""Two constraints follow each other without `and`, and isl reads them as one chain.

A number before a name is a product, even across a space or a line break. `i > 0 j < 5` is `i > 0*j < 5`, which puts
no bound on `j`. Where you do mean the product, write `2j` or `2*j`.

```isl bad
{ [i, j] : i > 0 j < 5 }
```

```isl good
{ [i, j] : i > 0 and j < 5 }
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.nodes import Constant
from polyshade.isl.read.stream import shortened
from polyshade.isl.rules._chains import missing_ands
from polyshade.isl.rules._rule import LintRule
from polyshade.isl.rules._structure import valid_pieces
from polyshade.source.diagnostic import Diagnostic, Fix
from polyshade.source.span import Edit


def check(document: Document) -> Iterator[Diagnostic]:
    for piece in valid_pieces(document):
        for _, left, right in missing_ands(document, piece):
            number, name = (shortened(document.clean(node.span)) for node in (left, right))
            after = left.span._replace(start=left.span.end)
            is_zero = isinstance(left, Constant) and left.value == 0
            fixes = (
                Fix("Insert 'and'", (Edit(after, " and"),), safe=is_zero),
                Fix("Insert '*'", (Edit(after, " *"),)),
            )
            message = f"isl reads '{number} {name}' as the product {number}*{name}; is 'and' missing between them?"
            yield Diagnostic("missing-and", "warning", message, left.span._replace(end=right.span.end), fixes=fixes)


RULE = LintRule(check)
