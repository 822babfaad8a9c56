"""Text follows the object, and isl drops it without a word.

This is often a `}` that closes the object too early, or a key that is indented less than the first.

```isl bad
{ [i] : i >= 0 } and i < 10
```

```isl good
{ [i] : i >= 0 and i < 10 }
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.nodes import Object
from polyshade.isl.rules._rule import LintRule
from polyshade.isl.rules._structure import objects
from polyshade.source.diagnostic import Diagnostic, Fix
from polyshade.source.span import Edit, Span


def check(document: Document) -> Iterator[Diagnostic]:
    for found in objects(document):
        if found.trailing:
            removal = Fix("Remove the text", (Edit(found.trailing._replace(start=found.span.end), ""),))
            fixes = (*_moved_brace(document, found, found.trailing), removal)
            message = "isl stops reading at the end of the object, and drops this text"
            yield Diagnostic("trailing-text", "warning", message, found.trailing, fixes=fixes, faded=True)
    if document.trailing:
        message = "isl stops reading here, and drops the rest; check the indentation"
        yield Diagnostic("trailing-text", "warning", message, document.trailing, faded=True)


def _moved_brace(document: Document, found: Object, trailing: Span) -> Iterator[Fix]:
    if not found.pieces:
        return
    before, brace = document.tokens_in(found.span)[-2:]
    rest = document.tokens_in(trailing)
    if brace.type != "}" or len(rest) < 2 or any(token.type == "{" for token in rest):
        return
    if rest[0].type == ";" or rest[0].type in (("and", "or") if found.pieces[-1].formula else (":",)):
        gap = document.text[before.end : brace.start]
        edits = [Edit(Span(document.file, brace.start if gap.strip(" ") else before.end, brace.end), "")]
        if rest[-1].type != "}":
            edits.append(Edit(trailing._replace(start=trailing.end), " }"))
        yield Fix("Take the text into the braces", tuple(edits))


RULE = LintRule(check)
