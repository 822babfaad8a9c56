"""Searching outlines by name."""

from collections.abc import Iterable, Iterator

from polyshade.ide.records import OutlineItem


def flattened(items: Iterable[OutlineItem], container: str = "") -> Iterator[tuple[OutlineItem, str]]:
    """Each item, with the name of the one that holds it."""
    for item in items:
        yield item, container
        yield from flattened(item.children, item.name)


def declared(items: Iterable[OutlineItem]) -> list[tuple[OutlineItem, str]]:
    """The items that have a name of their own; loops and tree nodes only have a label."""
    return [(item._replace(children=()), holder) for item, holder in flattened(items) if _is_named(item)]


def _is_named(item: OutlineItem) -> bool:
    return item.kind not in ("loop", "node", "key") and item.name[:1].replace("_", "a").isalpha()


def match_rank(query: str, name: str) -> int | None:
    """Lower is better. None unless the query's letters stand in the name in their order, in either case."""
    query, name = query.lower(), name.lower()
    if query in name:
        return 0 if name == query else 1 if name.startswith(query) else 2
    letters = iter(name)
    return 3 if all(letter in letters for letter in query) else None
