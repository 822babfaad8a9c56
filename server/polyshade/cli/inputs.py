"""From the flags and paths of a command to a workspace and its files."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from polyshade.cli.failure import Failure
from polyshade.cli.findings import shown_path
from polyshade.source.limits import FILE_BYTES
from polyshade.source.records import NamedTuple
from polyshade.source.wording import listed
from polyshade.workspace.settings import FAILURES, Overrides

if TYPE_CHECKING:
    from polyshade.workspace.cache.results import Results
    from polyshade.workspace.engine import Analysis, Workspace

_UNNAMED = "<stdin>"
_LATEST: list[Workspace] = []


class Inputs(NamedTuple):
    workspace: Workspace
    overrides: Overrides
    files: list[str]
    is_stdin: bool
    named: frozenset[str]
    """The files that no walk found."""
    folders: Sequence[str] = ()

    def left_out(self) -> list[str]:
        """The files in the folders that look like shaders, and that the walk did not take."""
        return self.workspace.left_out(self.folders, set(self.files)) if self.folders else []


class Request(NamedTuple):
    """What the command line asks for. Paths are absolute."""

    roots: list[str]
    overrides: Overrides
    paths: list[str]
    folders: list[str]
    """Those of the paths."""
    is_stdin: bool = False
    as_walked: bool = False
    """A named file counts only if a walk of the current folder takes it."""

    @property
    def named(self) -> frozenset[str]:
        return frozenset() if self.as_walked else frozenset(self.paths).difference(self.folders)


def request_of(options: Namespace, paths: list[str]) -> Request:
    overrides = _overrides(options)
    if getattr(options, "link", False):
        if not paths or "-" in paths or options.stdin_filename or any(map(os.path.isdir, paths)):
            raise Failure("--link takes the files of one program, and no folder or standard input")
        overrides = overrides._replace(program=tuple(dict.fromkeys(map(os.path.abspath, paths))))
    if "-" in paths or options.stdin_filename is not None:
        if paths not in ([], ["-"]):
            raise Failure("standard input cannot be read together with files; give '-' as the only path")
        if sys.stdin is None:
            raise Failure("standard input is closed")
        file = os.path.abspath(options.stdin_filename) if options.stdin_filename else _UNNAMED
        return Request([os.getcwd()], overrides, [file], [], is_stdin=True)
    if "" in paths:
        raise Failure("a path is empty")
    absolute = [os.path.abspath(path) for path in paths or ["."]]
    folders = [path for path in absolute if os.path.isdir(path)]
    # The roots are searched for the includers of a header; the current folder only if the paths lead into it.
    here = [os.getcwd()] if any(shown_path(path) != path for path in absolute) else []
    return Request([*here, *folders], overrides, absolute, folders, as_walked=getattr(options, "as_walked", False))


def gather(options: Namespace, paths: list[str]) -> Inputs:
    return gather_for(request_of(options, paths))


def gather_for(request: Request, cache: Results | None = None) -> Inputs:
    from polyshade.workspace.engine import Workspace  # a run that the cache answers does without it

    _refuse_unknown_codes(request.overrides)
    workspace = Workspace(request.roots, request.overrides)
    # Kept to the end of the process, since freeing the trees of a large shader takes time.
    _LATEST[:] = [workspace]
    if cache:
        cache.attach(workspace)
    if request.is_stdin:
        workspace.set_buffer(request.paths[0], sys.stdin.buffer.read(FILE_BYTES + 1))
    files = {*request.named, *workspace.files(request.folders)}
    if request.as_walked:
        named = set(request.paths).difference(request.folders)
        files.update(file for file in named if workspace.is_walked(os.getcwd(), file))
    inputs = Inputs(workspace, request.overrides, sorted(files), request.is_stdin, request.named, request.folders)
    _refuse_unknown_variant(inputs)
    return inputs


def _refuse_unknown_codes(overrides: Overrides) -> None:
    if overrides.select or overrides.ignore:
        from polyshade.workspace.settings.catalog import complaint_about_selection

        if complaint := complaint_about_selection(overrides.select or (), overrides.ignore):
            raise Failure(f"--{complaint}")


def _refuse_unknown_variant(inputs: Inputs) -> None:
    variant = inputs.overrides.variant
    if variant is not None and inputs.files:
        names = {name for file in inputs.files for name, _ in inputs.workspace.settings(file).variants}
        # Where the settings are wrong, that is what gets reported.
        if variant not in names and not any(map(inputs.workspace.settings_problems, inputs.files)):
            known = f"they have {listed(sorted(names), 'and')}" if names else "they have none"
            raise Failure(f"--variant: the settings have no variant '{variant}'; {known}")


def gather_one(options: Namespace) -> tuple[Workspace, Analysis]:
    """For a command about one file, which fails if that could not be analysed at all."""
    if os.path.isdir(options.file):
        raise Failure(f"'{options.file}' is a folder, and '{options.command}' takes a file")
    inputs = gather(options, [options.file])
    analysis = inputs.workspace.analyse(inputs.files[0])
    for diagnostic in analysis.diagnostics:
        if diagnostic.code in FAILURES:
            raise Failure(f"{shown_path(diagnostic.span.file)}: {diagnostic.message}")
    return inputs.workspace, analysis


def _overrides(options: Namespace) -> Overrides:
    return Overrides(
        stage=options.stage,
        target=options.target,
        variant=options.variant,
        include=tuple(options.include or ()),
        defines=tuple(options.defines or ()),
        select=tuple(options.select or ()) or None,
        ignore=tuple(options.ignore or ()),
    )
