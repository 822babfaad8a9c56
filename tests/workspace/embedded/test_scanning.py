import random
import re

import tree_sitter_javascript

from polyshade.syntax.parsing import Grammar
from polyshade.workspace.embedded import regions, scanning
from polyshade.workspace.embedded.scanning import Scan

WORDS = ["glsl", "`", " ", "\n", "a", "+", "name", "x" * 9]
PATTERNS = (re.compile(r"\bglsl ?`"), re.compile(r"\+ ?(name)\b"))


def test_searches_after_an_edit_equal_those_of_the_whole_text(monkeypatch):
    monkeypatch.setattr(scanning, "_BLOCK", 20)
    monkeypatch.setattr(scanning, "_REACH", 10)
    seeded = random.Random(1)
    scan, found = Scan("".join(seeded.choices(WORDS, k=200))), 0
    for _ in range(600):
        start = seeded.randint(0, len(scan.text))
        typed = "".join(seeded.choices(WORDS, k=seeded.choice([0, 1, 1, 8])))
        scan = Scan(scan.text[:start] + typed + scan.text[start + seeded.choice([0, 1, 24]) :], scan)
        for pattern in PATTERNS:
            expected = [match.span() for match in pattern.finditer(scan.text)]
            assert [match.span() for match in scan.matches(pattern)] == expected
            assert scan.has(pattern) == bool(expected)
            found += bool(expected)
        assert scan.captures("name", PATTERNS[1:]) == bool(PATTERNS[1].search(scan.text))
    assert found > 200


def test_an_edit_far_from_a_shader_still_decides_about_it():
    code = "gl.shaderSource(s, fs);\n" + "function f(a) { return a / 2; }\n" * 1500
    shader = "const fs = glsl`void main() { gl_FragColor = tint; }`;\n"
    for before, after, partial in [("", "", [False]), ("", "fs + x;", [True]), ("/*", "*/", []), ("", "", [False])]:
        assert [region.partial for region in regions("a.js", before + code + shader + code + after)] == partial


PROGRAM = """\
function draw(gl) {
  const size = 4 / 2, name = `layer ${size}`;
  gl.shaderSource(shader, vs);
  const vs = glsl`
    void main() { gl_Position = vec4(${size}); }`;
  return "done";
}
/* a comment
   with glsl`float no;` in it */
let plain = 1;
class Pass {
  fs = "#version 300 es\\nvoid main() {}";
}
// glsl
const tail = 'float x;'
use(tail);
"""


def test_regions_after_an_edit_equal_fresh_ones_where_the_program_is_whole(monkeypatch):
    monkeypatch.setattr(scanning, "_BLOCK", 20)
    seeded, text, compared = random.Random(2), PROGRAM, 0
    grammar = Grammar(tree_sitter_javascript.language(), "_")
    for step in range(1500):
        start = seeded.randint(0, len(text))
        typed = seeded.choice(["", "x", " ", "\n", "`", "/*", "*/", "//", '"', "+ a", "}", "${", ";", "\\", "é"])
        text = text[:start] + typed + text[start + seeded.choice([0, 0, 1]) :] if step % 5 else PROGRAM
        found = regions("typed.js", text)
        if not grammar.parse(text).tree.root_node.has_error:
            compared += 1
            fresh = regions(f"{step}.js", text)
            assert [region[1:] for region in found] == [region[1:] for region in fresh], text
    assert compared > 500


def test_typing_beside_a_shader_or_in_it_parses_only_its_statement(monkeypatch):
    text = PROGRAM + "function f(a) { return a / 2; }\n" * 1500
    expected = len(regions("long.js", text))
    monkeypatch.delattr(Grammar, "parse")
    for before, typed in [("return a", 'g("unfinished'), ("gl_Position", "float f = 1.0 / ${n};\n")]:
        text = text.replace(before, typed + before, 1)
        assert len(regions("long.js", text)) == expected == 3
