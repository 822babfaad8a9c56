import re

import pytest

from tests.glsl.check.marked import cases
from tests.glsl.support import check

KNOWN_IN_PART = "GL_EXT_gpu_shader4|GL_EXT_structured_descriptor_heap"


@pytest.mark.parametrize("case", list(cases()), ids=lambda case: case.title)
def test_the_mistakes_are_found_and_the_rest_is_valid(case):
    for source in (case.source, case.with_only()):
        # Extensions that we know only in part count as unknown.
        source = re.sub(rf"({KNOWN_IN_PART}) : \w+", r"\g<0> // warning: unknown-extension", source)
        check(source, stage=case.stage, target=case.target, partial=case.partial, lint=False)
