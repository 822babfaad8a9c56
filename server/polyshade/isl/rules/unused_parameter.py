"""A parameter is declared, and nothing in the text uses it.

In a text of several objects, such as a schedule tree, one use anywhere is enough: isl itself prints every parameter
before every object.

```isl bad
[n, m] -> { [i] : 0 <= i < n }
```

```isl good
[n] -> { [i] : 0 <= i < n }
```
"""

from collections.abc import Iterator

from polyshade.isl.document import Document
from polyshade.isl.nodes import Element, Object
from polyshade.isl.rules._rule import LintRule
from polyshade.isl.rules._structure import objects
from polyshade.source.diagnostic import Diagnostic, Fix
from polyshade.source.span import Edit


def check(document: Document) -> Iterator[Diagnostic]:
    if document.diagnostics or document.options.holes or not any(map(_has_constraints, objects(document))):
        return
    # loopy nests a domain inside the loops that it names as parameters.
    if document.options.implicit_parameters:
        return
    used = {variable.name for variable in document.variables if variable.role == "parameter" and variable.uses}
    declared: dict[str, list[tuple[Object, Element]]] = {}
    for found in objects(document):
        for element in found.parameter_tuple.elements if found.parameter_tuple else ():
            if element.variable and element.value:
                used.add(element.variable.name)
            elif element.variable:
                declared.setdefault(element.variable.name, []).append((found, element))
    for name, places in declared.items():
        if name not in used:
            fix = Fix(f"Remove '{name}'", tuple(_removal(document, *place) for place in places))
            message = f"the parameter '{name}' is never used"
            yield Diagnostic("unused-parameter", "hint", message, places[0][1].span, fixes=(fix,), faded=True)


def _has_constraints(found: Object) -> bool:
    """A text without any, such as `[n] -> { : }`, is there for its space."""
    return any(piece.formula for piece in found.pieces)


def _removal(document: Document, found: Object, element: Element) -> Edit:
    assert found.parameter_tuple
    elements = found.parameter_tuple.elements
    position = elements.index(element)
    if position > 0:
        return Edit(element.span._replace(start=elements[position - 1].span.end), "")
    if len(elements) > 1:
        return Edit(element.span._replace(end=elements[1].span.start), "")
    _arrow, body, *_ = document.tokens_in(found.span._replace(start=found.parameter_tuple.span.end))
    return Edit(found.parameter_tuple.span._replace(end=body.start), "")


RULE = LintRule(check)
