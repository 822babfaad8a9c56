"""What the client can do and what it asked for, read once from `initialize`."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, cast, get_args

from lsprotocol import types

from polyshade.ide.records import Kind
from polyshade.lsp.protocol import Json
from polyshade.source.lines import Encoding
from polyshade.source.records import NamedTuple

# LSP has no capability for pictures, and these editors would show a plot as a long line of base64.
_TEXT_ONLY_EDITORS = re.compile("vim|helix|eglot|emacs|kak|micro$", re.IGNORECASE)
_HINT_OPTIONS = {"parameter": "parameterNames", "loop": "loopCounts", "value": "values"}


class Client(NamedTuple):
    capabilities: Json
    name: str
    options: Json
    encoding: Encoding

    @classmethod
    def of(cls, params: types.InitializeParams) -> "Client":
        options, name = params.initialization_options, params.client_info.name if params.client_info else ""
        client = cls(cast(Json, params.capabilities), name, options if isinstance(options, dict) else {}, "utf-16")
        offered = (one for one in client.lists("general.positionEncodings") if one in get_args(Encoding))
        return client._replace(encoding=next(offered, "utf-16"))

    def has(self, capability: str) -> Any:
        """The capability at a dotted path such as `window.workDoneProgress`, or None."""
        found: Any = self.capabilities
        for name in capability.split("."):
            if not isinstance(found, dict) or (found := found.get(name)) is None:
                return None
        return found

    def lists(self, capability: str) -> list[Any]:
        found = self.has(capability)
        return found if isinstance(found, list) else []

    def kinds(self, capability: str, ours: Mapping[Kind, Sequence[int]]) -> dict[Kind, int]:
        """For each of our kinds, the best that the client lists, or else one that every client knows."""
        known = self.lists(f"{capability}.valueSet")
        return {kind: next((one for one in choices if one in known), choices[-1]) for kind, choices in ours.items()}

    def reads_markdown(self, capability: str) -> bool:
        """The list is in the order of the client's preference."""
        return next((one for one in self.lists(capability) if one in ("markdown", "plaintext")), None) == "markdown"

    def takes_in_diagnostics(self, capability: str) -> Any:
        """LSP 3.18 states these apart for diagnostics that are pulled."""
        return self.has(f"textDocument.publishDiagnostics.{capability}") or self.has(
            f"textDocument.diagnostic.{capability}"
        )

    @property
    def takes_actions(self) -> bool:
        """Otherwise a code action must be a command."""
        return self.has("textDocument.codeAction.codeActionLiteralSupport") is not None

    @property
    def watches_files(self) -> bool:
        return bool(self.has("workspace.didChangeWatchedFiles.dynamicRegistration"))

    @property
    def pulls_diagnostics(self) -> bool:
        if self.options.get("diagnostics") in ("push", "pull"):
            return bool(self.options["diagnostics"] == "pull")
        return self.has("textDocument.diagnostic") is not None

    @property
    def shows_plots(self) -> bool:
        return bool(self.options.get("plots", not _TEXT_ONLY_EDITORS.search(self.name)))

    @property
    def own_languages(self) -> list[str]:
        """The client's ids for GLSL and isl, if it also sends us host files that have other servers."""
        ids = self.options.get("ownLanguages")
        return [str(one) for one in ids] if isinstance(ids, list) else []

    def wants_hints(self, kind: str) -> bool:
        chosen = self.options.get("inlayHints")
        return not isinstance(chosen, dict) or bool(chosen.get(_HINT_OPTIONS[kind], True))
