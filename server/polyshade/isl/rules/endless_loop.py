"""A loop of a schedule tree, a codegen input or an AST has no last iteration, or no first.

A bound is missing from the domain. Without an upper bound isl generates `for (...; 1; ...)`; without a lower bound it
cannot generate the loop at all.

```isl bad
domain: "{ A[i] : i >= 0 }"
child:
  schedule: "[{ A[i] -> [i] }]"
```

```isl good
domain: "[n] -> { A[i] : 0 <= i < n }"
child:
  schedule: "[{ A[i] -> [i] }]"
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.meaning.c_code import header
from polyshade.isl.meaning.loops import Places, generate, tree_nodes
from polyshade.isl.nodes import Node, Object, Record
from polyshade.isl.rules._rule import DocumentRule
from polyshade.polyhedra.program import called, loops
from polyshade.polyhedra.trees import is_finite
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.wording import listed


def _suspect(document: Document) -> Node | None:
    """What gives the instances, unless they are plainly finite: generating loops takes far longer than this test."""
    root = document.roots[0]
    if document.kind == "codegen_input" and isinstance(root, Object):
        return root if is_finite("UnionMap", root.text) is False else None
    if document.kind == "schedule" and isinstance(root, Record) and root.branches():
        domain = root.object("domain")
        if domain and is_finite("UnionSet", domain.text) is False:
            return domain
        return next((node.object(node.kind) for node in tree_nodes(root) if node.kind in _ADDING), None)
    return root if document.kind == "ast" else None


_ADDING = ("extension", "expansion")


def check(document: Document) -> Iterator[Diagnostic]:
    source = _suspect(document)
    if source is None:
        return
    answer = generate(document)
    if "unbounded optimum" in answer.message:
        message = "a loop over these instances has no first iteration, so isl cannot generate it; a bound is missing"
        yield Diagnostic("endless-loop", "warning", message, source.span)
    places, reported = Places(document), set()
    for loop in loops(answer.value) if answer.value else ():
        if isinstance(loop.condition, int) and loop.condition:
            span = (places.of(loop) or (source.span,))[-1]
            names = listed([f"'{name}'" for name in called(loop)[:3]], "and")
            message = f"the loop{names and f' around {names}'} never ends: {header(loop)}"
            if span not in reported:
                reported.add(span)
                yield Diagnostic("endless-loop", "warning", message, span)


RULE = DocumentRule(check)
