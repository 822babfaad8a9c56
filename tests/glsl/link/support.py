"""Links shaders that stand in one text, each after a line `//- stage`."""

import re
from textwrap import dedent

from polyshade.glsl.interface.gathering import interface_with_internals
from polyshade.glsl.link.alone import is_plainly_sound
from polyshade.glsl.link.linker import link
from polyshade.source.diagnostic import Diagnostic
from tests.glsl.support import analyse
from tests.marks import assert_marks

SEVERITIES = {"hint": "hint", "suspect": "warning"}


def check(source, version="450", target="opengl", unwritten=False, is_complete=True):
    """Asserts that each shader compiles and that the faults are the marked ones. `M` is short for `void main()`."""
    _, *parts = re.split(r"//- (\w+)\n", dedent(source))
    texts = [text if "#version" in text else f"#version {version}\n{text}" for text in parts[1::2]]
    units = [
        analyse(text, stage, target, defines=(("M", "void main()"),))
        for stage, text in zip(parts[::2], texts, strict=True)
    ]
    assert [one for unit in units for one in unit.diagnostics() if one.severity == "error"] == []
    shaders = [interface_with_internals(unit) for unit in units]
    # Most tests leave their outputs unwritten, to stay short.
    faults = [one for one in link(shaders, is_complete) if unwritten or not one.code.endswith("-never-written")]
    assert not any(
        is_plainly_sound(shader) and [one for one in link([shader]) if one.weight != "presumed"] for shader in shaders
    )
    for text, shader in zip(texts, shaders, strict=True):
        own = [fault for fault in faults if fault.place.shader is shader]
        assert_marks(
            text,
            [Diagnostic(one.code, SEVERITIES.get(one.weight, "error"), one.message, one.place.span) for one in own],
        )
    return faults
