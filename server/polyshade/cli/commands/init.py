"""`polyshade init`: writes a settings file that states, and explains, what was inferred about a project."""

import json
import os
import textwrap
from argparse import Namespace
from collections import Counter, defaultdict
from collections.abc import Iterator

from polyshade.cli.failure import Failure
from polyshade.cli.findings import shown_path
from polyshade.cli.terminal import printable
from polyshade.source.records import NamedTuple
from polyshade.source.wording import counted
from polyshade.workspace.engine import Workspace

_MOST_LISTED = 8
_OTHER_KEYS = """\
# Macros that your build defines, and sets of them that are each to be checked.
# defines = { MAX_LIGHTS = 8 }
# variants = { mobile = { MAX_LIGHTS = 2 }, desktop = { SHADOWS = true } }

# Text that your program puts after the '#version' line.
# prelude = "shaders/prelude.glsl"

# What a walk leaves out, and findings that you do not want.
# exclude = ["third_party"]
# ignore = ["unused-variable"]
"""


class _Setting(NamedTuple):
    notes: list[str]
    line: str
    may_be_stated: bool


class _Survey:
    """What the shaders of a project were taken for."""

    def __init__(self, workspace: Workspace, folder: str) -> None:
        self.folder = folder
        self.findings = {}
        self.shaders = 0
        self.aspects: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.include_folders: dict[str, str] = {}
        self.holes: Counter[tuple[str, str]] = Counter()
        for file in workspace.files():
            analysis = workspace.analyse(file)
            self.findings[file] = [(one.code, one.span) for one in analysis.diagnostics]
            self.holes.update({(hole.reason, hole.remedy): 1 for hole in analysis.holes})
            if analysis.units and not analysis.includers:
                self.shaders += 1
                for aspect in analysis.aspects:
                    self.aspects[aspect.name][aspect.value or "", aspect.reason] += 1
                for trial in analysis.tried.firsts:
                    self.include_folders |= trial.build.includes.inferred

    def settings(self) -> Iterator[_Setting]:
        for key in ("engine", "target"):
            values = self.aspects[key]
            if values:
                commonest = values.most_common(1)[0][0][0]
                share = sum(count for (value, _), count in values.items() if value == commonest)
                written = commonest.split(", ") if ", " in commonest else commonest
                # A target that nothing points to is only a default, and an engine has its own.
                is_telling = key == "engine" or (commonest != "opengl" and not self.aspects["engine"])
                yield _Setting(self._notes(key), f"{key} = {_toml(written)}", share == self.shaders and is_telling)
        if self.include_folders:
            folders = {self._relative(path): name for path, name in self.include_folders.items()}
            notes = [f"'{name}' was found in {path}." for path, name in folders.items()]
            yield _Setting(notes, f"include = {_toml(list(folders))}", True)
        if self.aspects["macros"]:
            yield _Setting(["Macros of your build scripts, which need no setting:", *self._notes("macros")], "", False)
        if self.holes:
            notes = [
                f"In {counted(count, 'file')}: {reason}{f'; {remedy}' if remedy else ''}."
                for (reason, remedy), count in self.holes.most_common(_MOST_LISTED)
            ]
            yield _Setting(["Not all was checked; 'polyshade coverage' lists each place.", *notes], "", False)

    def _notes(self, aspect: str) -> list[str]:
        return [
            f"{counted(count, 'shader')}: {value}, {reason}."
            for (value, reason), count in self.aspects[aspect].most_common(_MOST_LISTED)
        ]

    def _relative(self, path: str) -> str:
        return os.path.relpath(path, self.folder).replace(os.sep, "/")


def run(options: Namespace) -> int:
    folder = os.path.abspath(options.folder)
    file = os.path.join(folder, "polyshade.toml")
    if not os.path.isdir(folder):
        raise Failure(f"'{options.folder}' is not a folder")
    workspace = Workspace([folder])
    if existing := file if os.path.lexists(file) else workspace.settings(file).file:
        raise Failure(f"this folder already has the settings in {shown_path(existing)}; nothing was written")
    survey = _Survey(workspace, folder)
    settings = list(survey.settings())
    stated = [setting.line for setting in settings if setting.may_be_stated]
    if stated:
        workspace = Workspace([folder])
        workspace.set_buffer(file, "\n".join(stated))
        if _Survey(workspace, folder).findings != survey.findings:
            stated = []
    with open(file, "x", encoding="utf-8") as stream:
        stream.write("".join(_lines(settings, stated)))
    print(f"Wrote {printable(shown_path(file))} from {counted(survey.shaders, 'shader')}.")
    return 0


def _lines(settings: list[_Setting], stated: list[str]) -> Iterator[str]:
    yield "# Settings for polyshade. As it was written, it changes no finding: it shows what is inferred.\n\n"
    for notes, line, _ in settings:
        for note in notes:
            yield textwrap.fill(printable(note), 120, initial_indent="# ", subsequent_indent="#   ") + "\n"
        if line:
            yield f"{line}\n" if line in stated else f"# {line}\n"
        yield "\n"
    yield _OTHER_KEYS


def _toml(value: str | list[str]) -> str:
    """JSON's strings and lists are also TOML's."""
    return json.dumps(value, ensure_ascii=False).encode("utf-8", "replace").decode().replace("\x7f", "\\u007f")
