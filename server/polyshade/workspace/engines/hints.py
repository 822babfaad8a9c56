"""Which of the engines' hints a text holds, at a cost that follows the edit."""

from polyshade.source.cache import Cache
from polyshade.source.change import change_between
from polyshade.workspace.files.sources import Source

_last: Cache[str, tuple[str, frozenset[str], frozenset[str]]] = Cache(64)
"""For a file: its text, the hints that were sought, and those that were found."""


def hints_in(source: Source, sought: frozenset[str]) -> frozenset[str]:
    text, known = source.text, _last.get(source.file)
    candidates = sought
    if known and known[1] == sought:
        old_text, _, found = known
        if old_text is text:
            return found
        change, reach = change_between(old_text, text), max(map(len, sought), default=0)
        edited = text[max(change.start - reach, 0) : change.new_end + reach]
        candidates = found.union(filter(edited.__contains__, sought))
    return _last.put(source.file, (text, sought, frozenset(filter(text.__contains__, candidates))))[2]
