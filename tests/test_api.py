import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from polyshade import api
from polyshade.glsl.nodes import Binary, Symbol

MANUAL = Path(__file__).parent.parent / "docs" / "api.md"
SLIP = "#version 450\nout float x;\nvoid main() { x = GAIN; }\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("example", re.findall(r"(?s)```python\n(.*?)```", MANUAL.read_text("utf-8")), ids=len)
def test_the_manuals_examples_run(example):
    assert "assert" in example
    exec(example, {})


def test_the_manual_names_the_whole_surface():
    assert [name for name in api.__all__ if name.lower() not in MANUAL.read_text("utf-8").lower()] == []


@pytest.mark.parametrize("text", [SLIP, "\ufeff" + SLIP, SLIP.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_text_is_checked_as_its_file_would_be(tmp_path, text):
    [finding] = api.check_text(text, "a.frag")
    assert finding.place == (str(tmp_path / "a.frag"), 3, 19, 3, 23)
    assert str(finding).startswith(f"{tmp_path / 'a.frag'}:3:19: error[unknown-name]: ")


def test_options_and_settings_apply(tmp_path):
    assert api.check_text(SLIP, "a.frag", defines={"GAIN": 0.5}) == []
    assert api.check_text(SLIP, "a.frag", defines={"GAIN": False}, ignore=["unknown-name"]) == []
    (tmp_path / "polyshade.toml").write_text("defines = { GAIN = 1.0 }")
    assert api.check_text(SLIP, "a.frag") == []
    assert [one.code for one in api.check_text(SLIP, "a.frag", isolated=True)] == ["unknown-name"]


def test_paths_are_walked_and_a_missing_one_is_a_finding(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/a.frag").write_text(SLIP)
    (tmp_path / "deep/b.isl").write_text("{ [i] : i < n }")
    assert [Path(one.place.file).name for one in api.check_paths("deep")] == ["a.frag", "b.isl"]
    assert [one.code for one in api.check_paths([tmp_path / "gone.frag"])] == ["unreadable-file"]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"stag": "frag"}, TypeError),
        ({"select": "all"}, TypeError),
        ({"stage": "pixel"}, ValueError),
        ({"select": ["unknown-nam"]}, ValueError),
        ({"ignore": ["internal-error"]}, ValueError),
    ],
)
def test_a_wrong_option_is_refused(options, error):
    with pytest.raises(error):
        api.check_text(SLIP, **options)


def test_nodes_lead_back_to_headers_and_macro_uses(tmp_path):
    (tmp_path / "gain.glsl").write_text("#define TWICE(v) (v + v)\nuniform float gain;\n")
    text = '#version 450\n#include "gain.glsl"\nout float x;\nvoid main() { x = TWICE(gain); }\n'
    [shader] = api.read_shaders("a.frag", text)
    assert (shader.stage, str(shader.version)) == ("frag", "GLSL 4.50")
    declared = next(node for node in shader.walk() if isinstance(node, Symbol))
    assert shader.place(declared) == (str(tmp_path / "gain.glsl"), 2, 15, 2, 19)
    total = next(node for node in shader.walk() if isinstance(node, Binary) and node.op == "+")
    assert shader.place(total).line == 4
    with pytest.raises(ValueError, match="not part"):
        api.read_shaders("b.frag", SLIP)[0].place(total)


def test_what_gives_no_nodes_says_why(tmp_path):
    with pytest.raises(api.NotChecked, match="unreadable-file"):
        api.read_shaders("gone.frag")
    with pytest.raises(api.NotChecked, match="nested"):
        api.read_shaders("a.frag", "float x = " + "(" * 300 + "1.0" + ")" * 300 + ";")
    (tmp_path / "a.isl").write_text("{ [i] }")
    with pytest.raises(api.NotChecked, match="not a GLSL file"):
        api.read_shaders("a.isl")


def test_threads_get_the_same_findings():
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: api.check_text(SLIP, "a.frag"), range(8)))
    assert results == [api.check_text(SLIP, "a.frag")] * 8
