"""Keeps the diagnostics of open files up to date: the quick ones at once, proofs when typing pauses."""

import asyncio
import threading

from lsprotocol import types

from polyshade.lsp.carried import carried_over
from polyshade.lsp.places import Places, texts_of
from polyshade.lsp.protocol import Json
from polyshade.lsp.reports import encoded, report, unless_known
from polyshade.lsp.session import Session, file_of
from polyshade.lsp.threads import Lane
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.records import NamedTuple
from polyshade.workspace.engine import Analysis
from polyshade.workspace.reporting import in_order

# Proofs share the interpreter with the next keystroke, so they wait to see whether one comes.
PAUSE_SECONDS = 0.15
_REFRESHES = {
    types.WORKSPACE_SEMANTIC_TOKENS_REFRESH: "workspace.semanticTokens.refreshSupport",
    types.WORKSPACE_INLAY_HINT_REFRESH: "workspace.inlayHint.refreshSupport",
    types.WORKSPACE_CODE_LENS_REFRESH: "workspace.codeLens.refreshSupport",
}


class _Checked(NamedTuple):
    analysis: Analysis
    late: list[Diagnostic]
    """What proofs add; until they are in, what they added to the text before."""
    is_proved: bool = False

    @property
    def findings(self) -> list[Diagnostic]:
        more = [*self.late, *self.analysis.include_marks()]
        return in_order([*self.analysis.diagnostics, *more]) if more else self.analysis.diagnostics


class Publisher:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._pulls = session.client.pulls_diagnostics
        self._can_refresh = bool(session.client.has("workspace.diagnostics.refreshSupport"))
        self._checked: dict[str, _Checked] = {}
        self._waiting: dict[str, None] = {}
        """The files to check again, the most urgent last."""
        self._others_changed = False
        self._shown: dict[str, Json] = {}
        """What was last pushed for each file, unless that was nothing."""
        self._pushes_closed_files = True
        self.prover = Lane("proofs")
        self._job: asyncio.Task[None] | None = None
        session.on_outdated = self._outdate

    def findings(self, file: str) -> list[Diagnostic]:
        """For the present text. They may lie in other files."""
        return self._check(file).findings

    def leave_closed_files(self) -> None:
        """The client pulls their diagnostics from now on, and would show ours a second time."""
        if self._pulls and self._pushes_closed_files:
            self._pushes_closed_files = False
            self._push_other_files()

    def pull(self, params: types.DocumentDiagnosticParams) -> object:
        file = file_of(params.text_document.uri)
        return self._session.arrivals.when_here(file, lambda: self._pull(file, params.previous_result_id))

    def _pull(self, file: str, previous_id: str | None) -> object:
        session = self._session
        if file in session.buffers and not session.is_checked(file):
            return report([], session.places())
        checked = self._check(file)
        places = session.places(texts_of(checked.analysis).__getitem__)

        def answer(findings: list[Diagnostic]) -> Json:
            own = [one for one in findings if one.span.file == file]
            return unless_known(report(own, places), previous_id)

        async def with_proofs() -> Json:
            return answer(await self.proofs(checked.analysis))

        # Where we cannot have the client ask again, this is its only chance to learn of proofs.
        is_final = checked.is_proved or (self._can_refresh and file in session.buffers)
        return answer(checked.findings) if is_final else with_proofs()

    def _outdate(self, files: set[str], edited: str | None) -> None:
        session = self._session
        others = [file for file in files if file != edited and session.is_checked(file)]
        if edited is None and not others:
            return
        self._others_changed |= bool(others)
        self._waiting = dict.fromkeys(others) | self._waiting
        if edited is not None:
            self._waiting.pop(edited, None)
            if session.is_checked(edited):
                self._waiting[edited] = None
            else:
                self._checked.pop(edited, None)
        # The job stops at whatever it awaits, so nothing that it found for an older text is ever sent.
        if self._job:
            self._job.cancel()
        self._job = session.spawn(self._catch_up())

    async def _catch_up(self) -> None:
        while self._waiting:
            file, _ = self._waiting.popitem()
            if self._session.arrivals.is_here(file):
                # Freeing the old trees of a long function takes a while, so they stay until the findings are out.
                before = self._checked.get(file)
                self._push_open_file(file)
                del before
            self._session.after_work()
            if self._waiting:
                await asyncio.sleep(0)
        self._push_other_files()
        if self._others_changed:
            self._others_changed = False
            self._ask_to_pull()
            for method, capability in _REFRESHES.items():
                if self._session.client.has(capability):
                    self._session.tell(method)
        await asyncio.sleep(PAUSE_SECONDS)
        for file, checked in reversed(list(self._checked.items())):
            if not checked.is_proved and self._session.arrivals.is_here(file):
                await self._prove(file, checked)

    async def _prove(self, file: str, checked: _Checked) -> None:
        quick = set(checked.analysis.diagnostics)
        late = [one for one in await self.proofs(checked.analysis) if one not in quick]
        self._checked[file] = _Checked(checked.analysis, late, is_proved=True)
        self._session.after_work()
        if [one._replace(fixes=()) for one in late] != checked.late:
            self._push_open_file(file)
            self._push_other_files()
            self._ask_to_pull()

    async def proofs(self, analysis: Analysis) -> list[Diagnostic]:
        unwanted = threading.Event()
        try:
            return await self.prover.run(lambda: analysis.prove(unwanted.is_set))
        finally:
            unwanted.set()

    def _check(self, file: str) -> _Checked:
        analysis, before = self._session.workspace.analyse(file), self._checked.get(file)
        if before and before.analysis is analysis:
            return before
        checked = _Checked(analysis, _still_holding(before, analysis) if before and before.late else [])
        if self._session.is_checked(file):
            self._checked.pop(file, None)
            self._checked[file] = checked
        return checked

    def _ask_to_pull(self) -> None:
        if self._pulls and self._can_refresh:
            self._session.tell(types.WORKSPACE_DIAGNOSTIC_REFRESH)

    def _push_open_file(self, file: str) -> None:
        findings = self.findings(file)
        if not self._pulls:
            self._push(file, [one for one in findings if one.span.file == file], self._session.places(), again=True)

    def _push_other_files(self) -> None:
        """Closed headers and settings files show what the open files find in them."""
        is_checked = self._session.is_checked
        by_file: dict[str, list[Diagnostic]] = {file: [] for file in self._shown if self._pulls or not is_checked(file)}
        for file, checked in self._checked.items() if self._pushes_closed_files else ():
            for one in (*checked.analysis.diagnostics, *checked.late):
                if one.span.file != file and not is_checked(one.span.file):
                    by_file.setdefault(one.span.file, []).append(one)
        places = self._session.places()
        for file, findings in by_file.items():
            if places.exists(file) or file in self._shown:
                self._push(file, in_order(findings), places, again=False)

    def _push(self, file: str, findings: list[Diagnostic], places: Places, again: bool) -> None:
        shown = self._shown.pop(file, None)
        params: Json = {"uri": places.uri(file), "diagnostics": [encoded(one, places) for one in findings]}
        if file in places.buffers:
            params["version"] = places.version(file)
        elif shown:
            params["uri"] = shown["uri"]
        if findings:
            self._shown[file] = params
        if (again or params != shown) and self._session.protocol.phase == "running":
            self._session.protocol.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)


def _still_holding(before: _Checked, analysis: Analysis) -> list[Diagnostic]:
    late = before.late
    old_texts, new_texts = texts_of(before.analysis), texts_of(analysis)
    for file in {span.file for one in late for span in (one.span, *(note.span for note in one.related))}:
        late = carried_over(late, file, old_texts.get(file, ""), new_texts.get(file, ""))
    return late
