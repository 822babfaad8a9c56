import json

import pytest

from polyshade.workspace.embedded import regions
from polyshade.workspace.embedded.notebook import Place, Places, cell_regions
from polyshade.workspace.engine import Workspace
from tests.workspace.embedded.hosts import assert_underlined, diagnostics

IMPORT = "from islpy import Set as S\n"
SLIP = 'S("{ [i] : i < «n» }")'
SHADER = 'fs = """#version 330\nout vec4 c;\nvoid main() { c = vec4(GAIN); }\n"""'


def notebook(*cells, language="python", split=True):
    written = [
        {"cell_type": "code", "outputs": [], "source": cell.splitlines(keepends=True) if split else cell}
        if isinstance(cell, str)
        else cell
        for cell in cells
    ]
    text = json.dumps({"cells": written, "metadata": {"language_info": {"name": language}}}, indent=1)
    return text.replace("\\u00ab", "«").replace("\\u00bb", "»")


@pytest.mark.parametrize("split", [True, False])
@pytest.mark.parametrize(
    "cells",
    [
        [IMPORT, SLIP],
        [IMPORT, 'text = "{ [i] : i < «n» }"', "S(text)"],
        [IMPORT + '# é 😀\nS("""{ [i] :\n\ti > 0 /\\\\ \n i < «n» }""")'],
        [IMPORT + 'S(f"{{ [i] : i > {low} and "\n  "i < «n» }")'],
        ["%matplotlib inline\n!pip install islpy # it's (needed\n" + IMPORT, f"files = !ls '\nS?\n{SLIP}"],
        [IMPORT, f"%time s = {SLIP}"],
        [IMPORT, f"s = %timeit -n 3 -o {SLIP}"],
        [IMPORT, f"%%timeit -r 1\n{SLIP}"],
        [IMPORT, f"if True:\n    %cd /\n    {SLIP}"],
        [IMPORT, '%%bash\nS("{ oops")', '%%writefile a.py\nS("{ oops")', SLIP],
        [IMPORT, 'notes = """never closed', SLIP],
        [IMPORT, 'S("{ [i] : i < «n» and i > %d }"\n  % 3)'],
        [IMPORT, 'S("""{ [i] : i\n% 2 = 0 and i\n!= «n» }""")'],
        [IMPORT, {"cell_type": "markdown", "source": ['S("{ oops")']}, "", SLIP],
        [IMPORT, {"cell_type": "code", "source": [], "outputs": [{"source": 'S("{ oops")'}]}, SLIP],
        [SHADER.replace("GAIN", "«GAIN»")],
        [SHADER, 'fs.replace("GAIN", "1.0")'],
    ],
)
def test_cells_are_one_program(cells, split):
    assert_underlined("a.ipynb", notebook(*cells, split=split))


def test_format_3():
    cells = [{"cell_type": "code", "input": [IMPORT, SLIP]}]
    assert_underlined("a.ipynb", json.dumps({"worksheets": [{"cells": cells}]}, ensure_ascii=False))


def test_the_kernel_tells_the_language():
    assert_underlined("a.ipynb", notebook('isl::set s(ctx, "{ [i] : i < «n» }");', language="C++17"))
    assert regions("a.ipynb", notebook('isl.set("{ oops")', language="julia")) == []


def test_a_fix_is_spelled_for_python_and_for_json():
    text = notebook("import islpy", 'islpy.Schedule("domain: { A[i] }")')
    [found] = diagnostics("a.ipynb", text)
    for span, replacement in sorted(found.fixes[0].edits, reverse=True):
        text = text[: span.start] + replacement + text[span.end :]
    assert json.loads(text)["cells"][1]["source"] == ['islpy.Schedule("domain: \\"{ A[i] }\\"")']


def test_people_get_the_cell_and_its_line():
    text = notebook({"cell_type": "markdown", "source": "# Sets"}, IMPORT, '\nS("{ [i] : i < n }")')
    [found] = diagnostics("a.ipynb", text)
    assert Places(text).of(found.span.start) == Place(cell=3, line=2, column=16)
    assert Places(text).of(0) is None


def test_one_cell_in_its_own_offsets():
    cell = '%time S("{ [i] }")'
    [region] = cell_regions("cell", cell, [IMPORT, 'S("{ [j] }")'], ['S("{ [k] }")'])
    assert (region.reader, cell[region.span.start : region.span.end]) == ("Set", "{ [i] }")


@pytest.mark.parametrize("text", [notebook(IMPORT)[:-3], '["islpy"]', "", "hello", "<<<<<<< ours\n" + notebook(IMPORT)])
def test_a_damaged_notebook_is_not_called_clean(text):
    workspace = Workspace(isolated=True)
    workspace.set_buffer("a.ipynb", text)
    assert [found.code for found in workspace.analyse("a.ipynb").diagnostics] == ["unreadable-file"]


def test_a_walk_takes_notebooks_and_not_their_checkpoints_or_empty_files(tmp_path):
    (tmp_path / ".ipynb_checkpoints").mkdir()
    for name in ("a.ipynb", ".ipynb_checkpoints/a-checkpoint.ipynb"):
        (tmp_path / name).write_text(notebook(IMPORT))
    (tmp_path / "empty.ipynb").touch()
    assert list(Workspace([str(tmp_path)], isolated=True).files()) == [str(tmp_path / "a.ipynb")]
