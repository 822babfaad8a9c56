"""A client gets only what it declares, and may declare what we never heard of."""

import pytest

from tests.e2e.wire import Wire, at, insertion, message

URI = "untitled:a.frag"
SHADER = """\
#version 450
struct Light { vec3 color; };
const float GAIN = 2.0;
out vec4 pixel;
void main() {
    float spare = 1.0;
    pixel = vec4(GAIM);
}
float twice; float twice;
"""
DOCUMENT = {"textDocument": {"uri": URI}}
ON_THE_SLIP = {"start": {"line": 6, "character": 18}, "end": {"line": 6, "character": 18}}
OLDEST_KINDS = range(1, 19)


@pytest.fixture(scope="module")
def bare():
    server = Wire().start()
    server.open(URI, SHADER)
    server.first = server.published()["diagnostics"]
    yield server
    server.close()


def actions(server, **context):
    params = {**DOCUMENT, "range": ON_THE_SLIP, "context": {"diagnostics": [], **context}}
    return server.ask("textDocument/codeAction", params)["result"]


def test_options_that_need_a_capability_are_not_announced(bare):
    for provider in ("renameProvider", "codeActionProvider", "documentSymbolProvider"):
        assert bare.capabilities[provider] is True


def test_diagnostics_are_plain(bare):
    assert len(bare.first) > 1
    assert {key for one in bare.first for key in one} == {"range", "severity", "code", "source", "message"}


def test_kinds_are_those_of_the_first_protocol(bare):
    for method, params in (("textDocument/documentSymbol", DOCUMENT), ("workspace/symbol", {"query": ""})):
        symbols = {one["name"]: one for one in bare.ask(method, params)["result"]}
        assert "location" in symbols["Light"]
        assert all(one["kind"] in OLDEST_KINDS for one in symbols.values())
    completions = bare.ask("textDocument/completion", at(URI, 6, 17))["result"]
    assert "itemDefaults" not in completions
    assert {"GAIN", "Light"} <= {one["label"] for one in completions["items"]}
    assert all(one["kind"] in OLDEST_KINDS for one in completions["items"])
    assert all(isinstance(one.get("documentation", ""), str) for one in completions["items"])


def test_text_is_plain_and_edits_have_no_versions(bare):
    assert bare.ask("textDocument/hover", at(URI, 2, 13))["result"]["contents"]["kind"] == "plaintext"
    assert list(bare.ask("textDocument/rename", {**at(URI, 2, 13), "newName": "BOOST"})["result"]) == ["changes"]


def test_nothing_is_asked_of_the_client(bare):
    bare.send(insertion(URI, 2, 9, 0, "\n"))
    bare.published(lambda params: params["version"] == 2)
    fix = actions(bare)[0]
    assert set(fix) == {"title", "command", "arguments"}
    assert "apply edits" in bare.ask("workspace/executeCommand", fix)["error"]["message"]
    assert not [one for one in bare.heard if "method" in one and "id" in one]


def test_an_action_as_a_command_has_the_client_apply_it(wire):
    server = wire().start(capabilities={"workspace": {"applyEdit": True}})
    server.open(URI, SHADER)
    assert server.ask("workspace/executeCommand", actions(server)[0])["result"] is None
    asked = next(one for one in server.heard if one.get("method") == "workspace/applyEdit")
    assert [edit["newText"] for edit in asked["params"]["edit"]["changes"][URI]] == ["GAIN"]


def test_values_from_a_newer_protocol_are_ignored(wire):
    capabilities = {
        "general": {"positionEncodings": ["utf-7", {}, "utf-32"]},
        "workspace": {"symbol": {"symbolKind": {"valueSet": [99]}}, "workspaceEdit": {"failureHandling": "new"}},
        "textDocument": {
            "documentSymbol": {"symbolKind": {"valueSet": [23, 99]}},
            "hover": {"contentFormat": ["asciidoc", "markdown"]},
            "completion": 5,
            "publishDiagnostics": {"relatedInformation": True, "tagSupport": {"valueSet": [1, 9]}},
            "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix", "new.kind"]}}},
        },
    }
    server = wire().start(capabilities=capabilities, trace="chatty")
    server.open(URI, SHADER)
    assert server.capabilities["positionEncoding"] == "utf-32"
    assert any("relatedInformation" in one for one in server.published()["diagnostics"])
    assert server.ask("textDocument/documentSymbol", DOCUMENT)["result"][0]["kind"] == 23
    assert server.ask("textDocument/hover", at(URI, 2, 13))["result"]["contents"]["kind"] == "markdown"
    assert server.ask("textDocument/completion", {**at(URI, 6, 17), "context": {"triggerKind": 9}})["result"]["items"]
    theirs = {"range": ON_THE_SLIP, "message": "from another server", "severity": 7, "tags": [9]}
    found = actions(server, only=["new.kind", "quickfix"], triggerKind=9, diagnostics=[theirs])
    assert found[0]["kind"] == "quickfix"
    assert "isPreferred" not in found[0]


def test_selections_in_a_long_sum_stay_shallow(bare):
    uri = "untitled:sum.frag"
    bare.open(uri, "#version 450\nuniform float x;\nfloat f() { return x" + " + x" * 5000 + "; }\n")
    params = {"textDocument": {"uri": uri}, "positions": [{"line": 2, "character": 19}]}
    chain = [bare.ask("textDocument/selectionRange", params)["result"][0]]
    while "parent" in chain[-1]:
        chain.append(chain[-1]["parent"])
    assert len(chain) < 100
    assert chain[0]["range"]["end"]["character"] == 20
    assert chain[-1]["range"]["start"]["character"] == 0


COUNTING_WALKS = """
from polyshade.workspace.engine import Workspace
files = Workspace.files
def counted(self, *folders):
    with open({log!r}, "a") as log:
        log.write("x")
    return files(self, *folders)
Workspace.files = counted
"""


def test_an_idle_pull_does_not_walk_again(wire, tmp_path):
    root, log = tmp_path / "project", tmp_path / "walks"
    root.mkdir()
    (root / "a.frag").write_text(SHADER)
    watching = {"workspace": {"didChangeWatchedFiles": {"dynamicRegistration": True}}}
    server = wire(prelude=COUNTING_WALKS.format(log=str(log))).start(root, watching)

    def pull(known=()):
        previous = [{"uri": one["uri"], "value": one["resultId"]} for one in known]
        return server.ask("workspace/diagnostic", {"previousResultIds": previous})["result"]["items"]

    first = pull()
    pull(first)
    walks = log.read_text()
    assert [one["kind"] for one in pull(first)] == ["unchanged"]
    assert log.read_text() == walks
    (root / "b.frag").write_text(SHADER)
    server.send(
        message("workspace/didChangeWatchedFiles", {"changes": [{"uri": (root / "b.frag").as_uri(), "type": 1}]})
    )
    assert [one["kind"] for one in pull(first)] == ["unchanged", "full"]


def test_a_hole_shows_on_hover_and_in_the_coverage(bare):
    uri = "untitled:grain.glsl"
    bare.open(uri, "float grain(vec2 at) {\n    return simplex(at);\n}\n")
    coverage = bare.ask("workspace/executeCommand", {"command": "polyshade.coverage", "arguments": [uri]})["result"]
    assert (coverage["lines"], coverage["checked"]) == (3, 2)
    assert "Not checked" in bare.ask("textDocument/hover", at(uri, 1, 13))["result"]["contents"]["value"]
