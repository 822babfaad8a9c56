import gc
import os
import random
import shutil
import weakref

from polyshade.glsl import analysis
from polyshade.workspace.engine import Workspace

MAIN = '#version 450\n#include "lib/a.glsl"\nvoid main() { gl_FragDepth = level(); }\n'
LEVEL = "float level() { return 0.5; }\n"
TEXTS = {"main.frag": MAIN, "lib/a.glsl": LEVEL, "other.frag": "#version 450\nvoid main() {}\n"}


def test_an_unsaved_header_counts_until_it_is_closed(project):
    files = project(TEXTS)
    other = files.analyse("other.frag")
    assert files.found("main.frag") == []
    assert files.names(files.workspace.set_buffer(files.path("lib/a.glsl"), "")) == ["main.frag"]
    assert files.found("main.frag") == ["main.frag:3 unknown-name"]
    assert files.names(files.workspace.close_buffer(files.path("lib/a.glsl"))) == ["main.frag"]
    assert files.found("main.frag") == []
    assert files.analyse("other.frag") is other


def test_a_header_follows_its_includer(project):
    files = project({**TEXTS, "lib/a.glsl": "float level() { return gain; }\n"})
    assert files.found("lib/a.glsl") == ["lib/a.glsl:1 unknown-name"]
    stale = files.workspace.set_buffer(files.path("main.frag"), MAIN.replace("#include", "float gain;\n#include"))
    assert "lib/a.glsl" in files.names(stale)
    assert files.found("lib/a.glsl") == []


def test_polling_notices_files_that_change_come_and_go(project):
    files = project(TEXTS)
    assert files.found("main.frag") == []
    assert files.workspace.poll() == set()
    shutil.rmtree(files.path("lib"))
    assert files.names(files.workspace.poll()) == ["main.frag"]
    assert files.found("main.frag") == ["main.frag:2 include-not-found"]
    files.write("lib/a.glsl", "int level;\n")
    assert files.names(set().union(*[files.workspace.poll(1) for _ in range(100)])) == ["main.frag"]
    assert [line.split()[0] for line in files.found("main.frag")] == ["main.frag:3"]


def test_polling_notices_a_new_includer_and_new_settings(project):
    files = project({"lib/a.glsl": "float level() { return GAIN; }\n"})
    assert files.found("lib/a.glsl") == []
    files.write("main.frag", MAIN)
    assert files.names(files.workspace.poll()) == ["lib/a.glsl"]
    assert files.found("lib/a.glsl") == ["lib/a.glsl:1 unknown-name"]
    files.write("polyshade.toml", "defines = { GAIN = 0.5 }")
    assert files.names(files.workspace.poll()) == ["lib/a.glsl", "main.frag"]
    assert files.found("lib/a.glsl") == []


def test_a_watcher_may_name_only_the_folder_that_moved(project):
    files = project(TEXTS)
    files.found("main.frag")
    os.rename(files.path("lib"), files.path("old"))
    assert files.names(files.workspace.changed_on_disk([files.path("lib")])) == ["main.frag"]


def test_saving_an_open_file_changes_nothing(project):
    files = project(TEXTS)
    files.workspace.set_buffer(files.path("main.frag"), MAIN + "\n")
    analysis = files.analyse("main.frag")
    files.write("main.frag", MAIN + "\n")
    assert files.workspace.changed_on_disk([files.path("main.frag")]) == set()
    assert files.analyse("main.frag") is analysis


def test_an_untitled_buffer_lies_in_the_first_root(project):
    workspace = project({**TEXTS, "polyshade.toml": 'stage = "frag"'}).workspace
    workspace.set_buffer("untitled:1", MAIN + "int x = 0.5;\n", "glsl")
    assert [one.code for one in workspace.analyse("untitled:1").diagnostics] == ["type-mismatch"]
    workspace.set_buffer("untitled:2", "{ [i] : i > 0 }")
    assert workspace.analyse("untitled:2").language == "isl"


def test_an_includer_in_another_root(project):
    files = project({"one/.git/HEAD": "", "one/a.glsl": LEVEL, "two/main.frag": MAIN.replace("lib/", "../one/")})
    files.workspace.set_roots([files.path("one")])
    assert files.analyse("one/a.glsl").includers == ()
    files.workspace.set_roots([files.path("one"), files.path("two")])
    assert files.names(files.analyse("one/a.glsl").includers) == ["two/main.frag"]


def test_no_question_waits_for_the_index(project):
    many = {f"many/{n}/a.frag": "" for n in range(700)}
    files = project({**many, "a/main.frag": MAIN.replace("lib/", "../lib/"), "lib/a.glsl": LEVEL})
    steps = files.workspace.index()
    next(steps)
    assert files.analyse("lib/a.glsl").includers == ()
    assert files.names(set().union(*steps)) == ["lib/a.glsl"]
    assert files.names(files.analyse("lib/a.glsl").includers) == ["a/main.frag"]


def test_a_keystroke_checks_one_function_and_old_work_is_freed(project):
    files = project({})
    functions = "".join(f"float f{n}() {{ return {n}.0; }}\n" for n in range(20))
    units = []
    for step in range(30):
        files.workspace.set_buffer(files.path("a.frag"), f"#version 450\n{functions}void main() {{ {step}; }}\n")
        unit = files.analyse("a.frag").units[0]
        assert step == 0 or len(unit.checked_afresh) == 1
        units.append(weakref.ref(unit))
    gc.collect()
    assert sum(unit() is not None for unit in units) == 1


def test_trees_of_closed_files_are_not_all_kept(project):
    files = project({f"{n}.frag": f"#version 450\nvoid main() {{ {n}; }}\n" for n in range(100)})
    units = [weakref.ref(files.workspace.analyse(file).units[0]) for file in files.workspace.files()]
    gc.collect()
    assert sum(unit() is not None for unit in units) < 50


def test_a_failure_stays_in_its_file(project, monkeypatch):
    analyse = analysis.analyse

    def failing(file, *rest):
        return 1 // 0 if file.endswith("other.frag") else analyse(file, *rest)

    monkeypatch.setattr(analysis, "analyse", failing)
    files = project(TEXTS, select=("unused-variable",))
    assert files.found("other.frag") == ["other.frag:1 internal-error"]
    assert files.found("main.frag") == []


def test_after_any_changes_the_answers_are_those_of_a_fresh_workspace(project):
    versions = {
        "main.frag": [MAIN, MAIN.replace("#include", "float gain;\n#include"), "#version 450\nvoid main() {}\n"],
        "sub/b.vert": ['#version 450\n#include "../lib/b.glsl"\nvoid main() {}\n', ""],
        "lib/a.glsl": [LEVEL, '#include "b.glsl"\n' + LEVEL, "float level() { return gain; }\n"],
        "lib/b.glsl": ["float b = gain;\n", "float b() { return gl_FragCoord.x; }\n", ""],
        "polyshade.toml": ["", "defines = { gain = 1.0 }", 'ignore = ["unknown-name"]'],
    }
    files = project({})
    chance = random.Random(3)
    buffers, before = {}, {}
    for _ in range(150):
        name = chance.choice(list(versions))
        file, text, action = files.path(name), chance.choice(versions[name]), chance.randrange(5)
        if action == 0:
            buffers[file] = text
            stale = files.workspace.set_buffer(file, text)
        elif action == 1:
            buffers.pop(file, None)
            stale = files.workspace.close_buffer(file)
        else:
            if action > 2:
                files.write(name, text)
            elif os.path.exists(file):
                os.remove(file)
            stale = files.workspace.changed_on_disk([file, os.path.dirname(file)])
        fresh = Workspace([str(files.folder)])
        for open_file, content in buffers.items():
            fresh.set_buffer(open_file, content)
        for shader in map(files.path, list(versions)[:4]):
            found = files.workspace.check(shader).diagnostics
            assert found == fresh.check(shader).diagnostics
            assert shader in stale or before.get(shader, found) == found
            before[shader] = found
