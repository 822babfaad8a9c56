"""Some statement instances reach a `sequence` or `set` node and pass none of its filters.

The generated code never runs them.

```isl bad
domain: "{ A[i] : 0 <= i < 10 }"
child:
  sequence:
  - filter: "{ A[i] : i < 5 }"
  - filter: "{ A[i] : i > 5 }"
```

```isl good
domain: "{ A[i] : 0 <= i < 10 }"
child:
  sequence:
  - filter: "{ A[i] : i < 5 }"
  - filter: "{ A[i] : i >= 5 }"
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.rules._rule import DocumentRule
from polyshade.isl.rules._trees import instances, tree_flaws
from polyshade.source.diagnostic import Diagnostic


def check(document: Document) -> Iterator[Diagnostic]:
    for flaw, path in tree_flaws(document, "lost"):
        message = f"no filter of this {path[-1].kind} takes {instances(flaw)}, which will never run"
        yield Diagnostic("lost-instances", "warning", message, path[-1].entries[0].key_span)


RULE = DocumentRule(check)
