"""Shows a shader's interface and its memory layout."""

import sys
from argparse import Namespace
from importlib import import_module

from polyshade.cli.failure import Failure
from polyshade.cli.findings import Placer, shown_path
from polyshade.cli.formats import concise
from polyshade.cli.inputs import gather_one
from polyshade.glsl.interface.gathering import interface_of


def run(options: Namespace) -> int:
    workspace, analysis = gather_one(options)
    units = [*analysis.units, *[unit for _, inner in analysis.regions for unit in inner.units]]
    if not units:
        raise Failure(f"there is no GLSL in '{shown_path(analysis.file)}'")
    if errors := [one for one in analysis.diagnostics if one.severity == "error"]:
        placer = Placer(workspace.lines)
        sys.stderr.write(concise.render([placer.finding(one, analysis.file) for one in errors]))
        return 1
    sys.stdout.write(import_module(f"polyshade.cli.reflection.{options.format}").render(interface_of(units[0])))
    return 0
