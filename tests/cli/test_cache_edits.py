"""Whatever is edited between runs, the cache changes nothing in the output."""

import json
import os
import shutil
import sys
from pathlib import Path
from random import Random

import pytest

from polyshade.cli import checking
from polyshade.source.installed import is_users_file
from polyshade.workspace.cache import ledger

PROJECT = Path(__file__).parent.parent / "fuzz" / "project"
OUT = "#version 450\nlayout(location = 0) out vec4 color;\n"
IN = "#version 450\nlayout(location = 0) in vec3 at;\nlayout(location = 0) out vec4 color;\n"
VERTEX = "#version 450\nlayout(location = 0) out {} at;\nvoid main() {{ at = {}(0); gl_Position = vec4(0); }}\n"
ENGINE = "title = 'Own'\nhints = ['//own']\n[[signs]]\nsays = 'it says so'\ntext = '//own'\n"
SETTINGS = "engine-files = ['own.toml']\n"


class Link(str):
    """Where it leads."""


# Each file is one of its forms in turn, `None` for absent; a pair replaces a part of the project's own file.
FORMS = {
    "polyshade.toml": [
        *[SETTINGS + more for more in ("", "include = ['alt']", "exclude = ['web']", "defines = { GROUP = 0.5 }")],
        SETTINGS + "programs = [['water.vert', 'solo/sky.frag']]",
        SETTINGS + "prelude = 'alt/first.glsl'",
        SETTINGS + "include = ['notes']",
    ],
    "solo/polyshade.toml": [None, None, "ignore = ['unknown-name']", "nonsense"],
    ".gitignore": [None, "passes/\n", "web\n", "*.vert\n"],
    ".git/info/exclude": [None, None, "solo/\n"],
    "notes": [None, "a file, where the settings may want a folder"],
    "own.toml": [ENGINE + "[[preludes]]\nfile = 'own/before.txt'\n", ENGINE],
    "own/before.txt": ["uniform float glow;\n", "uniform vec2 glow;\n"],
    "own/lit.frag": ["#version 330\n//own\nout float color;\nvoid main() { color = glow; }\n"],
    "alt/first.glsl": ["const float FIRST = 1.0;\n", "const float PI = 3.0;\n", None],
    "alt/pick.glsl": ["const float PICK = 1.0;\n", "const vec2 PICK = vec2(1);\n"],
    "lib/pick.glsl": [None, "const float PICK = 1.0;\n", "const bool OTHER = true;\n", Link("../alt/pick.glsl")],
    "linked": [None, Link("alt"), Link("lib")],
    "lib/units.glsl": [("", ""), ("PI", "TAU"), ("float PI", "vec2 PI"), None],
    "lib/light.glsl": [("", ""), ("light.power", "light.powr"), ("0.0)", "FLOOR)")],
    "lib/shared.h": ["float halved(float x) { return x * HALF; }\n", "float halved(int x) { return 1.0; }\n"],
    "CMakeLists.txt": [("", ""), ("GROUP=16", "GROUP=0"), ("-DQUALITY=2", "-DFOG"), None],
    "solo/Makefile": [None, "all:\n\tglslc -DHALF=0.5 -DLEVEL=2 user.frag\n"],
    "water.vert": [("", ""), ("out vec3 normal", "out vec2 normal"), ("float time;", "float time, more;"), None],
    "water.frag": [("", ""), ('#include "lib/light.glsl"', ""), ("#include", "#define FLOOR 0.0\n#include")],
    "web/app.js": [("", ""), ('"exposure"', '"exposur"'), ("vec4(exposure)", "vec4(gain)")],
    "web/host.js": [
        None,
        "const defines = { SHADOWS: 1 };",
        "const defines = { SHADOW: 1 };",
        'const head = "uniform float brightnes;";',
        'const head = "#define LEVEL 2\\n#define HALF 0.5";',
    ],
    "solo/sky.frag": [IN + "void main() { color = vec4(at, 1); }\n"],
    "solo/sky.vert": [None, VERTEX.format("vec3", "vec3"), VERTEX.format("vec2", "vec2")],
    "solo/other.vert": [None, VERTEX.format("vec3", "vec3")],
    "solo/shadow.frag": [OUT + "void main() {\n#ifdef SHADOW\ncolor = vec4(LEVEL);\n#endif\n}\n"],
    "solo/bare.frag": ["uniform float brightness;\nvoid main() { gl_FragColor = vec4(brightnes); }\n"],
    "solo/user.frag": [
        OUT + '#include "../lib/shared.h"\nvoid main() { color = vec4(halved(1.0)); }\n',
        OUT + '#include "pick.glsl"\nvoid main() { color = vec4(PICK); }\n',
        OUT + '#include "../linked/pick.glsl"\nvoid main() { color = vec4(PICK); }\n',
        OUT + '#include "loose.glsl"\nvoid main() { color = vec4(loose()); }\n',
        None,
    ],
    "solo/loose.glsl": ["float loose() { return missing; }\n", "#define SHADOWS\nfloat loose() { return 1.0; }\n"],
    "solo/stray.shd": [None, OUT + "void main() {}\n", "no shader at all"],
}
COMMANDS = [["check"]] * 5 + [["check", "solo"], ["check", "lib/light.glsl"], ["coverage", "--format", "json"]]


def put(folder, name, form):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    if form is None or isinstance(form, Link) or path.is_symlink():
        path.unlink(missing_ok=True)
    if isinstance(form, Link):
        path.symlink_to(form)
    elif form is not None:
        path.write_text(form if isinstance(form, str) else (PROJECT / name).read_text().replace(*form))


@pytest.fixture
def folder(project, monkeypatch):
    monkeypatch.setattr(checking, "_MOST_PROCESSES", 1)
    shutil.copytree(PROJECT, project.folder, dirs_exist_ok=True)
    for name, forms in FORMS.items():
        put(project.folder, name, forms[0])
    return project.folder


@pytest.mark.parametrize("seed", range(int(os.environ.get("CACHE_SEEDS", 2))))
def test_the_cached_result_equals_a_fresh_one(project, folder, monkeypatch, seed):
    random = Random(seed)
    if seed % 2:
        monkeypatch.setattr(ledger, "SETTLING_NANOSECONDS", 0)
    edits = [(name, form) for name, forms in FORMS.items() if len(forms) > 1 for form in forms]
    outputs = set()
    for name, form in random.sample(edits, 36):
        put(folder, name, form)
        command = random.choice(COMMANDS)
        fresh = project.run(*command, "--no-cache")
        assert project.run(*command) == fresh, (name, form)
        assert "internal-error" not in fresh.out
        outputs.add(fresh)
    assert len(outputs) > 12


def test_all_that_a_run_looks_at_is_in_the_ledger(project, folder, cache_folder, monkeypatch):
    """A look that goes past `Sources` would be a stale result some day."""
    looked_at = set()

    def noting(function):
        def look(path=".", *rest, **keywords):
            if isinstance(path, str) and "workspace/cache" not in sys._getframe(1).f_code.co_filename:
                looked_at.add(os.path.normpath(os.path.abspath(path)))
            return function(path, *rest, **keywords)

        return look

    for name in ("linked", "solo/stray.shd", "solo/sky.vert", "web/host.js", "polyshade.toml"):
        put(folder, name, FORMS[name][1])
    with monkeypatch.context() as patch:
        for name in ("stat", "lstat", "scandir", "listdir"):
            patch.setattr(os, name, noting(getattr(os, name)))
        patch.setattr("builtins.open", noting(open))
        project.run("check")
    [store] = cache_folder.glob("*.findings")
    looks = json.loads(store.read_bytes().partition(b"\n")[2])["looks"]
    known = {os.path.normpath(key[1:]) for key in looks}
    known |= {os.path.join(key[1:], ".git") for key in looks if key[0] == ledger.PLACE}
    known.add(str(folder / "linked"))
    ours = {path for path in looked_at if is_users_file(path) and path.startswith(str(folder))}
    assert len(ours) > 50 and not ours - known
