"""What one `.gitignore` says about an entry of a folder that is itself not ignored."""

import os
import re
from contextlib import suppress

from pathspec import PathSpec

# pathspec lets a pattern speak for all that lies below what it matches, so `!*/` would take back every file and `*`
# would hide every folder. With a last step that says what the entry is, a pattern can only match the entry itself.
_FILE, _FOLDER = "/\x01f", "/\x01d"
_EITHER = "/\x01?"


class IgnoreFile:
    def __init__(self, folder: str, text: str) -> None:
        self._start = len(os.path.join(folder, ""))
        self._rules = PathSpec.from_lines("gitignore", [], backend="simple")
        for line in text.splitlines():
            if line.strip("/! ") and line[0] != "#":
                with suppress(ValueError, re.error):  # git skips a pattern that is malformed
                    self._rules += PathSpec.from_lines("gitignore", [_for_the_entry_alone(line)], backend="simple")

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """True if it is ignored, False if it is taken back, and `None` if no pattern matches."""
        return self._rules.check_file(path[self._start :] + (_FOLDER if is_folder else _FILE)).include


def _for_the_entry_alone(line: str) -> str:
    negation = "!" * line.startswith("!")
    pattern = re.sub(r"(?<!\\) +$", "", line[len(negation) :])
    kind = _FOLDER if pattern.endswith("/") else _EITHER
    pattern = pattern.removesuffix("/")
    if "/" not in pattern:
        pattern = f"**/{pattern}"
    return negation + pattern + "/*" * pattern.endswith("/**") + kind
