"""Reports findings, and fixes them."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from polyshade.cli.checking import cache_for, check_all, check_request
from polyshade.cli.failure import Failure
from polyshade.cli.findings import Finding, applicable
from polyshade.cli.inputs import Request, gather_for, request_of
from polyshade.source.diagnostic import Severity
from polyshade.source.wording import counted, listed
from polyshade.workspace.settings import FAILURES

if TYPE_CHECKING:
    from polyshade.workspace.coverage import Coverage

_SEVERITIES: tuple[Severity, ...] = ("error", "warning", "hint")
_NO_VERDICT = ("internal-error", "invalid-settings")


def run(options: Namespace) -> int:
    if options.format != "full" and (options.diff or options.show_settings):
        raise Failure(f"{'--diff' if options.diff else '--show-settings'} prints no findings, so it takes no --format")
    request = request_of(options, options.paths)
    if options.show_settings:
        from polyshade.cli.settings_report import show_settings

        return show_settings(gather_for(request))
    if options.fix or options.diff:
        return _fix(request, options)
    files, left_out, (findings, with_holes) = check_request(request, cache_for(request, options))
    _print(findings, options.format)
    fixable = len(applicable(findings, files))
    _summarize(files, findings, f"; --fix mends {fixable}" * bool(fixable), _not_checked(left_out, with_holes))
    return _status(request, findings, options)


def _fix(request: Request, options: Namespace) -> int:
    from contextlib import redirect_stdout

    from polyshade.cli.fixing import fix_all
    from polyshade.cli.rewriting import patch, save_all

    inputs = gather_for(request)
    rewrites, fixes, findings = fix_all(inputs)
    status = _status(request, findings, options)
    if options.diff:
        sys.stdout.buffer.write(b"".join(map(patch, rewrites)))
        with redirect_stdout(sys.stderr):
            _print([finding for finding in findings if finding.code in FAILURES], "concise")
        _summarize(inputs.files, findings, f" would remain after {counted(fixes, 'fix', 'fixes')}" * bool(fixes))
        return max(status, int(bool(rewrites) and not options.exit_zero))
    if inputs.is_stdin:
        source = inputs.workspace.source(inputs.files[0])
        # An empty output with a status that passes for success would wipe the file of whoever pipes it back.
        if source.problem:
            raise Failure(f"cannot fix standard input: {source.problem}")
        sys.stdout.buffer.write(source.encoded(source.text))
    elif len(save_all(rewrites)) < len(rewrites):
        # What could not be written is still wrong on disk, and is reported as it stands there.
        inputs = gather_for(request)
        findings, status = check_all(inputs).findings, 2
        fixes -= fix_all(inputs).fixes
    with redirect_stdout(sys.stderr if inputs.is_stdin else sys.stdout):
        _print(findings, options.format)
    _summarize(inputs.files, findings, f" after {counted(fixes, 'fix', 'fixes')}" * bool(fixes))
    return status


def _print(findings: Sequence[Finding], format: str) -> None:
    if findings or format in ("json", "sarif"):
        sys.stdout.write(import_module(f"polyshade.cli.formats.{format}").render(findings))


def _not_checked(left_out: list[str], with_holes: dict[str, Coverage]) -> str:
    lines = sum(one.lines - one.checked for one in with_holes.values())
    amounts = [(lines, "line"), (len(left_out), "shader-like file")]
    parts = [counted(number, noun) for number, noun in amounts if number]
    return f" Not checked: {listed(parts, 'and')}; 'polyshade coverage' says why." if parts else ""


def _summarize(files: list[str], findings: Sequence[Finding], ending: str, afterword: str = "") -> None:
    counts = Counter(finding.severity for finding in findings)
    tally = listed([counted(counts[severity], severity) for severity in _SEVERITIES if counts[severity]], "and")
    summary = f"Checked {counted(len(files), 'file')}: {tally or 'no findings'}{ending}."
    sys.stdout.flush()
    print((summary if files else "No GLSL or isl files found.") + afterword, file=sys.stderr)


def _status(request: Request, findings: Sequence[Finding], options: Namespace) -> int:
    if any(finding.code in _NO_VERDICT for finding in findings):
        return 2
    if not request.is_stdin and not all(map(os.path.exists, request.named)):
        return 2
    failing = _SEVERITIES[: _SEVERITIES.index(options.fail_on) + 1]
    return int(not options.exit_zero and any(finding.severity in failing for finding in findings))
