"""What the client can do and what it asked for, read once from `initialize`."""

import re
from typing import Any, NamedTuple

from lsprotocol import types

from polyshade.lsp.protocol import Json
from polyshade.source.lines import Encoding

_ENCODINGS: dict[str, Encoding] = {"utf-8": "utf-8", "utf-16": "utf-16", "utf-32": "utf-32"}
# LSP has no capability for pictures, and these editors would show a plot as a long line of base64.
_TEXT_ONLY_EDITORS = re.compile("vim|helix|eglot|emacs|kak|micro$", re.IGNORECASE)
_HINT_OPTIONS = {"parameter": "parameterNames", "loop": "loopCounts"}


class Client(NamedTuple):
    capabilities: types.ClientCapabilities
    name: str
    options: Json
    encoding: Encoding

    @classmethod
    def of(cls, params: types.InitializeParams) -> "Client":
        general, options = params.capabilities.general, params.initialization_options
        offered = [getattr(one, "value", one) for one in (general and general.position_encodings) or ()]
        return cls(
            params.capabilities,
            params.client_info.name if params.client_info else "",
            options if isinstance(options, dict) else {},
            next((_ENCODINGS[str(one)] for one in offered if one in _ENCODINGS), "utf-16"),
        )

    def has(self, capability: str) -> Any:
        """The capability at a dotted path such as `window.work_done_progress`, or None."""
        found: Any = self.capabilities
        for name in capability.split("."):
            if (found := getattr(found, name)) is None:
                return None
        return found

    def reads_markdown(self, capability: str) -> bool:
        return types.MarkupKind.Markdown in (self.has(capability) or ())

    @property
    def pulls_diagnostics(self) -> bool:
        if self.options.get("diagnostics") in ("push", "pull"):
            return bool(self.options["diagnostics"] == "pull")
        return self.has("text_document.diagnostic") is not None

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
