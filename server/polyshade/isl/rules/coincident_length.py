"""A band's `coincident` list does not have one entry for each member of the band.

isl takes missing entries as 0 and ignores extra ones, so the marks may have shifted to other loops.

```isl bad
domain: "{ S[i, j] : 0 <= i, j < 10 }"
child:
  schedule: "[{ S[i, j] -> [i] }, { S[i, j] -> [j] }]"
  coincident: [ 1 ]
```

```isl good
domain: "{ S[i, j] : 0 <= i, j < 10 }"
child:
  schedule: "[{ S[i, j] -> [i] }, { S[i, j] -> [j] }]"
  coincident: [ 1, 0 ]
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.nodes import Items
from polyshade.isl.rules._rule import LintRule
from polyshade.isl.rules._structure import band_size, records
from polyshade.source.diagnostic import Diagnostic, Fix, Related
from polyshade.source.span import Edit
from polyshade.source.wording import counted


def check(document: Document) -> Iterator[Diagnostic]:
    for band in records(document, "band"):
        schedule, marks = band.object("schedule"), band.get("coincident")
        if schedule is None or not schedule.valid or not isinstance(marks, Items) or document.options.holes:
            continue
        members = band_size(schedule)
        if len(marks.items) != members:
            effect = "takes the rest as 0" if len(marks.items) < members else "ignores the rest"
            entries = counted(len(marks.items), "entry", "entries")
            message = f"'coincident' has {entries}, but the band has {counted(members, 'member')}; isl {effect}"
            values = [*(document.clean(item.span) for item in marks.items), *["0"] * members][:members]
            written = f"[ {', '.join(values)} ]"
            in_flow_style = document.text[marks.span.start] == "["
            fixes = (Fix(f"Write {written}", (Edit(marks.span, written),)),) if in_flow_style else ()
            related = (Related(schedule.span, "the band's members"),)
            yield Diagnostic("coincident-length", "warning", message, marks.span, related, fixes)


RULE = LintRule(check)
