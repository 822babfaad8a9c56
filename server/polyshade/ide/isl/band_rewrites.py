"""Code actions on the band under the cursor: tile, interchange and skew, each with what the dependences say."""

import re
from collections.abc import Iterator
from itertools import combinations

from polyshade.isl.analysis import analyse
from polyshade.isl.document import Document
from polyshade.isl.meaning.loops import tree_nodes
from polyshade.isl.nodes import Items, Node, Object, Record
from polyshade.isl.study.documents import study
from polyshade.isl.study.wording import legality
from polyshade.polyhedra.bands import skewed, tile_of
from polyshade.polyhedra.legality import Judgement, judge
from polyshade.source.diagnostic import Fix
from polyshade.source.span import Edit, Span

_TILE = 32
_MOST_MEMBERS = 4
"""With more, only neighbours are interchanged and skewed."""
_SKEWS = range(1, 5)
_BY_DEPTH = ("context", "guard", "extension")
"""These nodes speak of the bands above them by position, and a rewrite would change their meaning."""

Edits = tuple[Edit, ...]


def rewrites(document: Document, offset: int) -> list[Fix]:
    records = [node for node in document.path(offset) if isinstance(node, Record)]
    tree = next((node for node in records if node.kind == "domain"), None)
    if tree is None or not tree.valid or records[-1] not in tree_nodes(tree) or records[-1].kind != "band":
        return []
    schedule = records[-1].object("schedule")
    members = [member for member in schedule.members if isinstance(member, Object)] if schedule else []
    if not schedule or not members or any(member.kind != "union_pw_aff" for member in members):
        return []
    if any(node.kind in _BY_DEPTH or _has_placed_options(node, records[-1]) for node in tree_nodes(records[-1])):
        return []
    return list(_Band(document, tree, records[-1], members).fixes(document.parameter_prefix(schedule)))


def _has_placed_options(node: Record, band: Record) -> bool:
    options = node.object("options")
    return options is not None and (node is band or "isolate" in options.text)


class _Band:
    def __init__(self, document: Document, tree: Record, band: Record, members: list[Object]) -> None:
        self._document = document
        self._tree = tree
        self._band = band
        self._members = members
        self._number = [node for node in tree_nodes(tree) if node.kind == "band"].index(band)
        self._nest = next((nest for nest in study(document).nests if nest.tree is tree), None)
        marks = band.get("coincident")
        self._marks = list(marks.items) if isinstance(marks, Items) else []

    def fixes(self, parameters: str) -> Iterator[Fix]:
        if tiling := self._tiled(parameters):
            yield self._offer(f"Tile this band by {_TILE}", tiling)
        count = len(self._members)
        pairs = [(one, two) for one, two in combinations(range(count), 2) if count <= _MOST_MEMBERS or two == one + 1]
        for outer, inner in pairs:
            yield self._offer(f"Interchange loops {outer + 1} and {inner + 1}", self._interchanged(outer, inner))
        for outer, inner in pairs:
            yield from self._skew(outer, inner)

    def _judged(self, edits: Edits) -> Judgement | None:
        if self._nest is None:
            return None
        text = self._document.text
        for span, new in sorted(edits, reverse=True):
            text = text[: span.start] + new + text[span.end :]
        path = analyse(self._document.file, text, self._document.options).path(self._tree.span.start)
        tree = next((node for node in path if isinstance(node, Record) and node.kind == "domain"), None)
        return judge(tree.text, True, self._nest.dependences) if tree and tree.valid else None

    def _offer(self, title: str, edits: Edits, gain: str = "") -> Fix:
        return Fix(f"{title} ({legality(self._judged(edits))}{gain})" if self._nest else title, edits)

    def _written(self, node: Node) -> str:
        return self._document.text[node.span.start : node.span.end]

    def _interchanged(self, outer: int, inner: int) -> Edits:
        edits = [
            Edit(self._members[at].span, self._document.clean(self._members[to].span))
            for at, to in ((outer, inner), (inner, outer))
        ]
        return (*edits, *self._marked(outer, self._mark(inner)), *self._marked(inner, self._mark(outer)))

    def _mark(self, position: int) -> str:
        return self._written(self._marks[position]) if position < len(self._marks) else "0"

    def _marked(self, position: int, mark: str) -> Edits:
        is_change = position < len(self._marks) and mark != self._mark(position)
        return (Edit(self._marks[position].span, mark),) if is_change else ()

    def _skewed(self, outer: int, inner: int, factor: int) -> Edits:
        text = skewed(self._members[inner].text, self._members[outer].text, factor)
        marks = self._marked(inner, "0") if self._mark(outer) == "0" else ()
        return (Edit(self._members[inner].span, _tidied(text)), *marks) if text else ()

    def _skew(self, outer: int, inner: int) -> Iterator[Fix]:
        """By the least factor that lets the band be tiled, if it cannot be now."""

        def is_tileable(edits: Edits) -> bool:
            judgement = self._judged(edits)
            return bool(judgement and judgement.bands[self._number].tileable)

        helpful = () if is_tileable(()) else (each for each in _SKEWS if is_tileable(self._skewed(outer, inner, each)))
        factor = next(iter(helpful), None)
        if edits := self._skewed(outer, inner, factor or 1):
            times = f"{factor} times " if factor and factor > 1 else ""
            gain = ", and then tileable" if factor else ""
            yield self._offer(f"Skew loop {inner + 1} by {times}loop {outer + 1}", edits, gain)

    def _tiled(self, parameters: str) -> Edits:
        """A band over the tiles goes above this one. Each edit is an insertion, which a host's string can take."""
        tiles = [tile_of(member.text, _TILE) for member in self._members]
        if None in tiles:
            return ()
        entries = [f'schedule: "{parameters}[{", ".join(_tidied(tile) for tile in tiles if tile)}]"']
        if permutable := self._band.get("permutable"):
            entries.append(f"permutable: {self._written(permutable)}")
        if self._marks:
            entries.append(f"coincident: [ {', '.join(map(self._written, self._marks))} ]")
        text, start, end = self._document.text, self._band.entries[0].span.start, self._band.entries[-1].span.end

        def insertion(offset: int, new: str) -> Edit:
            return Edit(Span(self._document.file, offset, offset), new)

        if text[self._band.span.start] == "{":
            return insertion(start, f"{', '.join(entries)}, child: {{ "), insertion(end, " }")
        newline = "\r\n" if "\r\n" in text else "\n"
        indent = newline + re.sub(r"\S", " ", text[text.rfind("\n", 0, start) + 1 : start])
        starts = (start + found.end() for found in re.finditer(r"\n[ \t]*(?=\S)", text[start:end]))
        return insertion(start, f"{indent.join([*entries, 'child:'])}{indent}  "), *(
            insertion(at, "  ") for at in starts
        )


def _tidied(member: str) -> str:
    """Without the parentheses that isl prints around a name."""
    return re.sub(r"floor\(\((\w+'*)\)/", r"floor(\1/", member)
