"""A case is a seed file and a few mutations of it; the same files, target and number give the same case."""

import random
from pathlib import Path

from polyshade.glsl.dialect import STAGE_NAMES
from polyshade.source.recursion import make_room_for_nesting
from tests.fuzz import projects
from tests.fuzz.mutation import mutate
from tests.fuzz.projects import PROJECT
from tests.fuzz.targets import TARGETS as SINGLE_TEXTS

TARGETS = SINGLE_TEXTS | projects.TARGETS
SEEDS = Path(__file__).with_name("seeds")
_LANGUAGES = dict.fromkeys([*STAGE_NAMES, "glsl"], "glsl") | dict.fromkeys(["isl", "iscc", "st", "sc", "in"], "isl")
_LARGEST_SEED = 8000

make_room_for_nesting()


def read_seeds(folders):
    """For each language, the names and texts of its files."""
    project = [(path.relative_to(PROJECT), path.read_text("utf-8")) for path in sorted(PROJECT.rglob("[!.]*.*"))]
    seeds = {"glsl": [], "isl": [], "project": project}
    for path in sorted(path for folder in folders for path in folder.rglob("*")):
        language = _LANGUAGES.get(path.suffix[1:])
        if language and path.is_file() and path.stat().st_size <= _LARGEST_SEED:
            seeds[language].append((path.name, path.read_bytes().decode("utf-8", "surrogateescape")))
    return seeds


class Case:
    def __init__(self, seeds, target, number):
        self._rng = rng = random.Random(f"{target} {number}")
        language, self._target = TARGETS[target]
        self.file, text = rng.choice(seeds[language])
        donors = [rng.choice(seeds[language])[1] for _ in range(3)]
        self.texts = [text := mutate(text, language, donors, rng) for _ in range(rng.choice([1, 2, 4, 8]))]

    def run(self):
        self._target(self.file, self.texts, self._rng)
