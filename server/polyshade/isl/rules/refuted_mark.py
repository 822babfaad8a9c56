"""A band is marked `coincident` or `permutable`, and the dependences show that it is not.

Code generators trust these marks: they run a coincident loop in parallel, and tile a permutable band. isl's scheduler
marks every loop coincident when the constraints have no `coincidence`, so its own output can have this fault.
`violated-dependence` tells where the dependences come from.

```isl bad
sink: "{ S[i] -> x[i - 1] }"
must_source: "{ S[i] -> x[i] }"
schedule:
  domain: "{ S[i] : 0 <= i < 10 }"
  child:
    schedule: "[{ S[i] -> [i] }]"
    coincident: [ 1 ]
```

```isl good
sink: "{ S[i] -> x[i - 1] }"
must_source: "{ S[i] -> x[i] }"
schedule:
  domain: "{ S[i] : 0 <= i < 10 }"
  child:
    schedule: "[{ S[i] -> [i] }]"
    coincident: [ 0 ]
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.nodes import Items, Node
from polyshade.isl.rules._rule import StudyRule
from polyshade.isl.study.records import Nest, Study
from polyshade.isl.study.wording import depends, related
from polyshade.source.diagnostic import Diagnostic, Fix
from polyshade.source.span import Edit


def check(document: Document, study: Study) -> Iterator[Diagnostic]:
    found = (finding for nest in study.nests if nest.tree for finding in _refuted(document, nest))
    return iter({finding.span: finding for finding in found}.values())


def _refuted(document: Document, nest: Nest) -> Iterator[Diagnostic]:
    def is_set(mark: Node | None) -> bool:
        return mark is not None and document.clean(mark.span).strip('"0 ') != ""

    def finding(mark: Node, message: str) -> Diagnostic:
        fix = Fix("Set the mark to 0", (Edit(mark.span, "0"),))
        return Diagnostic("refuted-mark", "warning", message, mark.span, related(nest), (fix,))

    judgement = nest.judgement().value
    for node, band in zip(nest.nodes("band"), judgement.bands if judgement else (), strict=False):
        permutable, coincident = node.get("permutable"), node.get("coincident")
        if permutable and is_set(permutable) and band.backward:
            yield finding(
                permutable, f"this band is not permutable: {depends(band.backward)}, against one of its loops"
            )
        for mark, member in zip(coincident.items if isinstance(coincident, Items) else (), band.members, strict=False):
            if is_set(mark) and member.carried:
                yield finding(mark, f"this loop is marked coincident, but is sequential: {depends(member.carried)}")
            elif is_set(mark) and member.crossing and is_set(permutable) and not band.backward:
                message = "this loop is marked coincident, but is sequential once the band is tiled or permuted"
                yield finding(mark, f"{message}: {depends(member.crossing)}")


RULE = StudyRule(check)
