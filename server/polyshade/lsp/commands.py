"""The commands of `workspace/executeCommand`. The first argument of each is a document's URI."""

from collections.abc import Callable
from typing import Any

from lsprotocol import types

from polyshade.ide.previews import expanded_source, generated_loops
from polyshade.ide.records import Refused
from polyshade.lsp.answers.actions import APPLY_EDIT, SHOW_DETAIL
from polyshade.lsp.errors import failure
from polyshade.lsp.protocol import Json
from polyshade.lsp.publishing import Publisher
from polyshade.lsp.session import Session, file_of
from polyshade.lsp.threads import Lane
from polyshade.source.wording import listed
from polyshade.workspace.coverage import coverage_of


def _invalid(message: str) -> Exception:
    return failure(types.ErrorCodes.InvalidParams, message)


class Commands:
    def __init__(self, session: Session, lane: Lane, publisher: Publisher) -> None:
        self._session = session
        self._lane = lane
        self._publisher = publisher
        self.table: dict[str, Callable[[str, list[Any]], object]] = {
            "polyshade.status": self._status,
            "polyshade.coverage": self._coverage,
            "polyshade.choose": self._choose,
            "polyshade.expandedSource": self._expanded_source,
            "polyshade.generatedLoops": self._generated_loops,
            APPLY_EDIT: self._apply_edit,
            SHOW_DETAIL: self._show_detail,
        }

    def execute(self, params: types.ExecuteCommandParams) -> object:
        if params.command not in self.table:
            raise _invalid(f"there is no command '{params.command}'")
        uri, *rest = params.arguments or [None]
        if not isinstance(uri, str):
            raise _invalid(f"the first argument of '{params.command}' must be a document's URI")
        file = file_of(uri)
        return self._session.arrivals.when_here(file, lambda: self.table[params.command](file, rest))

    def _status(self, file: str, _: list[Any]) -> list[Json]:
        return [aspect._asdict() for aspect in self._session.workspace.analyse(file).aspects]

    def _coverage(self, file: str, _: list[Any]) -> object:
        analysis = self._session.workspace.analyse(file)

        async def after_proofs() -> Json:
            await self._publisher.proofs(analysis)
            return {"file": file, **coverage_of(analysis.source, analysis.language, analysis.holes).as_json()}

        return after_proofs()

    def _choose(self, file: str, rest: list[Any]) -> None:
        workspace = self._session.workspace
        if file not in self._session.buffers:
            raise _invalid("a choice holds for an open document, and this one is not open")
        if len(rest) != 1 or not isinstance(rest[0], dict):
            raise _invalid('the second argument must be an object such as {"stage": "vert"}')
        offered = {aspect.name: aspect.choices for aspect in workspace.analyse(file).aspects}
        for name, value in rest[0].items():
            if name not in ("stage", "target", "variant"):
                raise _invalid(f"'{name}' cannot be chosen; 'stage', 'target' and 'variant' can")
            if value is not None and value not in offered.get(name, ()):
                choices = listed(offered.get(name, ()))
                raise _invalid(f"the {name} must be {choices}" if choices else f"this file has no {name} to choose")
        self._session.outdate(workspace.choose(file, workspace.choice(file)._replace(**rest[0])))

    def _apply_edit(self, _: str, rest: list[Any]) -> None:
        if len(rest) != 1 or not isinstance(rest[0], dict):
            raise _invalid("the second argument must be a workspace edit")
        if not self._session.client.has("workspace.applyEdit"):
            raise Refused("this editor does not let a language server apply edits")
        self._session.tell(types.WORKSPACE_APPLY_EDIT, {"edit": rest[0]})

    def _show_detail(self, _: str, rest: list[Any]) -> None:
        if len(rest) != 1 or not isinstance(rest[0], str):
            raise _invalid("the second argument must be a text")
        self._session.protocol.notify(
            types.WINDOW_SHOW_MESSAGE, {"type": types.MessageType.Info.value, "message": rest[0]}
        )

    def _expanded_source(self, file: str, _: list[Any]) -> str:
        return expanded_source(self._session.workspace.analyse(file))

    def _generated_loops(self, file: str, _: list[Any]) -> object:
        analysis = self._session.workspace.analyse(file)
        return self._lane.run(lambda: generated_loops(analysis))
