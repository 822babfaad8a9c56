"""A long day in the editor: whatever happened before, it shows what a fresh `check` finds, in flat memory."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from polyshade.source.change import change_between
from polyshade.source.lines import LineIndex
from tests.e2e.editor import COMMAND
from tests.e2e.wire import message
from tests.fuzz.mutation import mutate
from tests.fuzz.projects import PROJECT

EDITS = 5000
BETWEEN_CHECKPOINTS = 250
SEED = int(os.environ.get("POLYSHADE_TEST_SEED", "1"))
CAPABILITIES = {
    "general": {"positionEncodings": ["utf-32"]},
    "workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}},
}
CREATED, CHANGED, DELETED = 1, 2, 3
NEVER_OPENED = (".toml", ".txt", ".ipynb")
ISL = (".iscc", ".sc", ".st")
SEVERITIES = {1: "error", 2: "warning", 4: "hint"}


class Author:
    def __init__(self, server, root, rng):
        self.server, self.root, self.rng = server, root, rng
        self.originals = {path: path.read_text("utf-8") for path in self.on_disk()}
        self.buffers = {}
        self.version = 1

    def on_disk(self):
        return sorted(self.root.rglob("[!.]*.*"))

    def tell(self, *changes):
        events = [{"uri": path.as_uri(), "type": kind} for path, kind in changes]
        self.server.send(message("workspace/didChangeWatchedFiles", {"changes": events}))

    def write(self, path, text):
        kind = CHANGED if path.exists() else CREATED
        path.write_bytes(text.encode())
        self.tell((path, kind))

    def reworded(self, path, text):
        """A slip, or the way back, so that the files stay near working code."""
        if path in self.originals and text != self.originals[path] and self.rng.random() < 0.45:
            return self.originals[path]
        changed = mutate(text, "isl" if path.suffix in ISL else "glsl", [text], self.rng)
        # Editors hold no byte order mark, lone surrogate or split CRLF, and a NUL makes a file binary.
        return re.sub("[\ufeff\udc80\0\r]", "", changed)[:4000]

    def type(self):
        closed = [path for path in self.on_disk() if path not in self.buffers and path.suffix not in NEVER_OPENED]
        if closed and (len(self.buffers) < 3 or self.rng.random() < 0.02):
            path = self.rng.choice(closed)
            self.buffers[path] = path.read_bytes().decode()
            self.server.open(path.as_uri(), self.buffers[path], "")
        path = self.rng.choice(sorted(self.buffers))
        old = self.buffers[path]
        new = self.buffers[path] = self.reworded(path, old)
        start, old_end, new_end = change_between(old, new)
        ends = (LineIndex(old).position(offset, "utf-32") for offset in (start, old_end))
        span = {name: {"line": at[0], "character": at[1]} for name, at in zip(("start", "end"), ends, strict=True)}
        self.version += 1
        document = {"uri": path.as_uri(), "version": self.version}
        changes = [{"range": span, "text": new[start:new_end]}]
        self.server.send(message("textDocument/didChange", {"textDocument": document, "contentChanges": changes}))
        self.server.published(lambda params: params.get("version") == self.version)

    def close(self, path):
        if self.buffers.pop(path, None) is not None:
            self.server.send(message("textDocument/didClose", {"textDocument": {"uri": path.as_uri()}}))

    def work_on_disk(self):
        rng = self.rng
        path = rng.choice(self.on_disk())
        other = path.with_stem(rng.choice(["spare", "water", "light", "chain"]))
        missing = [one for one in self.originals if not one.exists()]
        self.close(path)
        match rng.randrange(8):
            case 0:
                path.unlink()
                self.tell((path, DELETED))
            case 1 if not other.exists():
                path.rename(other)
                self.tell((path, DELETED), (other, CREATED))
            case 2 if not other.exists() and len(self.on_disk()) < 24:
                self.write(other, path.read_bytes().decode())
            case 3 | 4 | 5 if missing:
                path = rng.choice(missing)
                self.write(path, self.originals[path])
            case _:
                self.write(path, self.reworded(path, path.read_bytes().decode()))

    def mend_settings(self):
        """Under wrong settings nothing else is reported, which would make most checkpoints say little."""
        self.write(self.root / "polyshade.toml", self.originals[self.root / "polyshade.toml"])

    def save(self):
        for path, text in self.buffers.items():
            self.write(path, text)


def shown(uri, items):
    # Only an editor marks the `#include` line of a header that has errors.
    items = [one for one in items if not re.match("in '[^']*': ", one["message"])]
    starts = [[one["range"]["start"][axis] + 1 for axis in ("line", "character")] for one in items]
    return {
        (uri, *start, SEVERITIES[one["severity"]], one["code"], one["message"])
        for start, one in zip(starts, items, strict=True)
    }


def checked_afresh(root, open_files):
    command = [*COMMAND, "check", "--no-cache", "--format", "json", root, *open_files]
    found = json.loads(subprocess.run(command, cwd=root, capture_output=True, check=False).stdout)
    fields = ("line", "column", "severity", "code", "message")
    return {((root / one["file"]).as_uri(), *(one[field] for field in fields)) for one in found}


def megabytes_of(server):
    return int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) / 1024


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_after_any_edits_the_editor_shows_what_check_finds(wire, tmp_path):
    root = shutil.copytree(PROJECT, tmp_path / "project")
    (root / ".git").mkdir()
    server = wire().start(root, CAPABILITIES)
    author = Author(server, root, random.Random(SEED))
    memory, codes = [], set()
    for edit in range(1, EDITS + 1):
        author.type()
        if author.rng.random() < 0.04:
            author.work_on_disk()
        if edit == EDITS // 2 + BETWEEN_CHECKPOINTS // 2:
            [worker] = server.children()
            os.kill(worker, signal.SIGKILL)
        if edit % BETWEEN_CHECKPOINTS == 0:
            if author.rng.random() < 0.8:
                author.mend_settings()
            author.save()
            expected = checked_afresh(root, author.buffers)
            for uri in (path.as_uri() for path in author.buffers):
                items = server.ask("textDocument/diagnostic", {"textDocument": {"uri": uri}})["result"]["items"]
                assert shown(uri, items) == {one for one in expected if one[0] == uri}, f"after {edit} edits"
            reports = server.ask("workspace/diagnostic", {"previousResultIds": []})["result"]["items"]
            assert set().union(*(shown(one["uri"], one["items"]) for one in reports)) == expected, f"after {edit} edits"
            codes |= {one[4] for one in expected}
            memory.append(megabytes_of(server))
            server.heard.clear()
    assert len(codes) > 8
    assert "internal-error" not in codes
    assert max(memory) < memory[len(memory) // 3] + 30, memory
