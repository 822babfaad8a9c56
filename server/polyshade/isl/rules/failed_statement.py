"""A statement of a script fails when it is run: an assertion is false, or an operator does not take its operands.

A statement that could not be run gets a hint with the reason, and those that need its value are not checked either.
Only `polyshade eval` opens files, so that is so for `read` and `source`.

```isl bad
assert ({ [i] : 0 <= i < 10 } <= { [i] : i > 0 });
```

```isl good
assert ({ [i] : 0 <= i < 10 } <= { [i] : i >= 0 });
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.rules._rule import StudyRule
from polyshade.isl.study.records import Study
from polyshade.source.diagnostic import Diagnostic


def check(document: Document, study: Study) -> Iterator[Diagnostic]:
    told = set()
    for span, message, cause in study.problems:
        if cause in ("mistake", "assertion"):
            yield Diagnostic("failed-statement", "warning", message, span)
        elif cause == "limit" or (cause == "isl" and message not in told):
            told.add(message)
            yield Diagnostic("failed-statement", "hint", f"this was not run, nor what needs it: {message}", span)


RULE = StudyRule(check)
