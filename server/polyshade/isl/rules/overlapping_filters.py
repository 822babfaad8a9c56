"""Two filters of a `sequence` or `set` node let the same statement instances through.

The generated code then runs those instances twice.

```isl bad
domain: "{ A[i] : 0 <= i < 10 }"
child:
  sequence:
  - filter: "{ A[i] : i <= 5 }"
  - filter: "{ A[i] : i >= 5 }"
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
from polyshade.source.diagnostic import Diagnostic, Related


def check(document: Document) -> Iterator[Diagnostic]:
    for flaw, path in tree_flaws(document, "overlap"):
        earlier, later = path[-2].branches()[flaw.other].entries[0].value, path[-1].entries[0].value
        message = f"this filter and an earlier one both take {instances(flaw)}, which will run twice"
        related = (Related(earlier.span, "the earlier filter"),)
        yield Diagnostic("overlapping-filters", "warning", message, later.span, related)


RULE = DocumentRule(check)
