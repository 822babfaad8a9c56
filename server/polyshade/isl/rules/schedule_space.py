"""A `context`, `guard` or `extension` node is not about the bands above it.

Its set, or the domain of its map, is a tuple without a name that has one dimension for each member of those bands;
above all bands that is `[]`. isl reads any other tuple, and then fails to generate loops or ignores the extension.

```isl bad
domain: "[n] -> { A[i] : 0 <= i < n }"
child:
  context: "[n] -> { : n > 2 }"
```

```isl good
domain: "[n] -> { A[i] : 0 <= i < n }"
child:
  context: "[n] -> { [] : n > 2 }"
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.meaning.loops import is_sound
from polyshade.isl.nodes import Record
from polyshade.isl.rules._rule import LintRule
from polyshade.isl.rules._structure import band_size
from polyshade.source.diagnostic import Diagnostic, Fix
from polyshade.source.span import Edit
from polyshade.source.wording import counted


def check(document: Document) -> Iterator[Diagnostic]:
    if document.kind == "schedule" and is_sound(document) and isinstance(document.roots[0], Record):
        yield from _below(document.roots[0], 0)


def _below(node: Record, depth: int) -> Iterator[Diagnostic]:
    if schedule := node.object("schedule"):
        depth += band_size(schedule)
    found = node.object(node.kind) if node.kind in ("context", "guard", "extension") else None
    for piece in found.pieces if found else ():
        outer = piece.tuples[0] if piece.tuples else None
        if outer is None or outer.name or len(outer.elements) != depth:
            wanted = f"[{', '.join(f'c{number}' for number in range(depth))}]"
            above = f"the bands above have {counted(depth, 'member')}" if depth else "no band is above"
            message = f"{above}, so this {node.kind} node must start with a tuple such as {wanted}"
            start = piece.span._replace(end=piece.span.start)
            fixes = () if outer or piece.rational else (Fix(f"Insert {wanted}", (Edit(start, f"{wanted} "),)),)
            yield Diagnostic("schedule-space", "warning", message, (outer or piece).span, fixes=fixes)
    for branch in node.branches():
        yield from _below(branch, depth)


RULE = LintRule(check)
