import ast
import subprocess
import sys
from pathlib import Path

import pytest

import polyshade

PACKAGE = Path(polyshade.__file__).parent
LAYERS = {"source": 0, "syntax": 1, "polyhedra": 2, "glsl": 3, "isl": 3, "workspace": 4, "ide": 5, "lsp": 6, "cli": 7}
SOLE_IMPORTERS = {"islpy": "polyhedra", "pygls": "lsp", "lsprotocol": "lsp"}


def imported_modules(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path}: a relative import hides its layer"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_every_folder_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_those_below_it(layer):
    for path in (PACKAGE / layer).rglob("*.py"):
        for module in imported_modules(path):
            top, inner, *_ = (*module.split("."), "")
            assert SOLE_IMPORTERS.get(top, layer) == layer, f"{path} imports {module}"
            if top == "polyshade" and inner in LAYERS and inner != layer:
                assert LAYERS[inner] < LAYERS[layer], f"{path} imports {module}"


def test_check_loads_no_heavy_library(tmp_path):
    shader = tmp_path / "a.frag"
    shader.write_text("#version 450\nout float x;\nvoid main() { for (int i = 0; i < 4; i++) x = sin(i); }\n")
    command = [sys.executable, "-X", "importtime", "-m", "polyshade", "check", str(shader)]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "tree_sitter" in imports
    assert not [library for library in SOLE_IMPORTERS if library in imports]
