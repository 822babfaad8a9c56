"""What must hold for any text in a file of a whole project: settings, engines, build scripts, hosts and notebooks."""

import atexit
import io
import shutil
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from unittest.mock import patch

from polyshade.cli.main import main
from polyshade.ide.document import features_for
from polyshade.workspace.engine import Workspace
from tests.fuzz.targets import ask_around, assert_presentable

PROJECT = Path(__file__).with_name("project")
_COMMANDS = {
    "glsl": [["prove"], ["coverage"], ["outline"], *[["reflect", "--format", to] for to in ("json", "c", "rust")]],
    "isl": [["eval"], ["codegen"], ["plot"], ["outline"]],
}


class _Texts(dict):
    def __init__(self, workspace):
        self._workspace = workspace

    def __missing__(self, file):
        return self._workspace.text(file)


@cache
def _working_copy():
    """At the top of a repository of its own, since a project reaches up to that."""
    root = Path(shutil.copytree(PROJECT, Path(tempfile.mkdtemp()) / "project"))
    atexit.register(shutil.rmtree, root.parent)
    (root / ".git").mkdir()
    return root


def project_edits(name, texts, rng):
    def findings(workspace):
        return [workspace.check(one).diagnostics for one in files]

    root = _working_copy()
    file, edited, fresh = str(root / name), Workspace([str(root)]), Workspace([str(root)])
    files = rng.sample(list(edited.files()), 3)
    files += [file] * (file in edited.files())
    for text in [None, *texts[-2:]]:
        if text is not None:
            edited.set_buffer(file, text)
        found = findings(edited)
    fresh.set_buffer(file, texts[-1])
    assert found == findings(fresh), "reuse shows"
    assert_presentable([one for some in found for one in some], _Texts(edited))
    if file in files:
        sources = {name: edited.text(name) for name in map(str, root.rglob("[!.]*.*"))}
        for unit in edited.analyse(file).units:
            sources |= {name: text for name, text in unit.expansion.sources.items() if name not in sources}
        ask_around(features_for(edited, file), file, texts[-1], sources, rng)


def _command(language):
    def run(file, texts, rng):
        stdin = io.TextIOWrapper(io.BytesIO(texts[-1].encode("utf-8", "surrogateescape")))
        output, errors = io.TextIOWrapper(io.BytesIO(), errors="backslashreplace"), io.StringIO()
        with patch.object(sys, "stdin", stdin), redirect_stdout(output), redirect_stderr(errors):
            main([*rng.choice(_COMMANDS[language]), "--stdin-filename", str(_working_copy() / file), "-"])
        said = errors.getvalue()
        assert "Traceback" not in said and "polyshade failed" not in said, said[-400:]

    return run


TARGETS = {
    "project-edits": ("project", project_edits),
    "glsl-commands": ("glsl", _command("glsl")),
    "isl-commands": ("isl", _command("isl")),
}
