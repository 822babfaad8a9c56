"""A workspace pull starts from what an earlier check, or an earlier server, left on disk."""

import subprocess

import pytest

from tests.cli.test_cache import HEADER, INCLUDER, WRONG, forge
from tests.e2e.wire import COMMAND, message


@pytest.fixture
def root(tmp_path):
    for name, text in {"a.frag": INCLUDER, "b.frag": WRONG, "tint.glsl": HEADER}.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def pulled(server):
    reports = server.ask("workspace/diagnostic", {"previousResultIds": []})["result"]["items"]
    return {one["uri"].rpartition("/")[2]: [item["message"] for item in one["items"]] for one in reports}


def mark(cache_folder):
    """So that a finding tells where it came from."""

    def reword(diagnostics):
        for diagnostic in diagnostics:
            diagnostic[2] = "from the cache"

    [store] = cache_folder.glob("*.findings")
    forge(store, reword)


def test_a_pull_starts_from_the_cache_and_follows_edits(wire, root, cache_folder):
    subprocess.run([*COMMAND, "check"], cwd=root, capture_output=True)
    mark(cache_folder)
    server = wire().start(root)
    assert pulled(server) == {"b.frag": ["from the cache"]}
    header = {"uri": (root / "tint.glsl").as_uri()}
    opened = header | {"languageId": "glsl", "version": 1, "text": HEADER.replace("TINT", "OTHER")}
    server.send(message("textDocument/didOpen", {"textDocument": opened}))
    assert pulled(server) == {"a.frag": ["unknown name 'TINT'"], "b.frag": ["from the cache"]}
    # Unsaved text never reaches the cache.
    assert b"TINT" not in subprocess.run([*COMMAND, "check"], cwd=root, capture_output=True).stdout
    server.send(message("textDocument/didClose", {"textDocument": header}))
    (root / "b.frag").write_text(WRONG.replace("unheard", "unseen"))
    assert pulled(server) == {"b.frag": ["unknown name 'unseen'"]}


def test_a_pull_leaves_its_results_for_the_next_start(wire, root, cache_folder):
    assert pulled(wire().start(root)) == {"b.frag": ["unknown name 'unheard'"]}
    mark(cache_folder)
    assert pulled(wire().start(root)) == {"b.frag": ["from the cache"]}
