import os
from textwrap import dedent

import pytest

from polyshade.workspace.engine import Overrides, Workspace


class Project:
    """A folder of files, named by their relative paths, and a workspace on it."""

    def __init__(self, folder, files, overrides):
        self.folder = folder
        (folder / ".git").mkdir(exist_ok=True)
        for name, content in files.items():
            self.write(name, content)
        self.workspace = Workspace([str(folder)], Overrides(**overrides))

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())

    def path(self, name):
        return str(self.folder / name)

    def names(self, files):
        return sorted(os.path.relpath(file, self.folder).replace(os.sep, "/") for file in files)

    def analyse(self, name):
        return self.workspace.analyse(self.path(name))

    def diagnostics(self, name):
        found = self.workspace.check(self.path(name)).diagnostics
        assert found == self.analyse(name).prove()
        return found

    def found(self, name, hints=False):
        """As `file:line code`."""
        return [
            f"{self.names([one.span.file])[0]}:{self.workspace.lines(one.span.file).line_of(one.span.start) + 1} "
            + one.code
            for one in self.diagnostics(name)
            if hints or one.severity != "hint"
        ]

    def aspect(self, name, aspect):
        return next((one.value, one.reason) for one in self.analyse(name).aspects if one.name == aspect)


@pytest.fixture
def project(tmp_path):
    return lambda files, **overrides: Project(tmp_path, files, overrides)
