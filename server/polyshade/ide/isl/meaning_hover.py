"""The part of a hover that comes from isl: of a variable, parentheses, an object, or a node that generates code."""

from collections.abc import Iterator

from polyshade.ide.isl import dependence_hover, script_values
from polyshade.ide.isl.meaning_facts import describe, isl_block, listing
from polyshade.ide.isl.meaning_outline import marks
from polyshade.ide.markdown import escaped, inline_code
from polyshade.ide.records import Hover
from polyshade.isl.checking import around
from polyshade.isl.document import Document
from polyshade.isl.meaning.loops import WITH_LOOPS, Places, is_sound
from polyshade.isl.meaning.readers import noun_for, reading_of
from polyshade.isl.meaning.schedules import why_not
from polyshade.isl.meaning.variables import range_in
from polyshade.isl.nodes import Element, Entry, Group, Name, Node, Object, Piece, Record, Tuple, Variable
from polyshade.isl.read.kinds import space_of
from polyshade.isl.read.stream import shortened
from polyshade.isl.study.documents import program_of, study
from polyshade.isl.study.wording import depends, legality, tileability
from polyshade.isl.token import Token
from polyshade.polyhedra import failure_reason
from polyshade.polyhedra.program import Block, For, Statement, children, loops, walk
from polyshade.source.span import Span

_BETWEEN_INSTANCES = ("validity", "proximity", "coincidence")


def enough_for(document: Document, offset: int) -> Document:
    """In a piece, a hover is about a variable or about the pieces of its space, so the rest need not be read."""
    near = around(document, offset)
    token, path = _place(near, offset)
    piece = next((node for node in reversed(path) if isinstance(node, Piece)), None)
    if piece is None:
        return document
    return near if token and _variable(path[-1], token) else around(document, offset, space_of(piece))


def _place(document: Document, offset: int) -> tuple[Token | None, list[Node]]:
    token = document.token_at(offset)
    return token, document.path(min(max(offset, token.start), token.end - 1) if token else offset)


def hover(document: Document, offset: int) -> Hover | None:
    token, path = _place(document, offset)
    owner = next((node for node in reversed(path) if isinstance(node, Object)), None)
    if owner is None:
        return _outside_objects(document, path, token) if token else None
    reading = reading_of(document, owner)
    if reading is None or reading.failure in ("missing", "refused"):
        return None
    if reading.value is None:
        return Hover(owner.span, f"Its meaning is unknown: {escaped(failure_reason(reading))}.")
    piece = next((node for node in reversed(path) if isinstance(node, Piece)), None)
    if token and (variable := _variable(path[-1], token)):
        found = _range(document, owner, piece, variable)
        return Hover(Span(document.file, token.start, token.end), found) if found else None
    return _group(document, path) or _object(document, owner, piece, reading.value.removeprefix("Basic"))


def _variable(node: Node, token: Token) -> Variable | None:
    is_name = token.type == "ident" and node.span.start == token.start
    return node.variable if is_name and isinstance(node, Name | Element) else None


def _range(document: Document, owner: Object, piece: Piece | None, variable: Variable) -> str:
    pieces = [piece] if piece else owner.pieces
    ranges = [range_in(document, owner, each, variable) for each in pieces] if len(pieces) <= 8 else []
    if not ranges or None in ranges:
        return ""
    known = list(dict.fromkeys(found for found in ranges if found and found != "false"))
    if not known:
        return "It takes no value: the constraints leave no point."
    shown = " or ".join(inline_code(shortened(found, 400)) for found in known)
    return f"{'There are points for' if variable.role == 'parameter' else 'Range'}: {shown}"


def _group(document: Document, path: list[Node]) -> Hover | None:
    group = next((node for node in reversed(path) if isinstance(node, Group)), None)
    token = document.group_token(group) if group else None
    if group is None or token is None or token.deferred is None or (value := token.deferred.evaluate()) is None:
        return None
    if token.deferred.reader == "PwAff":
        return Hover(group.span, f"**This expression**, as a function\n\n{isl_block(value)}")
    title = f"This formula alone, as a {token.deferred.reader.lower()}"
    return Hover(group.span, describe(title, [], token.deferred.reader, token.deferred.text))


def _object(document: Document, owner: Object, piece: Piece | None, reader: str) -> Hover:
    """Inside a piece of a union, the part in that piece's space."""
    noun, text, span, pieces = noun_for(owner, reader), owner.text, owner.span, owner.pieces
    title = noun.capitalize()
    if piece and len(part := [each for each in pieces if space_of(each) == space_of(piece)]) < len(pieces):
        body = "; ".join(document.clean(each.span) for each in part)
        title, text = f"Part of the {noun}", f"{document.parameter_prefix(owner)}{{ {body} }}"
        span, pieces = piece.span, part
    spaces = {space_of(each): _space(each) for each in reversed(pieces) if each.tuples}
    return Hover(span, describe(title, list(spaces.values())[::-1], reader, text))


def _space(piece: Piece) -> str:
    def shown(part: Tuple) -> str:
        names = (element.variable.name if element.variable else "*" for element in part.elements)
        return f"{part.name}[{' -> '.join(map(shown, part.nested)) or ', '.join(names)}]"

    return " -> ".join(map(shown, piece.tuples))


def _outside_objects(document: Document, path: list[Node], token: Token) -> Hover | None:
    entry = next((node for node in reversed(path) if isinstance(node, Entry)), None)
    if entry is None:
        return (
            script_values.hover(document, token.start + (token.end - token.start) // 2)
            if document.kind == "iscc"
            else None
        )
    record = path[path.index(entry) - 1]
    if not isinstance(record, Record) or entry.key == "child":
        return None
    if record.kind != "band" and token.start != entry.key_span.start:
        return None
    parts = [_code(document, record)] if document.kind in WITH_LOOPS and is_sound(document) else []
    if record.kind == "band":
        parts.append(_verdict(document, record))
    elif record.kind == "access_info" and record.valid:
        parts.append(dependence_hover.of_accesses(document))
    elif record.kind == "schedule_constraints" and record.valid and entry.key in _BETWEEN_INSTANCES:
        parts.append(dependence_hover.of_constraints(record, entry))
    text = "\n\n".join(filter(None, parts))
    return Hover(Span(document.file, token.start, token.end), text) if text else None


def _code(document: Document, record: Record) -> str:
    """Of a band, its loops; of an AST node, that node; of the root, the whole program."""
    if document.kind != "ast" and record.kind != "band" and record is not document.roots[0]:
        return ""
    answer, nest = program_of(document)
    if answer.value is None:
        return "" if answer.failure == "missing" else f"No code: {escaped(why_not(answer))}."
    if document.kind == "ast":
        node = next((node for node in walk(answer.value) if node.span == record.span), None)
        return listing(node) if node else ""
    bands = Places(document).bands
    if record in bands:
        return _band(answer.value, bands.index(record))
    verdict = f": {escaped(legality(nest.judgement().value))}" if nest and nest.tree else ""
    return f"**Generated code**{verdict}\n\n{listing(answer.value)}"


def _band(root: Statement, band: int) -> str:
    own = list(_outermost(root, band))
    if not own:
        return (
            f"**Band {band + 1}** gives no loop: its members take one value each, are unrolled, or nothing reaches it."
        )
    nest = Block(tuple(own))
    unjudged = (loop for loop in loops(nest) if loop.origin and loop.origin.band == band and not loop.carried)
    marked = {loop.iterator: marks(loop, None) for loop in unjudged}
    notes = [f"- {inline_code(name)}: {', '.join(words)}" for name, words in sorted(marked.items()) if words]
    return "\n\n".join(filter(None, [f"**Band {band + 1}** generates", listing(nest), "\n".join(notes)]))


def _verdict(document: Document, record: Record) -> str:
    nest = next((nest for nest in study(document).nests if record in nest.nodes("band")), None)
    judgement = nest.judgement().value if nest else None
    if nest is None or judgement is None:
        return ""
    band = judgement.bands[nest.nodes("band").index(record)]
    lines = [tileability(band).capitalize() + (f": {escaped(depends(band.backward))}" if band.backward else "")]
    lines += [f"Distances: {inline_code(shortened(band.distances, 240))}"] if band.distances else []
    lines += [f"Loop {number}: {member.loop}" for number, member in enumerate(band.members, 1)]
    return "\n".join(f"- {line}" for line in lines)


def _outermost(node: Statement, band: int) -> Iterator[For]:
    if isinstance(node, For) and node.origin and node.origin.band == band:
        yield node
    else:
        for child in children(node):
            yield from _outermost(child, band)
