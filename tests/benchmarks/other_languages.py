"""Keystrokes in isl and JavaScript files, from the new text to the quick diagnostics, in processor time."""

import time
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from polyshade.workspace.engine import Workspace
from tests.isl.long_texts import FORMS

_SHADER = "const blur = glsl`\nuniform float gain;\nvec4 tint(vec4 colour) { return colour * gain; }\n`;\n"
_MODULE = """\
// Draws one layer with a program that was compiled from GLSL.
function layer{0}(gl, options) {{
  const size = options.width / 2 + {0}, name = `layer ${{size}}`;
  if (/^[a-z'"]+$/.test(name)) {{ gl.viewport(0, 0, size, size); }}
  return {{ name, size, kind: "layer" }};
}}
"""


class Ratio(NamedTuple):
    work: str
    seconds: float
    reference: str
    reference_seconds: float
    target: float


def _seconds(workspace: Workspace, file: str, text: str) -> float:
    started = time.process_time()
    workspace.set_buffer(file, text)
    workspace.analyse(file)
    return time.process_time() - started


def keystroke(file: str, text: str, before: str, typed: str) -> float:
    """The median of typing before a word at the start, in the middle and at the end: that of the slowest place."""
    workspace = Workspace(isolated=True)
    _seconds(workspace, file, text)
    medians = []
    for cursor in (text.index(before), text.index(before, len(text) // 2), text.rindex(before)):
        lengths = [*range(1, len(typed) + 1), *range(len(typed) - 1, -1, -1)]
        medians.append(median(_seconds(workspace, file, text[:cursor] + typed[:n] + text[cursor:]) for n in lengths))
    return max(medians)


def isl() -> Iterator[Ratio]:
    for form in FORMS:
        short, long = (keystroke("a.isl", form(count), "j]", "2 * (n + 1), ") for count in (100, 1_000))
        yield Ratio(f"keystroke, 1,000 isl pieces: {form.__name__.replace('_', ' ')}", long, "100 pieces", short, 2)


def javascript() -> Iterator[Ratio]:
    """Parsing the file is what each keystroke would cost if nothing were kept."""
    import tree_sitter_javascript

    from polyshade.syntax.parsing import Grammar

    modules = [_MODULE.format(number) for number in range(2_000_000 // len(_MODULE))]
    plain = "".join(modules)
    started = time.process_time()
    Grammar(tree_sitter_javascript.language()).parse(plain)
    parsing = time.process_time() - started
    modules.insert(len(modules) // 3, _SHADER)
    for work, text in (("no shader", plain), ("one shader", "".join(modules))):
        seconds = keystroke("a.js", text, "return {", "draw(gl, [size]); ")
        yield Ratio(f"keystroke, 2 MB of JavaScript with {work}", seconds, "parsing it", parsing, 0.1)


if __name__ == "__main__":
    for ratio in (*isl(), *javascript()):
        ours, theirs = ratio.seconds * 1000, ratio.reference_seconds * 1000
        print(f"{ratio.work}: {ours:.1f} ms; {ratio.reference}: {theirs:.1f} ms; ratio {ours / theirs:.2f}")
