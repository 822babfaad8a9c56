"""A comma stands between two constraints, where `and` was meant.

A comma makes a list, and each member of the list is compared with both of its neighbours. That is why `0 <= i, j < 5`
bounds both variables, and why `0 <= i < 3, 0 <= j < 5` includes `i < 0` and is empty.

```isl bad
{ [i, j] : 0 <= i < 3, 0 <= j < 5 }
```

```isl good
{ [i, j] : 0 <= i < 3 and 0 <= j < 5 }
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.nodes import Node
from polyshade.isl.read.stream import shortened
from polyshade.isl.rules._chains import Break, comma_after, commas_as_and
from polyshade.isl.rules._rule import LintRule
from polyshade.isl.rules._structure import valid_pieces
from polyshade.source.diagnostic import Diagnostic, Fix
from polyshade.source.span import Edit, Span


def check(document: Document) -> Iterator[Diagnostic]:
    for piece in valid_pieces(document):
        for found in commas_as_and(document, piece):
            comma = comma_after(found.chain, found.left)
            span = Span(document.file, comma.start, comma.end)
            word = " " * (found.left.span.end == comma.start) + "and" + " " * (found.right.span.start == comma.end)
            message = f"a comma makes a list, so this also says {_side_effects(document, found)}; did you mean 'and'?"
            fix = Fix("Replace the comma with 'and'", (Edit(span, word),))
            yield Diagnostic("comma-as-and", "warning", message, span, fixes=(fix,))


def _side_effects(document: Document, found: Break) -> str:
    def shown(node: Node) -> str:
        return shortened(document.clean(node.span))

    sides, comparators = found.chain.sides, found.chain.comparators
    number = next(number for number, side in enumerate(sides) if found.left in side)
    first = f"{shown(sides[number - 1][-1])} {comparators[number - 1].text} {shown(found.right)}"
    return f"'{first}' and '{shown(found.left)} {comparators[number].text} {shown(sides[number + 1][0])}'"


RULE = LintRule(check)
