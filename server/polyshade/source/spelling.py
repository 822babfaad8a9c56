"""Did-you-mean."""

from collections.abc import Iterable


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` is most likely a slip for, if any is near enough."""
    from difflib import get_close_matches  # only a text with a mistake pays for the import

    folded = word.lower()
    by_folded = {name.lower(): name for name in sorted(candidates) if name != word and abs(len(name) - len(word)) <= 3}
    if folded in by_folded:
        return by_folded[folded]
    matches = get_close_matches(folded, by_folded, n=1, cutoff=0.72)
    return by_folded[matches[0]] if matches else None
