"""The server as a linter: it reports what `check` does."""

import json
import subprocess
from io import BytesIO
from pathlib import Path

import pytest

from polyshade.lsp.transport import bodies, framed
from tests.e2e.editor import COMMAND
from tests.e2e.wire import insertion, message

MANUAL = Path(__file__).parents[2] / "docs/server.md"
TREE = {
    "a.frag": '#version 450\n#include "lib/é.glsl"\nvoid main() { /* 😀 */ int unused = 1.5; shade(); }\n',
    "b.frag": '#version 450\n#include "lib/é.glsl"\nvoid main() { shade(); }\n',
    "lib/é.glsl": "\ufefffloat shade() { return oops; }\r\n",
    "c.comp": "#version 450\nshared float w[8];\nvoid main() { for (int i = 0; i <= 8; i++) w[i] = 1.0; }\n",
    "quiet.frag": "#version 450\nint i = true; // polyshade: ignore\n",
    "a.isl": "{ [i] : i < n }\n",
    "empty.isl": "{ [i] : i > 5 and i < 3 }\n",
    "host.py": 'import islpy\nislpy.Set("{ [i] : i < n }")\n',
    "ignored/bad.frag": "#version 450\nbad\n",
    ".gitignore": "ignored/\n",
}
CHARACTERS = {"general": {"positionEncodings": ["utf-32"]}}
PULLING = {"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": True}}}


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    root = tmp_path_factory.mktemp("tree")
    for name, text in TREE.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(text.encode())
    return root


@pytest.fixture(scope="module")
def checked(tree):
    printed = subprocess.run([*COMMAND, "check", "--format", "json"], cwd=tree, capture_output=True).stdout
    keys = ("line", "column", "end_line", "end_column", "severity", "code", "message")
    rows = sorted(((tree / one["file"]).as_uri(), *(one[key] for key in keys)) for one in json.loads(printed))
    assert len({uri for uri, *_ in rows}) >= 5
    return rows


def rows(uri, diagnostics):
    return [
        (
            uri,
            *(one["range"][end][key] + 1 for end in ("start", "end") for key in ("line", "character")),
            {1: "error", 2: "warning", 4: "hint"}[one["severity"]],
            one["code"],
            one["message"],
        )
        for one in diagnostics
    ]


@pytest.mark.parametrize("tcp", [False, True])
def test_workspace_diagnostics_are_those_of_check(wire, tree, checked, tcp):
    server = wire(tcp=tcp).start(tree, CHARACTERS)
    assert not tcp or server.host == "127.0.0.1"
    assert server.capabilities["diagnosticProvider"]["workspaceDiagnostics"]
    reports = server.ask("workspace/diagnostic", {"previousResultIds": []})["result"]["items"]
    assert sorted(row for report in reports for row in rows(report["uri"], report["items"])) == checked

    previous = [{"uri": report["uri"], "value": report["resultId"]} for report in reports]
    again = server.ask("workspace/diagnostic", {"previousResultIds": previous})["result"]["items"]
    assert {report["kind"] for report in again} == {"unchanged"}
    assert server.ask("shutdown")["result"] is None
    server.send(message("exit"))
    assert server.status() == 0


def test_open_documents_get_those_of_check(wire, tree, checked):
    server = wire().start(tree, {**CHARACTERS, "textDocument": {"diagnostic": {}}})
    found = []
    for name in ("a.frag", "b.frag", "lib/é.glsl", "c.comp", "quiet.frag", "a.isl", "empty.isl", "host.py"):
        uri = (tree / name).as_uri()
        server.open(uri, TREE[name].lstrip("\ufeff"), "")
        found += rows(uri, server.ask("textDocument/diagnostic", {"textDocument": {"uri": uri}})["result"]["items"])
    assert sorted(found) == checked
    # Nobody pulls for a closed header, so its findings are pushed until it is opened.
    pushed = [one["params"] for one in server.heard if one.get("method") == "textDocument/publishDiagnostics"]
    assert [(one["uri"], len(one["diagnostics"])) for one in pushed] == [
        ((tree / "lib/é.glsl").as_uri(), count) for count in (1, 0)
    ]


def test_a_pulling_client_is_told_when_proofs_are_in(wire, tree):
    server = wire().start(tree, PULLING)
    document = {"textDocument": {"uri": (tree / "c.comp").as_uri()}}
    server.open(document["textDocument"]["uri"], TREE["c.comp"])
    while not (report := server.ask("textDocument/diagnostic", document)["result"])["items"]:
        server.until(lambda one: one.get("method") == "workspace/diagnostic/refresh")
    assert "index-out-of-bounds" in [one["code"] for one in report["items"]]
    again = server.ask("textDocument/diagnostic", {**document, "previousResultId": report["resultId"]})
    assert again["result"]["kind"] == "unchanged"


def test_a_mended_file_is_reported_empty(wire, tmp_path):
    (tmp_path / "a.frag").write_text("#version 450\nint i = true;\n")
    server = wire().start(tmp_path, PULLING)
    [report] = server.ask("workspace/diagnostic", {"previousResultIds": []})["result"]["items"]
    server.open(report["uri"], "#version 450\nint i = true;\n")
    server.send(insertion(report["uri"], 2, 1, 8, "1", removed=4))
    previous = [{"uri": report["uri"], "value": report["resultId"]}]
    [report] = server.ask("workspace/diagnostic", {"previousResultIds": previous})["result"]["items"]
    assert (report["items"], report["version"]) == ([], 2)


def test_indexing_reports_progress(wire, tree):
    server = wire().start(tree, {"window": {"workDoneProgress": True}})
    server.until(lambda one: one.get("method") == "$/progress" and one["params"]["value"]["kind"] == "end")
    assert [one["method"] for one in server.heard[1:3]] == ["window/workDoneProgress/create", "$/progress"]
    assert server.heard[2]["params"]["value"]["kind"] == "begin"


def test_the_manuals_script_needs_no_answer_to_go_on(tree, checked):
    script = MANUAL.read_text("utf-8").partition("```json\n")[2].partition("```")[0]
    lines = script.replace("file:///project", tree.as_uri()).encode().splitlines()
    ended = subprocess.run([*COMMAND, "serve"], input=b"".join(map(framed, lines)), capture_output=True, check=True)
    answers = [json.loads(body) for body in bodies(BytesIO(ended.stdout))]
    assert [answer["id"] for answer in answers] == [1, 2, 3]
    assert sum(len(report["items"]) for report in answers[1]["result"]["items"]) == len(checked)
