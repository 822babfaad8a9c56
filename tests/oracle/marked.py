"""Asks glslang about the checker's marked sources: each must compile without its mistakes, and with none of them.

    python -m tests.oracle.marked [PART OF A TITLE]

glslang and glslc must be on the PATH. It prints where they disagree with the marks, and exits with 1 if they do.
"""

import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.glsl.check.marked import cases
from tests.oracle.compilers import first_errors


def questions(wanted):
    """Each is a case, what is asked about, a source, and whether it should compile."""
    for case in cases():
        if wanted in case.title and case.stage and not case.partial and not case.target.startswith("webgl"):
            is_refused = "(glslang refuses)" in case.title
            yield case, "the valid neighbour", case.with_only(), not is_refused
            for line in [] if is_refused else case.mistakes:
                yield case, line.strip(), case.with_only(line), "(glslang accepts)" in line


def main():
    asked = defaultdict(dict)
    with tempfile.TemporaryDirectory() as folder:
        for number, (case, about, source, is_valid) in enumerate(questions("".join(sys.argv[1:2]))):
            path = Path(folder) / f"{number}.{case.stage}"
            path.write_text(source + "void main() {}\n" * (not re.search(r"\bmain\(", source)), "utf-8")
            asked[case.target][str(path)] = (f"{case.title}: {about}", is_valid)
        errors = {}
        for target, paths in asked.items():
            errors |= first_errors(list(paths), target)
    answers = {path: question for paths in asked.values() for path, question in paths.items()}
    wrong = [(about, errors.get(path)) for path, (about, is_valid) in answers.items() if is_valid == (path in errors)]
    for about, error in wrong:
        print(f"{about}\n    {error or 'accepted'}")
    print(f"{len(answers) - len(wrong)} of {len(answers)} answers are as marked")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main())
