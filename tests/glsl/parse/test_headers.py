"""What a header leaves open by mistake is one error at its end."""

import pytest

from tests.glsl.support import analyse

HEADERS = [
    "float gain(float x) {\n    return x;\n}",
    "float gain(float x) {\n    if (x > 0.0) {\n        return x;\n    }\n    return 0.0;\n}",
    "struct Light {\n    vec3 at;\n};",
    "uniform Lights {\n    vec3 at;\n} lights;",
    "uniform vec3 tint;",
    "const float WEIGHTS[2] = {\n    1.0, 2.0\n};",
    "float gain(float x);",
]
RESTS = ["in vec3 normal;\nvoid main() {\n    int a = normal;\n}", "void main() { int a = 1.0; }", "  int a = 1.0;"]


@pytest.mark.parametrize("rest", RESTS)
@pytest.mark.parametrize("header", HEADERS)
def test_a_header_without_its_last_tokens(header, rest):
    source = f'#version 450\n#include "outer.h"\n{rest}'
    unit = analyse(source, files={"outer.h": '#include "a.h"', "a.h": header})
    for broken in {header[:-1], header.removesuffix(";").removesuffix("}")}:
        unit = analyse(source, files={"outer.h": '#include "a.h"', "a.h": broken}, earlier=[unit])
        found = unit.diagnostics()
        assert [(one.span.file, one.code) for one in found] == [("a.h", "syntax-error"), ("main.glsl", "type-mismatch")]
        assert found[0].span.end == len(broken.rstrip())


def test_a_header_may_open_what_its_includer_closes():
    files = {"begin.h": "void main() {\n", "qualifiers.h": "layout(location = 0) in"}
    source = '#version 450\n#include "qualifiers.h"\nfloat x;\n#include "begin.h"\n    gl_FragDepth = x;\n}'
    assert analyse(source, files=files).diagnostics() == []
    [found] = analyse(source.replace("= x", "= x +"), files=files).diagnostics()
    assert found.span.file == "main.glsl"
