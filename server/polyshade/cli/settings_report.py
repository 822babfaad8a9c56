"""`check --show-settings`: what holds for each file, and why."""

from collections.abc import Iterator

from polyshade.cli.failure import complain
from polyshade.cli.findings import shown_path
from polyshade.cli.inputs import Inputs
from polyshade.cli.terminal import printable
from polyshade.workspace.engine import FAILURES, Analysis

_LANGUAGES = {"glsl": "GLSL", "isl": "isl", "host": "another, searched for GLSL and isl"}


def show_settings(inputs: Inputs) -> int:
    problems: dict[str, None] = {}
    for file in inputs.files:
        analysis = inputs.workspace.analyse(file)
        failures = [one for one in analysis.diagnostics if one.code in FAILURES]
        problems |= dict.fromkeys(f"{shown_path(one.span.file)}: {one.message}" for one in failures)
        if not failures:
            print(printable(shown_path(file)))
            print("".join(f"  {name + ':':<13}{printable(value)}\n" for name, value in _entries(analysis) if value))
    for problem in problems:
        complain(problem)
    return 2 if problems else 0


def _entries(analysis: Analysis) -> Iterator[tuple[str, str]]:
    settings = analysis.settings
    yield "language", _LANGUAGES[analysis.language]
    yield "settings", shown_path(settings.file) if settings.file else "none"
    for aspect in analysis.aspects:
        yield aspect.name, f"{aspect.value or 'not known'} ({aspect.reason})"
    for region, inner in analysis.regions:
        line = analysis.source.lines.line_of(region.span.start) + 1
        aspects = [f"{aspect.name} {aspect.value} ({aspect.reason})" for aspect in inner.aspects if aspect.value]
        yield f"line {line}", ", ".join([_LANGUAGES[inner.language], *aspects])
    if analysis.language != "isl":
        yield "includers", ", ".join(map(shown_path, analysis.includers))
        yield "include", ", ".join(map(shown_path, settings.include))
        yield "defines", ", ".join(f"{name}={value}" for name, value in settings.defines)
        yield "prelude", shown_path(settings.prelude or "")
    yield "select", ", ".join(settings.select)
    yield "ignore", ", ".join(settings.ignore)
    yield "severity", ", ".join(f"{code}={severity}" for code, severity in settings.severity)
