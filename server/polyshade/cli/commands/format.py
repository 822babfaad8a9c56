"""Formats GLSL and isl files."""

import sys
from argparse import Namespace

from polyshade.cli.failure import Failure, complain
from polyshade.cli.findings import shown_path
from polyshade.cli.inputs import gather
from polyshade.cli.rewriting import Rewrite, edited, patch, rewrite_of, save_all
from polyshade.cli.terminal import Progress, printable
from polyshade.glsl.format import BraceStyle, format_edits
from polyshade.glsl.parse import TooDeep
from polyshade.isl.analysis import analyse
from polyshade.isl.format import format_edits as isl_edits
from polyshade.source.limits import NESTING
from polyshade.source.wording import counted
from polyshade.workspace.engine import Workspace
from polyshade.workspace.files.languages import is_host
from polyshade.workspace.reporting import failure as internal_error
from polyshade.workspace.settings.indent import DEFAULT, UnreadableEditorConfig, stated_indent

_BRACE_STYLES: dict[str | None, BraceStyle] = {"same-line": "same-line", "next-line": "next-line"}


def run(options: Namespace) -> int:
    inputs = gather(options, options.paths)
    files = [file for file in inputs.files if file in inputs.named or not is_host(file)]
    rewrites: list[Rewrite] = []
    problems: dict[str, None] = {}
    with Progress(len(files)) as progress:
        for file in files:
            try:
                rewrites.append(_formatted(inputs.workspace, file, options.indent))
            except Failure as failure:
                problems[str(failure)] = None
            except Exception as error:
                problems[f"{shown_path(file)}: {internal_error(file, error).message}"] = None
            progress.advance()
    for problem in problems:
        complain(problem)
    changed = [rewrite for rewrite in rewrites if rewrite.after != rewrite.before]
    unchanged = f"{counted(len(rewrites) - len(changed), 'file')} already formatted."
    if options.check or options.diff:
        for rewrite in changed:
            if options.diff:
                sys.stdout.buffer.write(patch(rewrite))
            else:
                print(printable(shown_path(rewrite.file)))
        sys.stdout.flush()
        print(f"{counted(len(changed), 'file')} would change; {unchanged}", file=sys.stderr)
        return 2 if problems else int(bool(changed))
    if inputs.is_stdin:
        sys.stdout.buffer.write(b"".join(rewrite.after for rewrite in rewrites))
        return 2 if problems else 0
    saved = save_all(changed)
    print(f"{counted(len(saved), 'file')} changed; {unchanged}", file=sys.stderr)
    return 2 if problems or len(saved) < len(changed) else 0


def _formatted(workspace: Workspace, file: str, indent: str | None) -> Rewrite:
    source = workspace.source(file)
    refusal = f"cannot format '{shown_path(file)}'"
    if source.problem:
        raise Failure(f"{refusal}: {source.problem}")
    if workspace.language(file) == "host":
        raise Failure(f"{refusal}: only GLSL and isl files are formatted")
    for problem in workspace.settings_problems(file):
        raise Failure(f"{shown_path(problem.span.file)}: {problem.message}")
    if workspace.language(file) == "isl":
        return rewrite_of(source, edited(source.text, isl_edits(analyse(file, source.text), 0, len(source.text))))
    brace_style = _BRACE_STYLES.get(workspace.settings(file).brace_style, "keep")
    try:
        indent = indent or stated_indent(file, workspace.settings(file)) or DEFAULT
        return rewrite_of(source, edited(source.text, format_edits(file, source.text, indent, brace_style)))
    except UnreadableEditorConfig as error:
        raise Failure(f"{refusal}: {error}") from None
    except TooDeep:
        raise Failure(f"{refusal}: it is nested more than {NESTING} deep") from None
