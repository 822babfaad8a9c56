import random
import re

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
