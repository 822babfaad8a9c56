"""isl ran out of its budget, or crashed, so some checks of meaning were skipped. The message says which.

One question may take 3 million of isl's steps, and all questions about one text 30 million. For work that isl does not
count, a question also has 5 seconds of processor time and 1 GiB of memory. Syntax, names and kinds are still checked.

```isl bad
{ [i] : i = 9^99999999 }
```

```isl good
{ [i] : i = 9^9 }
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.rules._rule import Skipped, SkipRule
from polyshade.polyhedra import failure_reason
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.wording import listed


def check(document: Document, skipped: Skipped) -> Iterator[Diagnostic]:
    if skipped.onwards:
        what = "from here on, nothing was checked that needs isl (empty sets, schedules, dependences)"
    elif skipped.codes:
        what = f"this was not checked for {listed([repr(code) for code in skipped.codes])}"
    else:
        what = "the meaning of this object was not checked"
    place = skipped.span._replace(end=skipped.span.start + 1)
    yield Diagnostic("isl-budget", "hint", f"{what}: {failure_reason(skipped.answer)}", place)


RULE = SkipRule(check)
