"""Questions about every file of the workspace. They have an engine and a thread of their own, so typing goes on."""

import asyncio
import logging
from collections.abc import Callable
from functools import cached_property, partial
from typing import TypeVar

from lsprotocol import types

from polyshade.ide.document import symbols_in
from polyshade.ide.records import OutlineItem
from polyshade.ide.symbols import declared, match_rank
from polyshade.lsp.answers.structure import flat_symbol
from polyshade.lsp.buffers import Buffer
from polyshade.lsp.kinds import SYMBOL_KINDS
from polyshade.lsp.places import Places
from polyshade.lsp.progress import Progress
from polyshade.lsp.protocol import Json
from polyshade.lsp.reports import report, unless_known
from polyshade.lsp.session import Session, file_of
from polyshade.lsp.threads import Lane
from polyshade.source.diagnostic import Diagnostic
from polyshade.workspace.cache.result import Result, result_of
from polyshade.workspace.cache.results import Results, open_results
from polyshade.workspace.engine import Overrides, Workspace
from polyshade.workspace.reporting import in_order

_MOST_SYMBOLS = 500
_PATHS_AN_IDLE_PULL = 100

_Result = TypeVar("_Result")
_Conclusion = TypeVar("_Conclusion")

logger = logging.getLogger(__name__)


class _Copy:
    """The workspace as it was when the question came. Only the survey's thread uses it."""

    def __init__(self) -> None:
        self.workspace = Workspace()
        self._buffers: dict[str, Buffer] = {}
        self._symbols: dict[str, tuple[str, list[tuple[OutlineItem, str]]]] = {}
        """With the text that they were read from."""
        self._cache: Results | None = None
        self._unsaved: dict[str, Result] = {}
        self._has_read = False

    def follow(self, roots: list[str], buffers: dict[str, Buffer]) -> list[str]:
        """Gives the files to look at."""
        workspace = self.workspace
        stale = self._move_to(roots) if roots != workspace.roots else set()
        self._has_read = True
        for file in self._buffers.keys() - buffers.keys():
            stale |= workspace.close_buffer(file)
        for file, buffer in buffers.items():
            stale |= buffer.put_into(workspace, file)
        self._buffers = buffers
        for file in stale | workspace.poll():
            self._symbols.pop(file, None)
        if self._cache:
            self._cache.follow(workspace)
        # An open notebook is checked in its cells.
        notebooks = {file.rpartition("#")[0] for file in buffers if buffers[file].cell}
        closed = [file for file in workspace.files() if file not in notebooks]
        return list(dict.fromkeys([*closed, *(file for file in buffers if buffers[file].is_ours)]))

    def _move_to(self, roots: list[str]) -> set[str]:
        """The disk cache must see all that the workspace reads, so it serves only the first roots."""
        stale = self.workspace.set_roots(roots)
        self._cache = None if self._has_read else open_results(roots, Overrides(), roots)
        if self._cache:
            self._cache.attach(self.workspace)
        return stale

    def symbols(self, file: str) -> list[tuple[OutlineItem, str]]:
        text = self.workspace.text(file)
        if file not in self._symbols or self._symbols[file][0] != text:
            try:
                self._symbols[file] = text, declared(symbols_in(self.workspace, file))
            except Exception:
                logger.exception("cannot list the symbols of %s", file)
                return []
        return self._symbols[file][1]

    def diagnostics(self, file: str) -> list[Diagnostic]:
        if not self._cache or file in self._buffers:
            return self.workspace.check(file).diagnostics
        if kept := self._cache.get(file):
            return kept.diagnostics
        if not self._cache.can_save:
            return self.workspace.check(file).diagnostics
        self._unsaved[file] = result_of(self.workspace, file)
        return self._unsaved[file].diagnostics

    def reports(self, found: list[Diagnostic], places: Places) -> dict[str, Json]:
        """After `diagnostics` of all files."""
        unsaved, self._unsaved = self._unsaved, {}
        if self._cache and self._cache.can_save:
            self._cache.add_from(self.workspace, unsaved)
            self._cache.save()
        by_file: dict[str, list[Diagnostic]] = {}
        for one in in_order(found):
            by_file.setdefault(one.span.file, []).append(one)
        return {file: report(own, places) for file, own in by_file.items() if places.exists(file)}

    def has_changed_unwatched(self) -> bool:
        workspace, cache = self.workspace, self._cache
        return bool(
            workspace.poll(_PATHS_AN_IDLE_PULL) or (cache and cache.ledger.has_changed_outside(workspace.roots))
        )


class Survey:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._copy = _Copy()
        self._turn = asyncio.Lock()
        self._reports: dict[str, Json] = {}
        self._reported_at: int | None = None
        """The session's count of changes when `_reports` were made, if the client tells us of changes on disk."""

    @cached_property
    def _lane(self) -> Lane:
        return Lane("survey")

    async def _over_files(
        self,
        title: str,
        token: types.ProgressToken | None,
        look: Callable[[str], list[_Result]],
        conclude: Callable[[list[_Result], Places], _Conclusion],
    ) -> _Conclusion:
        session, copy = self._session, self._copy
        places, roots = session.places(copy.workspace.text), list(session.workspace.roots)
        async with self._turn:
            files = await self._lane.run(lambda: copy.follow(roots, places.buffers))
            found: list[_Result] = []
            with Progress(session.protocol, token, title, len(files)) as progress:
                for file in files:
                    found += await self._lane.run(partial(look, file))
                    progress.advance()
                    session.after_work()
            return await self._lane.run(lambda: conclude(found, places))

    async def symbols(self, params: types.WorkspaceSymbolParams) -> object:
        def best(symbols: list[tuple[OutlineItem, str]], places: Places) -> list[Json]:
            ranked = [
                (rank, len(item.name), index)
                for index, (item, _) in enumerate(symbols)
                if (rank := match_rank(params.query, item.name)) is not None
            ]
            kinds = places.client.kinds("workspace.symbol.symbolKind", SYMBOL_KINDS)
            return [flat_symbol(places, kinds, *symbols[index]) for *_, index in sorted(ranked)[:_MOST_SYMBOLS]]

        return await self._over_files("Reading symbols", params.work_done_token, self._copy.symbols, best)

    async def diagnostics(self, params: types.WorkspaceDiagnosticParams) -> object:
        """Files without findings are left out, unless the client holds an earlier report for them."""
        session = self._session
        if not await self._is_current():
            changes = session.changes if session.client.watches_files else None
            copy = self._copy
            reports = await self._over_files("Checking", params.work_done_token, copy.diagnostics, copy.reports)
            self._reports, self._reported_at = reports, changes
        previous = {file_of(one.uri): one.value for one in params.previous_result_ids}
        places = session.places()
        reports = dict.fromkeys(previous, report([], places)) | self._reports
        items = [
            {"uri": places.uri(file), "version": places.version(file), **unless_known(full, previous.get(file))}
            for file, full in sorted(reports.items())
        ]
        return {"items": items}

    async def _is_current(self) -> bool:
        """VS Code asks every two seconds. It does not watch what lies outside its folders, so we glance at that."""
        async with self._turn:
            if self._reported_at == self._session.changes:
                if await self._lane.run(self._copy.has_changed_unwatched):
                    self._reported_at = None
            return self._reported_at == self._session.changes
