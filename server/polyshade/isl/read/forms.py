"""Tells what kind of text this is from its tokens, and reads it."""

from itertools import pairwise

from polyshade.isl.document import DocumentKind
from polyshade.isl.nodes import Constant, Node, Object
from polyshade.isl.read import kinds
from polyshade.isl.read.iscc_words import RESERVED
from polyshade.isl.read.objects import read_alone, read_object
from polyshade.isl.read.rows import Cell
from polyshade.isl.read.schema import ALL_KEYS, FIRST_KEYS, VALUE_TYPES
from polyshade.isl.read.scope import similar
from polyshade.isl.read.script import read_script
from polyshade.isl.read.stream import Stream
from polyshade.isl.read.yaml import key_text, read_yaml

PIP_OPTIONS = ("Maximize", "Rational", "Urs_parms", "Urs_unknowns")

_DOCUMENT_KINDS: dict[str, DocumentKind] = {
    "tree": "schedule", "node": "ast", "expression": "ast_expression", "access_info": "access_info",
    "schedule_constraints": "schedule_constraints", "flow_result": "flow_result", "fixed_box": "fixed_box",
}  # fmt: skip
FAMILIES = {kind: family for family, kind in _DOCUMENT_KINDS.items()}
_YAML_READERS = {
    "Schedule": "tree", "ScheduleConstraints": "schedule_constraints", "UnionAccessInfo": "access_info",
    "UnionFlow": "flow_result", "FixedBox": "fixed_box", "AstNode": "node", "AstExpr": "expression",
}  # fmt: skip


def read_document(stream: Stream) -> None:
    document = stream.reading.document
    reader = document.options.reader
    if stream.next.type == "end" and reader is None:
        return
    family = _YAML_READERS.get(reader) if reader else _yaml_family(stream)
    if family:
        document.kind = _DOCUMENT_KINDS[family]
        document.roots = _read_records(stream, family)
    elif reader:
        document.kind = "object"
        document.roots = [read_alone(stream, reader)]
    elif _is_script(stream):
        document.kind = "iscc"
        document.roots = read_script(stream)
    else:
        document.kind = "objects"
        _read_objects(stream)


def _is_script(stream: Stream) -> bool:
    if stream.file.lower().endswith(".iscc"):
        return True
    depth, ended = 0, False
    for token in stream.tokens:
        depth += (token.type == "{") - (token.type == "}")
        if depth == 0 and token.type == ":=":
            return True
        ended = ended or (depth == 0 and token.type == ";")
    # A `;` outside braces may also mean that a `{` is missing.
    is_tuple_name = stream.peek(1).type == "[" and stream.peek(stream.after_group(1)).type != "->"
    return (ended and depth == 0) or (stream.next.text in RESERVED and not is_tuple_name)


def _yaml_family(stream: Stream) -> str | None:
    ahead = 0
    while stream.peek(ahead).type in ("-", "[", "{"):
        ahead += 1
    first, following = key_text(stream.peek(ahead)), stream.peek(ahead + 1)
    in_braces = ahead > 0 and stream.peek(ahead - 1).type == "{"
    if not first or (ahead > 0 and stream.peek(ahead - 1).type == "["):
        return None
    if following.type != ":":
        if first not in ALL_KEYS or not (following.type == "string" or (following.type in "{[" and not in_braces)):
            return None
        if _is_script(stream) and any(token.type in (";", ":=") for token in stream.tokens[-2:]):
            return None
    elif in_braces:
        is_key = first in ALL_KEYS or (len(first) > 3 and similar(first, list(ALL_KEYS)))
        if not is_key or _is_script(stream):
            return None
    if stream.next.type in ("-", "["):
        return "node" if first in FIRST_KEYS["node"] or first not in ALL_KEYS else "tree"
    return _family_by_keys(stream, first if first in ALL_KEYS else similar(first, sorted(ALL_KEYS)) or "", ahead)


def _family_by_keys(stream: Stream, first: str, ahead: int) -> str | None:
    tokens = stream.tokens
    keys = {first, *(key_text(token) for token, after in pairwise(tokens) if after.type == ":")}
    if first in FIRST_KEYS["expression"]:
        return "expression"
    if keys & (VALUE_TYPES["access_info"].keys() - {"schedule"}):
        return "access_info"
    if first in ("iterator", "user") or (first in ("guard", "mark") and "child" not in keys):
        return "node"
    if first in ("offset", "size"):
        return "fixed_box" if stream.next.type != "{" or _is_box(stream) else None
    if first in VALUE_TYPES["flow_result"]:
        return "flow_result"
    unquoted = first == "domain" and stream.peek(ahead + 2).type != "string"
    constraints = unquoted or bool(keys & (VALUE_TYPES["schedule_constraints"].keys() - {"domain"}))
    if "child" not in keys and not constraints:
        constraints = any(similar(key, ["validity", "proximity", "coincidence"]) for key in keys - ALL_KEYS)
    return "schedule_constraints" if constraints and "child" not in keys and "schedule" not in keys else "tree"


def _is_box(stream: Stream) -> bool:
    """`{ offset: ..., size: ... }` is also a table of functions, which, unlike a box, may have constraints."""
    return sum(token.type == ":" for token in stream.tokens) == 2 and all(token.type != ";" for token in stream.tokens)


def _read_records(stream: Stream, family: str) -> list[Node]:
    """isl stops at the first key that is left of the root, and ignores the rest, which cannot have been meant."""
    root = read_yaml(stream, family)
    if stream.next.type != "end" and getattr(root, "valid", False):
        stream.reading.document.trailing = stream.span(stream.next)._replace(end=stream.tokens[-2].end)
    return [root]


def _read_objects(stream: Stream) -> None:
    document = stream.reading.document
    objects: list[Object] = []
    last_opener = max((index for index, token in enumerate(stream.tokens) if token.type == "{"), default=-1)
    row = stream.row("objects")
    while stream.next.type != "end":
        if len(objects) == 1 and stream.next.type == "-" and stream.peek(1).text == "1":
            document.kind = "pip"
            stream.seek(stream.position + 2)
        elif document.kind == "pip" and len(objects) == 2:
            _read_pip_options(stream)
            break
        elif (
            objects and stream.position > last_opener and not (stream.next.type == "value" and stream.next.on_new_line)
        ):
            if objects[-1].valid:
                objects[-1].trailing = stream.span(stream.next)._replace(end=stream.tokens[-2].end)
            break
        found = read_object(stream)
        objects.append(found)
        document.roots.append(found)
        row.cells.append(Cell(found.span.start, found, found.valid and stream.previous.type == "}"))
    if document.kind != "pip":
        document.kind = (
            "codegen_input" if _is_codegen_input(stream, objects) else "objects" if objects[1:] else "object"
        )
    if document.kind == "codegen_input":
        for found, reader in zip(objects, ("UnionMap", "Set", "UnionMap"), strict=True):
            if found.valid:
                mistakes = stream.reading.mistakes
                kinds.check_reader(stream, found, reader)
                found.valid = stream.reading.mistakes == mistakes


def _is_codegen_input(stream: Stream, objects: list[Object]) -> bool:
    if len(objects) != 3 or objects[0].polylib:
        return False
    if stream.file.lower().endswith(".in"):
        return True
    schedule, context, options = objects
    on_parameters = context.kind == "set" and not any(piece.tuples for piece in context.pieces)
    return "map" in schedule.kind and on_parameters and ("map" in options.kind or not options.pieces)


def _read_pip_options(stream: Stream) -> None:
    while stream.next.type != "end":
        token = stream.take()
        if token.text.lower() in (option.lower() for option in PIP_OPTIONS):
            stream.reading.document.roots.append(Constant(stream.span(token), token.text))
        elif token.type == "ident" and (meant := similar(token.text, list(PIP_OPTIONS))):
            message = f"unknown option '{token.text}'; did you mean '{meant}'?"
            stream.report("unknown-name", message, stream.span(token), (stream.replacement(token, meant),))
