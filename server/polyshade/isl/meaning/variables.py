"""The values that a variable takes."""

from itertools import pairwise

from polyshade.isl.document import Document
from polyshade.isl.meaning.pieces import Frame
from polyshade.isl.nodes import Exists, Group, Node, Object, Operation, Piece, Variable
from polyshade.polyhedra.facts import variable_range


def range_in(document: Document, owner: Object, piece: Piece, variable: Variable) -> str | None:
    """Constraints on it alone, and on the parameters; `false` if the piece is empty."""
    frame, count = Frame(document, owner, piece), len(owner.parameters)
    formula = document.clean(piece.formula.span) if piece.formula else "true"
    if variable in owner.parameters:
        return variable_range(frame.text(formula), True, owner.parameters.index(variable), variable.name, 0)
    declared = [element.variable for part in frame.tuples for element in part.elements]
    if variable in declared:
        return variable_range(frame.text(formula), False, declared.index(variable), variable.name, count)
    path = document.path(variable.span.start)
    opened = _opened(document, path[path.index(piece.formula) :], variable) if piece.formula in path else None
    if opened is None:
        return None
    names, facts = opened
    written = frame.prefix.removeprefix("[").removesuffix("] -> ")
    text = frame.text(
        " and ".join(f"({fact})" for fact in facts), f"[{', '.join(filter(None, [written, *names]))}] -> "
    )
    return variable_range(text, True, count + names.index(variable.name), variable.name, count)


def _opened(document: Document, path: list[Node], variable: Variable) -> tuple[list[str], list[str]] | None:
    """The variables of each `exists` down to this one's, and what holds there. Under `not` they have no range."""
    names: list[str] = []
    facts: list[str] = []
    for node, below in pairwise(path):
        if isinstance(node, Exists):
            names += [element.variable.name for element in node.elements if element.variable]
            facts += [document.clean(element.span) for element in node.elements if element.value]
            if any(element.variable is variable for element in node.elements):
                return names, [*facts, document.clean(node.body.span)]
        elif isinstance(node, Operation) and node.op == "and":
            facts += [document.clean(operand.span) for operand in node.operands if operand is not below]
        elif not isinstance(node, Group) and not (isinstance(node, Operation) and node.op == "or"):
            return None
    return None
