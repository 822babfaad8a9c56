"""Did-you-mean."""

from collections.abc import Iterable


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` is most likely a slip for, if any is near enough."""
    from difflib import get_close_matches  # only a text with a mistake pays for the import

    folded = word.lower()
    first, last = folded[:1] + folded[:1].upper(), folded[-1:] + folded[-1:].upper()
    # One slip leaves the first or the last letter right, and comparing only those names keeps a keystroke quick.
    near = [name for name in candidates if abs(len(name) - len(word)) <= 3 and (name[:1] in first or name[-1:] in last)]
    by_folded = {name.lower(): name for name in sorted(near) if name != word}
    if folded in by_folded:
        return by_folded[folded]
    matches = get_close_matches(folded, by_folded, n=1, cutoff=0.72)
    return by_folded[matches[0]] if matches else None
