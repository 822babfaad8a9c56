"""A dependence or an access is about a statement that the domain has under no such name, or with other dimensions.

To isl, `S[i]` and `S[i, j]` are different statements. It drops what matches no instance, and says nothing.

```isl bad
domain: "[n] -> { S[i, j] : 0 <= i, j < n }"
validity: "{ S[i] -> S[i + 1] }"
```

```isl good
domain: "[n] -> { S[i, j] : 0 <= i, j < n }"
validity: "{ S[i, j] -> S[i + 1, j] }"
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.nodes import Piece
from polyshade.isl.rules._rule import StudyRule
from polyshade.isl.study.records import Mention, Study
from polyshade.source.diagnostic import Diagnostic, Fix
from polyshade.source.span import Edit
from polyshade.source.spelling import closest
from polyshade.source.wording import counted


def check(document: Document, study: Study) -> Iterator[Diagnostic]:
    reported = set()
    for mention in (mention for mention in study.mentions if mention.space not in mention.known):
        piece = next((node.span for node in document.path(mention.span.start) if isinstance(node, Piece)), mention.span)
        if (piece, mention.space) not in reported:
            reported.add((piece, mention.space))
            yield _finding(document, mention)


def _parts(space: str) -> tuple[str, str]:
    name, _, inside = space[:-1].partition("[")
    return name, counted(int(inside), "dimension") if inside.isdigit() else f"the nested space [{inside}]"


def _finding(document: Document, mention: Mention) -> Diagnostic:
    name, size = _parts(mention.space)
    known = dict(map(_parts, sorted(mention.known)))
    shown, fixes = f"'{name}'" if name else "a statement without a name", []
    if name in known:
        message = f"{mention.owner} has {shown} with {known[name]}, not with {size}, so isl ignores what is said of it"
    else:
        meant = closest(name, [other for other in known if other]) if name else None
        message = f"{mention.owner} does not have {shown}, so isl ignores what is said of it"
        message += f"; did you mean '{meant}'?" if meant else ""
        if meant and document.text.startswith(f"{name}[", mention.span.start):
            fixes.append(
                Fix(f"Write '{meant}'", (Edit(mention.span._replace(end=mention.span.start + len(name)), meant),))
            )
    return Diagnostic("unknown-statement", "warning", message, mention.span, fixes=tuple(fixes))


RULE = StudyRule(check)
