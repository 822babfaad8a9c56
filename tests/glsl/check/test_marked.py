import pytest

from tests.glsl.check.marked import cases
from tests.glsl.support import check


@pytest.mark.parametrize("case", cases(), ids=lambda case: case.title)
def test_the_mistakes_are_found_and_the_rest_is_valid(case):
    for source in (case.source, case.with_only()):
        check(source, stage=case.stage, target=case.target, partial=case.partial, lint=False)
