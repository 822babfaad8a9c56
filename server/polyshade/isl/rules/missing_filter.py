"""A child of a `sequence` or `set` node is not a `filter`.

isl reads such a tree, but nothing says which statements belong to that child. All of them reach it, so the generated
code runs some twice, or isl fails to generate it.

```isl bad
domain: "{ A[]; B[] }"
child:
  sequence:
  - filter: "{ A[] }"
  - schedule: "[{ B[] -> [0] }]"
```

```isl good
domain: "{ A[]; B[] }"
child:
  sequence:
  - filter: "{ A[] }"
  - filter: "{ B[] }"
    child:
      schedule: "[{ B[] -> [0] }]"
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.rules._rule import LintRule
from polyshade.isl.rules._structure import records
from polyshade.source.diagnostic import Diagnostic


def check(document: Document) -> Iterator[Diagnostic]:
    for node in () if document.diagnostics else records(document, "sequence", "set"):
        for child in node.branches():
            if child.kind not in ("filter", "unknown"):
                message = f"each child of a {node.kind} node must be a 'filter', with this node as its child"
                yield Diagnostic("missing-filter", "warning", message, child.entries[0].key_span)


RULE = LintRule(check)
