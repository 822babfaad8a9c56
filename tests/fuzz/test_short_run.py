import pytest

from tests.fuzz.cases import SEEDS, TARGETS, Case, read_seeds


@pytest.mark.parametrize("target", TARGETS)
def test_a_short_run_finds_nothing(target):
    seeds = read_seeds([SEEDS])
    for number in range(60):
        try:
            Case(seeds, target, number).run()
        except Exception as error:
            error.add_note(f"python -m tests.fuzz --target {target} --first {number} --minutes 0")
            raise
