"""Tells which lines were not checked, and why."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator

from polyshade.cli.checking import cache_for, check_all
from polyshade.cli.failure import Failure
from polyshade.cli.findings import shown_path
from polyshade.cli.inputs import gather_for, request_of
from polyshade.cli.terminal import printable
from polyshade.source.wording import counted
from polyshade.workspace.coverage import Coverage, coverage_of, of_file_left_out


def run(options: Namespace) -> int:
    request = request_of(options, options.paths)
    cache = cache_for(request, options)
    inputs = gather_for(request, cache)
    workspace = inputs.workspace
    for file in inputs.named if not inputs.is_stdin else ():
        if not os.path.exists(file):
            raise Failure(f"there is no file '{shown_path(file)}'")
    findings, with_holes = check_all(inputs, cache)
    if cache:
        cache.save()
    for finding in findings:
        if finding.code == "invalid-settings":
            raise Failure(f"{finding.place.file}:{finding.place.line}: {finding.message}")
    files = {
        file: with_holes.get(file) or coverage_of(workspace.source(file), workspace.language(file), ())
        for file in inputs.files
    }
    files |= {file: of_file_left_out(workspace.source(file)) for file in inputs.left_out()}
    shown = {
        shown_path(file): one for file, one in sorted(files.items()) if one.lines or workspace.language(file) != "host"
    }
    print(*(_json if options.format == "json" else _text)(shown), sep="", end="", flush=True)
    lines, checked = sum(one.lines for one in shown.values()), sum(one.checked for one in shown.values())
    tally = f"{checked} of {counted(lines, 'line')} ({_share(checked, lines)}) in {counted(len(shown), 'file')}"
    print(f"Checked {tally}." if shown else "No GLSL or isl files found.", file=sys.stderr)
    return int(100 * checked < options.fail_under * lines or (options.fail_under > 0 and not lines))


def _share(checked: int, lines: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{1000 * checked // lines / 10 if lines else 100:g}%"


def _text(files: dict[str, Coverage]) -> Iterator[str]:
    for file, (lines, checked, gaps) in files.items():
        if gaps:
            yield f"{printable(file)}: {checked} of {counted(lines, 'line')} checked\n"
        places: dict[tuple[str, str], list[str]] = {}
        for line, end_line, reason, remedy in gaps:
            places.setdefault((reason, remedy), []).append(f"{line}-{end_line}" if end_line > line else str(line))
        for (reason, remedy), where in places.items():
            yield f"  {', '.join(where)}: {printable(reason)}\n      help: {printable(remedy)}\n"


def _json(files: dict[str, Coverage]) -> Iterator[str]:
    records = [json.dumps({"file": file, **one.as_json()}) for file, one in files.items()]
    yield "[\n  " + ",\n  ".join(records) + "\n]\n" if files else "[]\n"
