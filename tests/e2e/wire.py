"""A client that speaks raw bytes, for what a well-behaved client library would never send."""

import json
import queue
import socket
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

from polyshade.lsp.transport import bodies, framed
from tests.e2e.editor import COMMAND, PATIENCE_SECONDS


def message(method, params=None, **fields):
    return {"jsonrpc": "2.0", "method": method, **({} if params is None else {"params": params}), **fields}


def at(uri, line, character):
    return {"textDocument": {"uri": uri}, "position": {"line": line, "character": character}}


def insertion(uri, version, line, character, text, removed=0):
    range = {"start": {"line": line, "character": character}, "end": {"line": line, "character": character + removed}}
    document = {"uri": uri, "version": version}
    return message(
        "textDocument/didChange", {"textDocument": document, "contentChanges": [{"range": range, "text": text}]}
    )


class Wire:
    def __init__(self, *, tcp=False, prelude=None):
        """`prelude` is Python that runs in the server's process before it starts."""
        run = "import runpy; runpy.run_module('polyshade', run_name='__main__')"
        command = [sys.executable, "-c", f"{prelude}\n{run}"] if prelude else COMMAND
        self.process = subprocess.Popen(
            [*command, "serve", *(["--tcp", "0"] if tcp else [])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if tcp else None,
        )
        self.outgoing, self._incoming = self.process.stdin, self.process.stdout
        if tcp:
            self.host, port = self.process.stderr.readline().decode().split()[-1].split(":")
            with socket.create_connection(("127.0.0.1", int(port))) as connection:
                self.outgoing, self._incoming = connection.makefile("wb"), connection.makefile("rb")
        self.heard = []
        self._ids = count(1)
        self._arrived = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self):
        for body in bodies(self._incoming):
            self._arrived.put(json.loads(body))
        self._arrived.put(None)

    def write(self, data):
        self.outgoing.write(data)
        self.outgoing.flush()

    def send(self, *messages):
        self.write(b"".join(framed(json.dumps(one).encode()) for one in messages))

    def until(self, wanted):
        """The next message that is wanted. The server's own requests on the way are granted."""
        while True:
            one = self._arrived.get(timeout=PATIENCE_SECONDS)
            assert one is not None, "the server ended"
            self.heard.append(one)
            if "method" in one and "id" in one:
                self.send({"jsonrpc": "2.0", "id": one["id"], "result": None})
            if wanted(one):
                return one

    def response(self, id):
        return self.until(lambda one: "method" not in one and one["id"] == id)

    def ask(self, method, params=None):
        self.send(message(method, params, id=(id := next(self._ids))))
        return self.response(id)

    def start(self, root=None, capabilities=None, **fields):
        params = {"processId": None, "rootUri": root and root.as_uri(), "capabilities": capabilities or {}, **fields}
        self.capabilities = self.ask("initialize", params)["result"]["capabilities"]
        self.send(message("initialized", {}))
        return self

    def open(self, uri, text, language="glsl"):
        item = {"uri": uri, "languageId": language, "version": 1, "text": text}
        self.send(message("textDocument/didOpen", {"textDocument": item}))

    def published(self, wanted=lambda params: True):
        found = self.until(lambda one: one.get("method") == "textDocument/publishDiagnostics" and wanted(one["params"]))
        return found["params"]

    def children(self):
        threads = Path(f"/proc/{self.process.pid}/task").iterdir()
        return [int(pid) for thread in threads for pid in (thread / "children").read_text().split()]

    def status(self):
        return self.process.wait(PATIENCE_SECONDS)

    def close(self):
        with self.process:
            self.process.kill()
            self._reader.join(PATIENCE_SECONDS)
        self.outgoing.close()
        self._incoming.close()
