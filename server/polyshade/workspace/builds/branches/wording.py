"""Puts a choice of macros into words."""

from polyshade.source.wording import listed
from polyshade.workspace.builds.build import Build, Choice

_MOST_NAMED = 4


def described(choice: Choice, build: Build) -> str:
    """Follows "where": "FOG is defined and LIGHTS is 2"."""
    written = {gap.name: gap for one in build.includes.texts for gap in one.gaps if gap.name}
    clauses = [
        f"{name.lstrip('_') if name in written else name.partition('(')[0]} is "
        + ("not defined" if body is None else "defined" if body in ("", name) else body)
        for name, body in choice
    ]
    more = [f"{len(clauses) - _MOST_NAMED} more macros are set"] if len(clauses) > _MOST_NAMED + 1 else []
    return listed([*clauses[:_MOST_NAMED], *more] if more else clauses, "and")
