import subprocess
import sys

from tests.imports import PACKAGE, between_folders, circles, imports

LAYERS = {
    "source": 0, "syntax": 1, "polyhedra": 2, "glsl": 3, "isl": 3, "workspace": 4, "ide": 5,
    "lsp": 6, "cli": 7, "api": 8,
}  # fmt: skip
SOLE_IMPORTERS = {"islpy": "polyhedra", "pygls": "lsp", "lsprotocol": "lsp"}


def layer_of(module):
    top, layer, *_ = (*module.split("."), None)
    return layer if top == "polyshade" and layer in LAYERS else None


def edges():
    return [(module, other) for module, others in imports().items() if layer_of(module) for other in others]


def test_everything_is_in_a_layer():
    assert {path.stem for path in PACKAGE.iterdir() if path.stem[0] != "_" and path.stem != "py"} == set(LAYERS)


def test_a_layer_imports_only_those_below_it():
    across = [(one, other) for one, other in edges() if layer_of(other) not in (None, layer_of(one))]
    assert [(one, other) for one, other in across if LAYERS[layer_of(other)] >= LAYERS[layer_of(one)]] == []


def test_each_heavy_library_has_one_importer():
    heavy = [(one, SOLE_IMPORTERS[top]) for one, other in edges() if (top := other.split(".")[0]) in SOLE_IMPORTERS]
    assert [one for one, layer in heavy if layer_of(one) != layer] == []


def test_no_modules_and_no_folders_import_each_other():
    assert [*circles(imports()), *circles(between_folders(imports()))] == []


def test_a_circle_would_be_seen():
    graph = {"p.a.x": {"p.b.y"}, "p.b.z": {"p.a.w"}, "p.b.y": set(), "p.a.w": set()}
    assert (len(list(circles(graph))), len(list(circles(between_folders(graph))))) == (0, 1)


def test_check_loads_no_heavy_library(tmp_path):
    shader = tmp_path / "a.frag"
    shader.write_text("#version 450\nout float x;\nvoid main() { for (int i = 0; i < 4; i++) x = sin(i); }\n")
    command = [sys.executable, "-X", "importtime", "-m", "polyshade", "check", str(shader)]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "tree_sitter" in imports
    assert not [library for library in SOLE_IMPORTERS if library in imports]
