"""What the rest of a project says about a name. Files are read on first need, the nearest first, and not all."""

from __future__ import annotations

from collections.abc import Container, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from polyshade.workspace.builds.reader import Reader
from polyshade.workspace.tree import Tree

if TYPE_CHECKING:
    from polyshade.workspace.builds.terms import Terms

MOST_FILES = 6000
NEAR_FILES = 150
"""For the one question that is also asked about a file without faults."""
_LARGEST_FILE = 1_000_000
_MOST_LISTED = 50_000

NEAR_MACROS = "<macros>"


def word_read(name: str) -> str:
    """Among the files that a check read, this stands for what the project says about a name."""
    return f"<word>{name}"


class Glossary:
    """The terms of the files that were read so far."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._terms: dict[str, Terms] = {}

    def terms(self, file: str) -> Terms:
        from polyshade.workspace.builds.terms import terms_in  # most checks ask nothing

        with self._tree.lock:
            if file not in self._terms:
                text = self._tree.sources.get(file).text
                self._terms[file] = terms_in(file, text if len(text) <= _LARGEST_FILE else "")
            return self._terms[file]

    def known(self) -> dict[str, Terms]:
        with self._tree.lock:
            return dict(self._terms)

    def file_changed(self, file: str) -> list[str]:
        """Gives the reads that are out of date."""
        old = self._terms.pop(file, None)
        if old is None:
            return []
        new = self.terms(file)
        names = (old.words ^ new.words) | (old.declared ^ new.declared) | (old.macros ^ new.macros)
        if (old.is_host, old.is_whole) != (new.is_host, new.is_whole):
            names |= new.words
        return [*map(word_read, names), *([NEAR_MACROS] if old.macros != new.macros else [])]


class Vocabulary:
    """As one file sees it; its own words do not count."""

    def __init__(self, reader: Reader, glossary: Glossary) -> None:
        self._reader = reader
        self._glossary = glossary
        self._read: list[tuple[str, Terms]] = []
        self._unread = self._files()

    def host_defines(self, name: str) -> bool:
        """Whether host code, a build script or a data file names it as a macro."""
        return any(terms.is_host and name in terms.macros for _, terms in self._about(word_read(name)))

    def host_declares(self, name: str) -> bool:
        return any(terms.is_host and name in terms.declared for _, terms in self._about(word_read(name)))

    def host_mentions(self, name: str) -> bool:
        """In a string of another file."""
        found = self._about(word_read(name))
        return any(terms.is_host and name in terms.words and file != self._reader.file for file, terms in found)

    def defines(self, name: str, outside: Container[str] = ()) -> bool:
        """Whether a host does, or a piece of a shader that a host may put in front of others."""
        found = self._about(word_read(name))
        return any(name in terms.macros and not terms.is_whole and file not in outside for file, terms in found)

    def declares(self, name: str, outside: Container[str] = ()) -> bool:
        return any(name in terms.declared and file not in outside for file, terms in self._about(word_read(name)))

    def mentions(self, name: str, outside: Container[str] = ()) -> bool:
        return any(name in terms.words and file not in outside for file, terms in self._about(word_read(name)))

    def is_usual(self, word: str, file: str) -> bool:
        """Whether other files have a word, or a directive with its `#`."""
        return self.mentions(word, [file])

    def near_macros(self) -> set[str]:
        return {name for _, terms in islice(self._about(NEAR_MACROS), NEAR_FILES) for name in terms.macros}

    def _about(self, read: str) -> Iterator[tuple[str, Terms]]:
        self._reader.note(read)
        yield from self._read
        for file in self._unread:
            self._read.append((file, self._glossary.terms(file)))
            yield self._read[-1]

    def _files(self) -> Iterator[str]:
        from polyshade.workspace.builds.terms import kind_of

        files = islice(self._reader.project_files(), _MOST_LISTED)
        # The other strings of a host are as much a part of its project as other files.
        own = None if kind_of(self._reader.file) == "code" else self._reader.file
        yield from islice((file for file in files if file != own and kind_of(file)), MOST_FILES)
