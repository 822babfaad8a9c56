"""polyshade for Python programs. What `__all__` names is stable; see docs/api.md."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypedDict, Unpack, get_args

from polyshade.glsl import traversal
from polyshade.glsl.dialect import Stage, Target, Version
from polyshade.glsl.nodes import Node
from polyshade.glsl.unit import Unit
from polyshade.isl.analysis import analyse as analyse_isl
from polyshade.isl.token import Token
from polyshade.source.diagnostic import Diagnostic, Severity
from polyshade.source.limits import LimitExceeded
from polyshade.source.lines import LineIndex
from polyshade.source.records import NamedTuple
from polyshade.source.recursion import make_room_for_nesting
from polyshade.source.span import Span
from polyshade.source.wording import listed
from polyshade.workspace.engine import FAILURES, Overrides, Workspace
from polyshade.workspace.reporting import in_order
from polyshade.workspace.settings.catalog import complaint_about_selection

__all__ = [
    "Finding",
    "NotChecked",
    "Options",
    "Place",
    "Shader",
    "check_paths",
    "check_text",
    "isl_tokens",
    "read_shaders",
]

_Path = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The keywords that stand for the flags of `polyshade check`. They win over settings files."""

    stage: Stage | None
    target: Target | None
    variant: str | None
    include: Sequence[_Path]
    defines: Mapping[str, str | int | float | bool]
    select: Sequence[str] | None
    ignore: Sequence[str]
    isolated: bool
    """No settings file is read."""


class Place(NamedTuple):
    """Lines and columns start at 1 and count characters. The end is the first character after the place."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int


class Finding(NamedTuple):
    place: Place
    severity: Severity
    code: str
    message: str

    def __str__(self) -> str:
        file, line, column, *_ = self.place
        return f"{file}:{line}:{column}: {self.severity}[{self.code}]: {self.message}"


class NotChecked(Exception):
    """A file gave no nodes or tokens: it cannot be read, it is past a limit, or its settings are wrong."""


class Shader:
    """One build of a shader, with its headers. It is not to be made or changed by the caller."""

    def __init__(self, unit: Unit) -> None:
        self.stage: Stage | None = unit.config.stage
        self.target: Target = unit.config.target
        self.version: Version | None = unit.expansion.version
        self.defines: Mapping[str, str] = dict(unit.config.defines)
        self.nodes: Sequence[Node] = [node for _, item in unit.items for node in item.nodes]
        """The top-level declarations and functions, in order."""
        self._unit = unit
        self._origins = {
            id(node): item.origin for _, item in unit.items for root in item.nodes for node in traversal.walk(root)
        }
        self._lines = {file: LineIndex(text) for file, text in unit.expansion.sources.items()}

    def walk(self) -> Iterator[Node]:
        """Every node, parents first."""
        for root in self.nodes:
            yield from traversal.walk(root)

    def place(self, node: Node) -> Place:
        """Where a node of this shader is written; for one that a macro made, where the macro is used."""
        if id(node) not in self._origins:
            raise ValueError("this node is not part of this shader")
        span = self._unit.span(self._origins[id(node)], node.start, node.end)
        return _place(span, self._lines[span.file])


def check_text(text: str | bytes, file: _Path = "shader.glsl", **options: Unpack[Options]) -> list[Finding]:
    """Checks a text as if it were saved under that name, which gives its language, stage, settings and headers."""
    file = os.path.abspath(file)
    workspace = _workspace([os.getcwd()], options)
    workspace.set_buffer(file, _without_mark(text))
    return _findings(workspace, workspace.check(file).diagnostics)


def check_paths(paths: _Path | Iterable[_Path], **options: Unpack[Options]) -> list[Finding]:
    """Checks files and walks folders, as `polyshade check` does."""
    absolute = [os.path.abspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    folders = [path for path in absolute if os.path.isdir(path)]
    workspace = _workspace([os.getcwd(), *folders], options)
    files = sorted({*absolute, *workspace.files(folders)}.difference(folders))
    return _findings(workspace, [one for file in files for one in workspace.check(file).diagnostics])


def read_shaders(file: _Path, text: str | bytes | None = None, **options: Unpack[Options]) -> list[Shader]:
    """The builds of a GLSL file, or of a text in its place. Text with errors has `Invalid` nodes."""
    file = os.path.abspath(file)
    workspace = _workspace([os.getcwd()], options)
    if text is not None:
        workspace.set_buffer(file, _without_mark(text), "glsl")
    analysis = workspace.analyse(file)
    for failure in _findings(workspace, [one for one in analysis.diagnostics if one.code in FAILURES]):
        raise NotChecked(str(failure))
    if analysis.language != "glsl":
        raise NotChecked(f"{file} is not a GLSL file")
    return [Shader(unit) for unit in analysis.units]


def isl_tokens(text: str) -> list[Token]:
    """Raises `NotChecked` past a limit. A mistake gives `unknown` tokens at worst; `check_text` reports it."""
    make_room_for_nesting()
    try:
        return list(analyse_isl("<text>", text).tokens)
    except LimitExceeded as exceeded:
        raise NotChecked(exceeded.diagnostic.message) from None


def _without_mark(text: str | bytes) -> str | bytes:
    return text.removeprefix("\ufeff") if isinstance(text, str) else text


def _workspace(roots: list[str], options: Options) -> Workspace:
    for name in options.keys() - Options.__annotations__.keys():
        raise TypeError(f"there is no option '{name}'")
    for name in ("include", "select", "ignore"):
        if isinstance(options.get(name), str):
            raise TypeError(f"'{name}' takes a list of strings, not one string")
    for name, choices in (("stage", get_args(Stage)), ("target", get_args(Target))):
        if options.get(name) not in (None, *choices):
            raise ValueError(f"the {name} must be {listed(choices)}")
    select, ignore = tuple(options.get("select") or ()), tuple(options.get("ignore", ()))
    if complaint := complaint_about_selection(select, ignore):
        raise ValueError(complaint)
    defines = options.get("defines", {}).items()
    overrides = Overrides(
        stage=options.get("stage"),
        target=options.get("target"),
        variant=options.get("variant"),
        include=tuple(map(os.path.abspath, options.get("include", ()))),
        defines=tuple((name, "1" if value is True else str(value)) for name, value in defines if value is not False),
        select=select or None,
        ignore=ignore,
    )
    return Workspace(roots, overrides, options.get("isolated", False))


def _findings(workspace: Workspace, found: Iterable[Diagnostic]) -> list[Finding]:
    return [
        Finding(_place(one.span, workspace.lines(one.span.file)), one.severity, one.code, one.message)
        for one in in_order(found)
    ]


def _place(span: Span, lines: LineIndex) -> Place:
    return Place(span.file, *lines.numbered(span.start), *lines.numbered(span.end))
