import io
import json
import sys
from typing import NamedTuple

import pytest

from polyshade.cli.main import main


class Result(NamedTuple):
    status: int
    data: bytes
    err: str

    @property
    def out(self):
        return self.data.decode()


class Project:
    """The current folder, in which the commands run within the test's process."""

    def __init__(self, folder, monkeypatch, capture):
        self.folder = folder
        self._monkeypatch = monkeypatch
        self._capture = capture

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run(self, *arguments, stdin=b""):
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main(arguments)
        out, err = self._capture.readouterr()
        return Result(status, out, err.decode())

    def findings(self, *arguments, stdin=b""):
        return json.loads(self.run("check", "--format", "json", *arguments, stdin=stdin).out)

    def codes(self, *arguments):
        return [finding["code"] for finding in self.findings(*arguments)]

    def files(self, *arguments):
        return [finding["file"] for finding in self.findings(*arguments)]


@pytest.fixture
def project(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    return Project(tmp_path, monkeypatch, capsysbinary)
