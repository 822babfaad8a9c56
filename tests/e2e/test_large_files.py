"""The first analysis of a large file does not hold the server."""

import pytest

from tests.e2e.wire import at, insertion, message

SMALL, LARGE = "untitled:small.frag", "untitled:large.frag"
CANCELLED = -32800
FUNCTIONS = "".join(f"float f{n}(float x) {{ return x * {n}.0 + sin(x); }}\n" for n in range(600))

# The analysis of the large file stands still until a file appears, wherever it runs.
GATED = """
import os, time
from polyshade.glsl import analysis
analyse = analysis.analyse
def gated(file, *arguments, **options):
    unit = analyse(file, *arguments, **options)
    while "large" in file and not os.path.exists({gate!r}):
        time.sleep(0.01)
    return unit
analysis.analyse = gated
"""


@pytest.fixture
def gate(tmp_path):
    return tmp_path / "gate"


@pytest.fixture
def server(wire, gate):
    server = wire(prelude=GATED.format(gate=str(gate))).start()
    server.open(SMALL, "#version 450\nint size;\n")
    server.open(LARGE, f"#version 450\nint total;\n{FUNCTIONS}")
    return server


def shown(response):
    return response["result"]["contents"]["value"]


def test_other_files_are_served_meanwhile_and_a_waiting_request_can_be_cancelled(server, gate):
    server.send(*(message("textDocument/hover", at(LARGE, 1, 5), id=id) for id in ("kept", "dropped")))
    assert "size" in shown(server.ask("textDocument/hover", at(SMALL, 1, 5)))
    server.send(message("$/cancelRequest", {"id": "dropped"}))
    assert server.response("dropped")["error"]["code"] == CANCELLED
    gate.touch()
    assert "total" in shown(server.response("kept"))
    server.ask("shutdown")
    assert any(one.get("params", {}).get("uri") == LARGE for one in server.heard)


def test_a_request_is_answered_for_the_text_that_it_was_about(server, gate):
    server.send(message("textDocument/hover", at(LARGE, 1, 5), id="before"), insertion(LARGE, 2, 1, 0, "int x = y;\n"))
    gate.touch()
    assert "total" in shown(server.response("before"))
    report = server.ask("textDocument/diagnostic", {"textDocument": {"uri": LARGE}})["result"]
    assert "unknown-name" in [one["code"] for one in report["items"]]
