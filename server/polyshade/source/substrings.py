"""Which of some strings a file's text holds, at a cost that follows the edit."""

from polyshade.source.cache import Cache
from polyshade.source.change import change_between

_LONG_TEXT = 8000
_KEPT_CHARACTERS = 16_000_000
_last: Cache[tuple[str, frozenset[str]], tuple[str, frozenset[str]]] = Cache(
    _KEPT_CHARACTERS, lambda _, known: len(known[0])
)
"""For a file and what was sought: its text, and what was found."""


def held_in(file: str, text: str, sought: frozenset[str]) -> frozenset[str]:
    if len(text) < _LONG_TEXT:
        return frozenset(filter(text.__contains__, sought))
    candidates = sought
    if known := _last.get((file, sought)):
        old_text, found = known
        if old_text is text:
            return found
        change, reach = change_between(old_text, text), max(map(len, sought), default=0)
        edited = text[max(change.start - reach, 0) : change.new_end + reach]
        candidates = found.union(filter(edited.__contains__, sought))
    return _last.put((file, sought), (text, frozenset(filter(text.__contains__, candidates))))[1]
