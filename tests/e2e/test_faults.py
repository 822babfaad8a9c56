"""Bad messages, failing parts and dying clients."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from polyshade.lsp.transport import framed
from tests.e2e.editor import PATIENCE_SECONDS
from tests.e2e.wire import Wire, at, insertion, message

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
INTERNAL_ERROR, NOT_INITIALIZED, CANCELLED = -32603, -32002, -32800
SHADER, SET = "untitled:a.frag", "untitled:a.isl"
EMPTY_SET = "{ [i] : i > 5 and i < 3 }"

with_proc = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture(scope="module")
def server():
    running = Wire().start()
    running.open(SHADER, "#version 450\nint size;\n")
    yield running
    running.close()


def is_well(server):
    return "size" in server.ask("textDocument/hover", at(SHADER, 1, 5))["result"]["contents"]["value"]


def has_code(code):
    return lambda params: code in [one["code"] for one in params["diagnostics"]]


@pytest.mark.parametrize(
    ("body", "id", "code"),
    [
        (b"{", None, PARSE_ERROR),
        (b"", None, PARSE_ERROR),
        (b"\xff\xfe", None, PARSE_ERROR),
        pytest.param(b"[" * 1_000_000, None, PARSE_ERROR, id="deep"),
        (b"[]", None, INVALID_REQUEST),
        (b'[{"jsonrpc": "2.0", "id": "x", "method": "shutdown"}]', None, INVALID_REQUEST),
        (b'{"id": "x", "method": "shutdown"}', "x", INVALID_REQUEST),
        (b'{"jsonrpc": "2.0", "id": "x"}', "x", INVALID_REQUEST),
        (b'{"jsonrpc": "2.0", "id": "x", "method": 5}', "x", INVALID_REQUEST),
        (b'{"jsonrpc": "2.0", "id": [], "method": "shutdown"}', None, INVALID_REQUEST),
    ],
)
def test_a_malformed_message_is_answered(server, body, id, code):
    server.write(framed(body))
    assert server.response(id)["error"]["code"] == code
    assert is_well(server)


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("no/such", None, NO_METHOD),
        ("$/optional", {}, NO_METHOD),
        ("textDocument/didClose", {"textDocument": {"uri": SHADER}}, NO_METHOD),
        ("textDocument/hover", None, INVALID_PARAMS),
        ("textDocument/hover", [1], INVALID_PARAMS),
        ("textDocument/hover", at(SHADER, -1, 0), INVALID_PARAMS),
        ("workspace/executeCommand", {"command": "no.such"}, INVALID_PARAMS),
        ("workspace/executeCommand", {"command": "polyshade.status", "arguments": [5]}, INVALID_PARAMS),
        ("initialize", {"capabilities": {}}, INVALID_REQUEST),
    ],
)
def test_a_bad_request_is_answered(server, method, params, code):
    assert server.ask(method, params)["error"]["code"] == code
    assert is_well(server)


def test_bad_notifications_are_dropped(server):
    server.send(
        message("no/such"),
        message("textDocument/didOpen", {}),
        message("$/cancelRequest", {"id": "unknown"}),
        message("shutdown"),
        insertion("untitled:never-opened", 2, 0, 0, "x"),
        message("textDocument/didClose", {"textDocument": {"uri": "untitled:never-opened"}}),
        {"jsonrpc": "2.0", "id": "never asked", "result": None},
    )
    assert is_well(server)
    assert not [one for one in server.heard if one.get("method") == "window/showMessage"]


def test_places_that_do_not_exist(server, tmp_path):
    assert server.ask("textDocument/hover", at(SHADER, 99, 99))["result"] is None
    assert server.ask("textDocument/hover", at((tmp_path / "absent.frag").as_uri(), 0, 0))["result"] is None


def test_a_wrong_length_costs_one_message(server):
    server.write(b'Content-Length: 5\r\n\r\n{"jsonrpc": "2.0", "id": "x", "method": "shutdown"}')
    assert server.response(None)["error"]["code"] == PARSE_ERROR
    assert is_well(server)


def test_no_diagnostics_for_a_stale_version(server):
    uri = "untitled:typing.comp"
    server.open(uri, "#version 450\nshared float w[8];\nvoid main() { for (int i = 0; i <= 8; i++) w[i] = 1.0; }\n")
    server.heard.clear()
    for version in range(2, 40):
        server.send(insertion(uri, version, 1, 0, "\n"))
        time.sleep(version % 4 * 0.02)
    server.published(lambda params: params["version"] == 39 and has_code("index-out-of-bounds")(params))
    sent = [one["params"] for one in server.heard if one.get("params", {}).get("uri") == uri]
    assert [one["version"] for one in sent] == sorted(one["version"] for one in sent)
    for params in sent:
        assert {one["range"]["start"]["line"] for one in params["diagnostics"]} <= {params["version"] + 1}


def test_the_order_of_a_session(wire):
    server = wire()
    server.open(SHADER, "dropped, as it comes too early")
    assert server.ask("textDocument/hover", at(SHADER, 0, 0))["error"]["code"] == NOT_INITIALIZED
    server.start()
    assert server.ask("shutdown")["result"] is None
    assert server.ask("textDocument/hover", at(SHADER, 0, 0))["error"]["code"] == INVALID_REQUEST
    server.send(message("exit"))
    assert server.status() == 0
    assert not [one for one in server.heard if "method" in one]


def test_exit_without_shutdown_is_status_1(wire):
    server = wire()
    server.send(message("exit"))
    assert server.status() == 1


def test_a_web_page_is_no_client(wire):
    server = wire(tcp=True)
    server.write(b"POST / HTTP/1.1\r\n" + framed(b'{"jsonrpc": "2.0", "id": 1, "method": "initialize"}'))
    assert server.status() == 1


BROKEN_PARTS = """
import time
from polyshade.glsl.rules import integer_division
from polyshade.ide.glsl.features import GlslFeatures
from polyshade.ide.isl.features import IslFeatures
integer_division.RULE = integer_division.RULE._replace(check=lambda item: 1 / 0)
GlslFeatures.folds = lambda self: print("stray output") or 1 / 0
IslFeatures.outline = lambda self: time.sleep(3600)
"""


def test_failing_and_slow_parts_spare_the_rest(wire):
    server = wire(prelude=BROKEN_PARTS).start()
    server.open(SET, EMPTY_SET, "isl")
    server.open(SHADER, "#version 450\nint size;\nvoid main() { size = 1; }\n")
    server.published(has_code("internal-error"))
    assert server.ask("textDocument/foldingRange", {"textDocument": {"uri": SHADER}})["error"]["code"] == INTERNAL_ERROR

    server.send(message("textDocument/documentSymbol", {"textDocument": {"uri": SET}}, id="slow"))
    assert is_well(server)
    server.send(message("$/cancelRequest", {"id": "slow"}))
    assert server.response("slow")["error"]["code"] == CANCELLED
    server.outgoing.close()
    assert server.status() == 1


def has_ended(pid):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        try:
            if Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.05)
    return False


def with_worker(wire, **fields):
    pytest.importorskip("islpy")
    server = wire().start(**fields)
    server.open(SET, EMPTY_SET, "isl")
    server.published(has_code("empty-set"))
    [worker] = server.children()
    return server, worker


@with_proc
def test_a_killed_worker_is_replaced(wire):
    server, worker = with_worker(wire)
    os.kill(worker, signal.SIGKILL)
    assert has_ended(worker)
    server.open("untitled:b.isl", "{ [j] : j > 7 and j < 2 }", "isl")
    server.published(lambda params: params["uri"] == "untitled:b.isl" and has_code("empty-set")(params))


@with_proc
@pytest.mark.parametrize("end", ["input closes", "client dies", "server is killed"])
def test_no_process_is_left_behind(wire, end):
    with subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as client:
        server, worker = with_worker(wire, processId=client.pid)
        {"input closes": server.outgoing.close, "client dies": client.kill, "server is killed": server.process.kill}[
            end
        ]()
    assert server.status() != 0
    assert has_ended(worker)


def test_a_request_is_about_the_text_that_was_sent_before_it(server):
    uri = "untitled:order.frag"
    server.open(uri, "#version 450\nint first;\n")
    server.send(message("textDocument/hover", at(uri, 1, 5), id="between"), insertion(uri, 2, 1, 0, "int later;\n"))
    assert "first" in server.response("between")["result"]["contents"]["value"]


ENDLESS_PROOF = """
import time
from polyshade.glsl.rules import endless_loop
def check(*_):
    print("proving", flush=True)
    time.sleep(3600)
endless_loop.RULE = endless_loop.RULE._replace(check=check)
"""


def test_a_proof_holds_up_neither_diagnostics_nor_requests(wire):
    server = wire(tcp=True, prelude=ENDLESS_PROOF).start()
    server.open(SHADER, "#version 450\nint size;\nvoid main() { size = 1; }\n")
    server.published()
    assert server.process.stdout.readline().strip() == b"proving"
    server.send(insertion(SHADER, 2, 2, 0, "int i = true;\n"))
    assert server.published()["diagnostics"]
    assert is_well(server)
    assert server.ask("shutdown")["result"] is None
    server.send(message("exit"))
    assert server.status() == 0


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_ends_the_server_quietly(wire):
    server = wire(tcp=True, prelude="import signal; signal.signal(signal.SIGINT, signal.default_int_handler)").start()
    server.process.send_signal(signal.SIGINT)
    assert server.status() == 130
    assert server.process.stderr.read() == b""
