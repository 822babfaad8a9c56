import json
import os
import shutil
import subprocess
import sys

import pytest

from polyshade.cli import checking, pool
from polyshade.source import shortfalls
from polyshade.workspace.builds.workshop import Workshop
from polyshade.workspace.cache import folder, installation, ledger
from polyshade.workspace.engine import Workspace

CLEAN = "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1.0); }\n"
WRONG = CLEAN.replace("1.0", "unheard")
FIXABLE = CLEAN.replace("1.0);", "1.0)")
INCLUDER = CLEAN.replace("void main", '#include "tint.glsl"\nvoid main').replace("1.0", "TINT")
HEADER = "const float TINT = 1.0;\n"


@pytest.fixture(autouse=True)
def default_folder(monkeypatch, cache_folder):
    monkeypatch.delenv("POLYSHADE_CACHE_DIR")


@pytest.fixture
def checked(monkeypatch):
    """Gives the names of the files that were really checked since the last call."""
    names = set()
    check = Workspace.check

    def noting(workspace, file):
        names.add(os.path.basename(file))
        return check(workspace, file)

    def taken():
        found = sorted(names)
        names.clear()
        return found

    monkeypatch.setattr(Workspace, "check", noting)
    monkeypatch.setattr(checking, "_MOST_PROCESSES", 1)
    return taken


def stores(project):
    return sorted((project.folder / folder.NAME).glob("*.findings"))


def test_only_what_an_edit_concerns_is_checked_again(project, checked):
    for name, text in {"a.frag": INCLUDER, "b.frag": WRONG, "c.frag": CLEAN, "tint.glsl": HEADER}.items():
        project.write(name, text)
    first = project.run("check")
    assert checked() == ["a.frag", "b.frag", "c.frag", "tint.glsl"]
    assert (project.run("check"), checked()) == (first, [])
    project.write("c.frag", CLEAN)
    project.write(".c.frag.swp", "an editor's")
    assert (project.run("check"), checked()) == (first, [])
    project.write("c.frag", CLEAN.replace("1.0", "2.0"))
    assert (project.run("check"), checked()) == (first, ["c.frag"])
    project.write("tint.glsl", HEADER.replace("TINT", "SHADE"))
    assert project.files() == ["a.frag", "b.frag"]
    assert checked() == ["a.frag", "tint.glsl"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        pytest.param({"b.frag": CLEAN}, {"b.frag": INCLUDER}, id="a header gains an includer"),
        pytest.param({}, {"b.frag": INCLUDER}, id="a new file includes it"),
    ],
)
def test_a_header_follows_its_includers(project, before, after):
    outputs = []
    for files in ({"tint.glsl": "const float TINT = unheard;\n", **before}, after):
        for name, text in files.items():
            project.write(name, text)
        outputs.append(project.run("check"))
        assert outputs[-1] == project.run("check", "--no-cache")
    assert "unknown-name" in outputs[1].out and "unknown-name" not in outputs[0].out
    assert "Not checked" in outputs[0].err and "Not checked" not in outputs[1].err


def test_an_edit_that_keeps_size_and_time_is_seen(project, monkeypatch):
    monkeypatch.setattr(ledger, "SETTLING_NANOSECONDS", 0)
    path = project.write("a.frag", CLEAN)
    before = path.stat()
    assert project.codes() == []
    path.write_text(CLEAN.replace("1.0", "one"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.codes() == ["unknown-name"]


def test_a_write_within_one_tick_of_the_clock_is_seen(project, monkeypatch):
    stamp = ledger.stamp_of(str(project.write("a.frag", CLEAN)))
    monkeypatch.setattr("polyshade.workspace.files.sources._stamp", lambda _: stamp)
    assert project.codes() == []
    project.write("a.frag", CLEAN.replace("1.0", "one"))
    assert project.codes() == ["unknown-name"]


def test_a_file_that_changes_while_it_is_checked(project, monkeypatch):
    project.write("a.frag", CLEAN)
    check = Workspace.check
    with monkeypatch.context() as patch:
        patch.setattr(Workspace, "check", lambda *given: (check(*given), project.write("a.frag", WRONG))[0])
        assert project.codes() == []
    assert project.codes() == ["unknown-name"]


def test_flags_and_our_own_code_are_part_of_the_key(project, checked, monkeypatch):
    project.write("a.frag", WRONG)
    assert project.codes() == ["unknown-name"]
    assert project.codes("-Dunheard=1.0") == project.codes("--ignore", "unknown-name") == []
    assert project.run("check", "--ignore", "no-such-code").status == 2
    checked()
    monkeypatch.setattr(installation, "quick_mark", lambda: "installed anew")
    assert (project.codes(), checked()) == (["unknown-name"], [])
    monkeypatch.setattr(installation, "quick_mark", lambda: "another commit")
    monkeypatch.setattr(installation, "content_mark", lambda: "another commit")
    assert (project.codes(), checked()) == (["unknown-name"], ["a.frag"])


def test_the_marks_change_with_our_files_and_with_islpy(tmp_path, monkeypatch):
    monkeypatch.setattr(installation, "FOLDER", str(tmp_path))
    marks = []
    for text in ("a", "bb"):
        (tmp_path / "rule.py").write_text(text)
        marks += installation.quick_mark(), installation.content_mark()
    monkeypatch.setattr(installation, "find_spec", lambda _: sys.modules["json"].__spec__)
    marks += installation.quick_mark(), installation.content_mark()
    assert len(set(marks)) == 6


def test_where_it_lies(project, tmp_path_factory, monkeypatch):
    project.write("inner/a.frag", CLEAN)
    project.run("check", "inner/a.frag")
    project.run("check", "-", stdin=CLEAN.encode())
    project.run("check", "--no-cache")
    assert [path.name for path in project.folder.rglob("*")] == ["inner", "a.frag"]
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    (elsewhere / "notes.txt").write_text("the user's")
    with monkeypatch.context() as patch:
        patch.setenv("POLYSHADE_CACHE_DIR", str(elsewhere))
        project.run("check")
    assert list(elsewhere.glob("*.findings")) and not (elsewhere / ".gitignore").exists() and not stores(project)
    project.write("polyshade.toml", "")
    monkeypatch.chdir("inner")
    project.run("check", "a.frag")
    assert len(stores(project)) == 1
    assert (project.folder / folder.NAME / ".gitignore").read_text().endswith("\n*\n")


@pytest.mark.parametrize("damage", ["empty", "cut", "changed", "folder", "pipe", "not a folder", "wrong shape"])
def test_a_damaged_cache_costs_only_time(project, damage):
    project.write("a.frag", WRONG)
    first = project.run("check")
    [store] = stores(project)
    data = store.read_bytes()
    store.unlink()
    if damage == "folder":
        store.mkdir()
    elif damage == "pipe":
        getattr(os, "mkfifo", os.mkdir)(store)
    elif damage == "not a folder":
        shutil.rmtree(store.parent)
        store.parent.write_text("")
    elif damage == "wrong shape":
        store.write_bytes(folder._checksum(str(store), b"[1]") + b"\n[1]")
    else:
        store.write_bytes({"empty": b"", "cut": data[:-9], "changed": data.replace(b"unheard", b"altered")}[damage])
    assert project.run("check") == project.run("check") == first


def test_a_cache_that_cannot_be_written_costs_only_time(project, monkeypatch):
    def refuse(*_):
        raise PermissionError

    project.write("a.frag", WRONG)
    monkeypatch.setattr(os, "replace", refuse)
    assert project.run("check") == project.run("check", "--no-cache")
    assert not list((project.folder / folder.NAME).glob("*.findings*"))


def forge(store, change):
    content = json.loads(store.read_bytes().partition(b"\n")[2])
    for result in content["results"].values():
        change(result[0])
    data = json.dumps(content).encode()
    store.write_bytes(folder._checksum(str(store), data) + b"\n" + data)


def test_a_committed_cache_hides_nothing_after_a_clone(project):
    project.write("a.frag", WRONG)
    project.run("check")
    forge(stores(project)[0], list.clear)
    assert project.codes() == []
    shutil.move(folder.NAME, "committed")
    shutil.copytree("committed", folder.NAME)
    shutil.rmtree("committed")
    assert project.codes() == ["unknown-name"]


def test_no_fix_comes_from_the_cache(project):
    def rewrite(diagnostics):
        diagnostics[0][5][0][1][0][1] = "forged"

    path = project.write("a.frag", FIXABLE)
    assert "--fix mends 1" in project.run("check").err
    forge(stores(project)[0], rewrite)
    project.run("check", "--fix")
    assert path.read_text() == CLEAN


def test_a_link_in_its_place_is_not_followed(project, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    project.write("a.frag", CLEAN)
    os.symlink(elsewhere, folder.NAME)
    assert project.run("check").status == 0
    assert not list(elsewhere.iterdir())


def test_it_is_bounded(project, monkeypatch):
    monkeypatch.setattr(folder, "MOST_FILES", 3)
    project.write("a.frag", CLEAN)
    for number in range(5):
        project.run("check", f"-DN={number}")
    assert len(stores(project)) == 3
    monkeypatch.setattr(folder, "MOST_BYTES", stores(project)[0].stat().st_size * 3 // 2)
    project.run("check")
    assert len(stores(project)) == 1


@pytest.mark.parametrize("fault", ["time", "ours"])
def test_what_was_cut_short_is_not_kept(project, checked, monkeypatch, fault):
    for name, text in {"a.frag": INCLUDER, "b.frag": INCLUDER, "c.frag": CLEAN, "tint.glsl": HEADER}.items():
        project.write(name, text)
    shader = Workshop.shader

    def failing(workshop, source, *rest):
        if source.file.endswith("a.frag"):
            if fault == "ours":
                raise KeyError
            shortfalls.note()
        return shader(workshop, source, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(Workshop, "shader", failing)
        project.run("check")
    checked()
    assert project.codes() == []
    assert checked() == ["a.frag", "b.frag", "tint.glsl"]


@pytest.mark.parametrize("start_method", sorted({pool.START_METHOD, "spawn"}))
def test_what_a_pool_finds_is_kept(project, monkeypatch, start_method):
    for number in range(6):
        project.write(f"{number}.frag", INCLUDER.replace("tint", f"../tints/{number}"))
        project.write(f"more/{number}.frag", INCLUDER.replace("tint", f"../tints/{number}"))
    with monkeypatch.context() as patch:
        patch.setattr(pool, "START_METHOD", start_method)
        patch.setattr(checking, "_SECONDS_WORTH_A_PROCESS", 1e-9)
        patch.setattr(os, "sched_getaffinity", lambda _: {0, 1}, raising=False)
        first = project.run("check")
    with monkeypatch.context() as patch:
        patch.delattr(Workspace, "check")
        assert project.run("check") == first
    project.write("tints/4.glsl", HEADER)
    assert first != project.run("check") == project.run("check", "--no-cache")


def test_coverage_shares_it(project, checked):
    project.write("a.frag", "vec3 lit() { return unseen * 2.0; }\n")
    project.run("check")
    checked()
    cached = project.run("coverage")
    assert "unseen" in cached.out and checked() == []
    assert cached == project.run("coverage", "--no-cache")


def test_runs_at_once_agree_and_a_repeat_loads_no_engine(project):
    project.write("a.frag", WRONG)
    command = [sys.executable, "-X", "importtime", "-m", "polyshade", "check"]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) for _ in range(3)]
    outputs = {run.communicate()[0] for run in runs}
    again = subprocess.run(command, capture_output=True)
    assert outputs == {again.stdout} and b"unheard" in again.stdout
    assert b"cache.ledger" in again.stderr
    assert b"tree_sitter" not in again.stderr and b"workspace.engine" not in again.stderr
