import pytest

from polyshade.cli.main import main
from tests.benchmarks.shaders import includers, layers, long_function, macro_tokens, shader, table
from tests.benchmarks.typist import Typist


@pytest.mark.parametrize("lines", [40, 53, 1000])
def test_a_generated_shader_has_the_stated_length(lines):
    assert shader(lines, lines).count("\n") == lines


def test_generated_shaders_have_no_errors_or_warnings(tmp_path):
    for name, text in (
        includers(2, 200)
        | {
            "large.frag": shader(1000),
            "function.frag": long_function(100),
            "table.frag": table(5),
            "layers.frag": layers(5),
            "macros.frag": macro_tokens(2),
        }
    ).items():
        (tmp_path / name).write_text(text)
    assert main(["check", "--fail-on", "warning", str(tmp_path)]) == 0


def test_the_typist_gets_an_answer_to_every_key(tmp_path):
    (tmp_path / "a.frag").write_text(shader(100))
    with Typist(tmp_path / "a.frag") as typist:
        for _ in range(60):
            typist.keystroke_then("hover")
        assert typist.answered == 60
