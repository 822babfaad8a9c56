"""The codes that settings and suppressions may name."""

import os
import re
from collections.abc import Iterable
from functools import cache
from glob import glob

from polyshade.source.installed import FOLDER
from polyshade.source.spelling import closest
from polyshade.workspace.settings import FAILURES

GROUPS = ("default", "portability", "all")


@cache
def codes() -> dict[str, bool]:
    """Each code, and whether it is on by default."""
    from polyshade.glsl import rules as glsl_rules
    from polyshade.isl import rules as isl_rules

    found: dict[str, bool] = {}
    for name in glob("*/codes/*.md", root_dir=FOLDER):
        with open(os.path.join(FOLDER, name), encoding="utf-8") as doc:
            found |= dict.fromkeys(re.findall(r"^## ([a-z0-9-]+)$", doc.read(), re.MULTILINE), True)
    found |= {code: rule.default for code, rule in glsl_rules.rules().items()}
    return found | {code: rule.default for code, rule in isl_rules.rules().items()}


def complaint_about(code: str, groups: tuple[str, ...] = ()) -> str | None:
    """What to tell someone who named this code, if there is none such."""
    if code in groups or code in codes():
        return None
    guess = closest(code, [*codes(), *groups])
    return f"there is no code '{code}'; " + (f"did you mean '{guess}'?" if guess else "'polyshade rule' lists them")


def complaint_about_selection(select: Iterable[str], ignore: Iterable[str]) -> str | None:
    for name, named, groups in (("select", select, GROUPS), ("ignore", ignore, ())):
        for code in named:
            if complaint := complaint_about(code, groups):
                return f"{name}: {complaint}"
    for code in FAILURES.intersection(ignore):
        return f"ignore: '{code}' says that a file was not checked, so it cannot be ignored"
    return None
