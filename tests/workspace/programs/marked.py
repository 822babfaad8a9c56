"""Projects in one text: a line `//- name` starts a file, and findings are marked in it."""

import re
from textwrap import dedent

from polyshade.workspace.engine import Overrides, Workspace
from tests.marks import assert_marks


def files_of(source):
    _, *parts = re.split(r"//- (\S+)\n", dedent(source))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def check(project, source, link=(), **overrides):
    """Each file has its marks, whether it is checked after the others or alone."""
    made = project(files_of(source))
    overrides = Overrides(program=tuple(map(made.path, link)), ignore=("unused-uniform",), **overrides)
    made.workspace = Workspace([str(made.folder)], overrides)
    for file in made.workspace.files():
        found = made.workspace.check(file).diagnostics
        assert_marks(made.workspace.text(file), [one for one in found if one.span.file == file])
        assert Workspace([], overrides).analyse(file).prove() == found
    return made


def applied(made, edits):
    """The texts that the edits change, by name."""
    texts = {}
    for span, text in sorted(edits, reverse=True):
        old = texts.get(span.file, made.workspace.text(span.file))
        texts[span.file] = old[: span.start] + text + old[span.end :]
    return {made.names([file])[0]: text for file, text in texts.items()}
