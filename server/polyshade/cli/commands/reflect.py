"""Shows a shader's interface and its memory layout."""

import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module

from polyshade.cli.failure import Failure, complain
from polyshade.cli.findings import Placer, shown_path
from polyshade.cli.formats import concise
from polyshade.cli.inputs import gather_one
from polyshade.cli.terminal import printable
from polyshade.source.wording import counted, listed
from polyshade.workspace.programs.shaders import Shader


def run(options: Namespace) -> int:
    workspace, analysis = gather_one(options)
    file = shown_path(analysis.file)
    shaders = workspace.survey(analysis.file).shaders_in(analysis.file).shaders
    shaders = tuple(one for one in shaders if options.stage in (None, one.stage))
    if not shaders:
        raise Failure(f"there is no {options.stage or 'GLSL'} shader in '{file}'")
    if errors := [one for one in analysis.diagnostics if one.severity == "error"]:
        placer = Placer(workspace.lines)
        sys.stderr.write(concise.render([placer.finding(one, analysis.file) for one in errors]))
        return 1
    if not all(one.interface.is_whole or one.interface.has_all_code for one in shaders):
        complain(f"'{file}' is completed by text that is not seen, which may declare more; see 'polyshade coverage'")
    render = import_module(f"polyshade.cli.reflection.{options.format}").render
    if options.format == "text":
        titles = [f"// {printable(_title(one))}\n" * (len(shaders) > 1) for one in shaders]
        print(*[title + render(one.interface) for title, one in zip(titles, shaders, strict=True)], sep="\n", end="")
    else:
        sys.stdout.write(render(_only(shaders, file, options.format).interface))
    return 0


def _title(shader: Shader) -> str:
    return " ".join(dict.fromkeys(part for part in (shader.stage, shader.label, shader.variant) if part))


def _only(shaders: Sequence[Shader], file: str, format: str) -> Shader:
    """Host declarations are those of the blocks of all stages together."""
    first = shaders[0]
    if len(shaders) > 1 and (format == "json" or any(one.variant != first.variant for one in shaders)):
        titles = listed([f"'{_title(one)}'" for one in shaders[:6]], "and")
        raise Failure(f"'{file}' has {counted(len(shaders), 'shader')} ({titles}); choose with --stage or --variant")
    blocks = tuple(block for one in shaders for block in one.interface.blocks)
    references = tuple(block for one in shaders for block in one.interface.references)
    return first._replace(interface=first.interface._replace(blocks=blocks, references=references))
