"""The constraints of a set, a map or one of their pieces contradict each other, so it has no points.

The message names a smallest group of constraints that conflict. To write an empty set on purpose, use `false` or a
constraint without variables, such as `1 = 0`.

```isl bad
[n] -> { [i] : 0 <= i < n and i >= n }
```

```isl good
[n] -> { [i] : false }
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.rules._pieces import Constrained, quoted
from polyshade.isl.rules._rule import PieceRule
from polyshade.polyhedra.constraints import conflict
from polyshade.source.diagnostic import Diagnostic, Related
from polyshade.source.wording import listed


def check(document: Document, piece: Constrained) -> Iterator[Diagnostic]:
    found, frame, parts = piece
    links = [link for part in parts for link in part.links]
    answer = conflict(frame.text(), tuple(frame.text(document.clean(link)) for link in links))
    culprits = [links[index] for index in answer or ()]
    if not any(token.type == "ident" for link in culprits for token in document.tokens_in(link)):
        return
    names = [quoted(document.clean(link)) for link in culprits]
    shown = listed(names if len(names) <= 5 else [*names[:4], f"{len(names) - 4} more"], "and")
    verdict = "never holds" if len(names) == 1 else f"cannot {'both' if len(names) == 2 else 'all'} hold"
    noun = found.kind if found.kind in ("set", "map") and len(found.pieces) == 1 else "piece"
    related = tuple(Related(link, "it conflicts with this") for link in culprits[:-1])
    yield Diagnostic("empty-set", "warning", f"this {noun} is empty: {shown} {verdict}", culprits[-1], related)


RULE = PieceRule(check)
