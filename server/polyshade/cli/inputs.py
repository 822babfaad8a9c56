"""From the flags and paths of a command to a workspace and its files."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import NamedTuple

from polyshade.cli.failure import Failure
from polyshade.cli.findings import shown_path
from polyshade.source.limits import FILE_BYTES
from polyshade.source.wording import listed
from polyshade.workspace.engine import FAILURES, Analysis, Overrides, Workspace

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


def gather(options: Namespace, paths: list[str]) -> Inputs:
    inputs = _find(options, paths)
    # Kept to the end of the process, since freeing the trees of a large shader takes time.
    _LATEST[:] = [inputs.workspace]
    if options.variant is not None and inputs.files:
        names = {name for file in inputs.files for name, _ in inputs.workspace.settings(file).variants}
        # Where the settings are wrong, that is what gets reported.
        if options.variant not in names and not any(map(inputs.workspace.settings_problems, inputs.files)):
            known = f"they have {listed(sorted(names), 'and')}" if names else "they have none"
            raise Failure(f"--variant: the settings have no variant '{options.variant}'; {known}")
    return inputs


def _find(options: Namespace, paths: list[str]) -> Inputs:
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
        workspace = Workspace([os.getcwd()], overrides)
        workspace.set_buffer(file, sys.stdin.buffer.read(FILE_BYTES + 1))
        return Inputs(workspace, overrides, [file], True, frozenset([file]))
    if "" in paths:
        raise Failure("a path is empty")
    absolute = [os.path.abspath(path) for path in paths or ["."]]
    folders = [path for path in absolute if os.path.isdir(path)]
    named = frozenset(absolute).difference(folders)
    # The roots are searched for the includers of a header; the current folder only if the paths lead into it.
    here = [os.getcwd()] if any(shown_path(path) != path for path in absolute) else []
    workspace = Workspace([*here, *folders], overrides)
    files = set(workspace.files(folders))
    if getattr(options, "as_walked", False):
        files.update(file for file in named if workspace.is_walked(os.getcwd(), file))
        named = frozenset()
    return Inputs(workspace, overrides, sorted(files | named), False, named, folders)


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
    select, ignore = (tuple(options.select or ()), tuple(options.ignore or ()))
    if select or ignore:
        from polyshade.workspace.settings.catalog import complaint_about_selection

        if complaint := complaint_about_selection(select, ignore):
            raise Failure(f"--{complaint}")
    return Overrides(
        stage=options.stage,
        target=options.target,
        variant=options.variant,
        include=tuple(options.include or ()),
        defines=tuple(options.defines or ()),
        select=select or None,
        ignore=ignore,
    )
