"""The object is well formed, but isl refuses it once it computes its value. The message is isl's own.

Examples are a `BasicSet` that needs two disjuncts, an `Aff` that needs two pieces, and a function with two values
for one point. Where the text does not say which reader is meant, every reader that could apply has refused it.

```isl bad
domain: "{ G[i] : 0 <= i < 4 }"
child:
  contraction: "{ A[i] -> G[i]; A[i] -> H[i] }"
  expansion: "{ G[i] -> A[i] }"
```

```isl good
domain: "{ G[i] : 0 <= i < 4 }"
child:
  contraction: "{ A[i] -> G[i] }"
  expansion: "{ G[i] -> A[i] }"
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.nodes import Object
from polyshade.isl.rules._rule import ObjectRule
from polyshade.polyhedra import Answer
from polyshade.source.diagnostic import Diagnostic


def check(document: Document, whole: Object, reading: Answer[str]) -> Iterator[Diagnostic]:
    if reading.failure == "refused":
        reader = f" as {document.options.reader}" if document.options.reader and whole in document.roots else ""
        yield Diagnostic("refused-by-isl", "error", f"isl cannot read this{reader}: {reading.message}", whole.span)


RULE = ObjectRule(check)
