"""Turns a file into the texts that its engine would hand to a compiler."""

from __future__ import annotations

import os
from collections.abc import Sequence

from polyshade.glsl.dialect import Stage, Target, Version
from polyshade.glsl.lexing import blank, blank_lead
from polyshade.source.records import NamedTuple
from polyshade.workspace.engines.including import Headers, roots_of
from polyshade.workspace.engines.matching import Subject, compiled
from polyshade.workspace.engines.model import Engine, Marker, Read
from polyshade.workspace.engines.preludes import Texts, open_names, preludes
from polyshade.workspace.engines.rewriting import Prepared, prepare
from polyshade.workspace.engines.splitting import Share, Splitter, only
from polyshade.workspace.files.sources import Source
from polyshade.workspace.settings import Defines


class Section(NamedTuple):
    """`None` means that the engine does not say."""

    prepared: Prepared
    headers: Headers
    engine: Engine
    include_roots: tuple[str, ...] = ()
    label: str = ""
    """Tells it from the file's other sections."""
    stage: Stage | None = None
    defines: Defines = ()
    is_whole: bool | None = None
    """True for a shader in its own right, even without `#version` and `main`; False for a block that none includes."""
    texts: Texts = Texts()
    open_names: frozenset[str] = frozenset()

    @property
    def target(self) -> Target | None:
        return self.engine.target

    @property
    def version(self) -> Version | None:
        """Holds where the text has no `#version`."""
        return self.engine.version

    def preludes(self, stage: Stage | None) -> tuple[tuple[str, str], ...]:
        """For `Config.preludes`, once the stage is settled."""
        if not self.engine.preludes and not self.engine.declarations:
            return ()
        own = self.prepared._replace(text=self.prepared.text[blank_lead(self.prepared.text) :])
        codes = [Subject(one.text).code for one in self.headers.reachable(own)]
        return preludes(self.engine, stage, self.texts, codes)

    def is_open_macro(self, name: str) -> bool:
        """Whether the engine defines this macro in some runs and not in others."""
        return name in self.open_names or any(compiled(regex).fullmatch(name) for regex in self.engine.open_macros)

    def is_unseen_name(self, name: str) -> bool:
        """Whether the engine may declare this name in text that we do not have."""
        return self.is_open_macro(name) or any(compiled(regex).fullmatch(name) for regex in self.engine.unseen_names)


def sections(source: Source, engine: Engine, read: Read, folders: Sequence[str] = ()) -> list[Section]:
    """At least one. `folders` are the include folders of the settings."""
    whole = prepare(source.file, source.text, engine)
    roots = roots_of(source.file, engine)
    folders = (*folders, *roots)
    plain = Section(whole, Headers(engine, read, folders), engine, roots, "", engine.stage, engine.defines)
    if not engine.name:
        return [plain]
    own = Subject(source.text)
    if engine.version_when and not compiled(engine.version_when).search(own.code):
        plain = plain._replace(engine=engine._replace(version=None))
    if engine.preludes or engine.declarations:
        headers = [Subject(read(header.file).text) for header in plain.headers.reachable(whole)[1:]]
        texts = Texts([own, *_companion(source.file, engine, read)], (), [own, *headers])
        plain = plain._replace(texts=texts, open_names=open_names(engine, texts))
    splitter = Splitter(engine, plain.headers.find)
    shares = splitter.split(whole) if any(marker.pattern for marker in engine.sections) else []
    if not shares:
        if engine.entry and not engine.is_loose and compiled(rf"\w\s+(?:{engine.entry})\s*\(").search(own.code):
            plain = plain._replace(is_whole=True)
        passes = [_marked(plain, marker, marker.stage) for marker in engine.sections if not marker.pattern]
        return passes or [plain]

    blocks = {f"@{share.name}": _block(share, splitter) for share in shares if share.marker.kind == "block"}
    blanks = {file: blank(prepared.text) for file, prepared in splitter.marked.items()}
    found = []
    for share in shares:
        if share.marker.kind == "shader":
            cut = {file: only(prepared, share.ranges, blanks[file]) for file, prepared in splitter.marked.items()}
            file, start, end = share.heading
            section = _marked(plain, share.marker, share.stage)._replace(
                prepared=cut[source.file],
                headers=Headers(engine, read, folders, cut, blocks),
                texts=plain.texts._replace(section=[Subject(splitter.marked[file].text[start:end])]),
            )
            found.append(section._replace(label=share.name or section.label))
    with_blocks = Headers(engine, read, folders, None, blocks)
    used = {one for section in found for one in section.headers.reachable(section.prepared)} if blocks else set()
    found += [
        plain._replace(prepared=block, headers=with_blocks, label=name[1:], stage=None, is_whole=False)
        for name, block in blocks.items()
        if block.file == source.file and block not in used
    ]
    first, *others = found or [plain._replace(prepared=only(whole, {}), is_whole=False)]
    gaps = (*first.prepared.gaps, *splitter.left_out(whole))
    return [first._replace(prepared=first.prepared._replace(gaps=gaps)), *others]


def _marked(plain: Section, marker: Marker, stage: Stage | None) -> Section:
    defines = (*plain.defines, *marker.defines)
    # An engine that only splits a file says nothing of what else its host may add.
    is_whole = True if plain.engine.version or plain.engine.entry else None
    return plain._replace(label=stage or "", stage=stage or plain.stage, defines=defines, is_whole=is_whole)


def _block(share: Share, splitter: Splitter) -> Prepared:
    """It keeps the file's length, since the preprocessor finds places in the last text that it read of a file."""
    whole = splitter.marked[share.heading[0]]
    block = only(whole, share.ranges)
    return block._replace(text=block.text + blank(whole.text[len(block.text) :]))


def _companion(file: str, engine: Engine, read: Read) -> list[Subject]:
    """The file of the same stem that holds declarations for this one."""
    other = os.path.splitext(file)[0] + engine.companion
    return [Subject(read(other).text)] if engine.companion and other != file else []
