"""A band gives no value to some statement instances that reach it.

isl reads such a tree, and fails only when it generates loops from it. Schedule the statement in every member of the
band, or keep it away from the band with a filter.

```isl bad
domain: "{ A[i] : 0 <= i < 10; B[i] : 0 <= i < 10 }"
child:
  schedule: "[{ A[i] -> [i] }]"
```

```isl good
domain: "{ A[i] : 0 <= i < 10; B[i] : 0 <= i < 10 }"
child:
  schedule: "[{ A[i] -> [i]; B[i] -> [i] }]"
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.rules._rule import DocumentRule
from polyshade.isl.rules._trees import instances, tree_flaws
from polyshade.source.diagnostic import Diagnostic


def check(document: Document) -> Iterator[Diagnostic]:
    for flaw, path in tree_flaws(document, "omitted"):
        schedule = path[-1].object("schedule")
        assert schedule
        subject = "this band" if len(schedule.members) == 1 else "this member of the band"
        message = f"{subject} omits {instances(flaw)}, so isl cannot generate loops"
        yield Diagnostic("band-omits-statement", "warning", message, schedule.members[flaw.other].span)


RULE = DocumentRule(check)
