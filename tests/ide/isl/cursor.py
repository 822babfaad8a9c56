from polyshade.ide.isl.features import IslFeatures
from polyshade.isl.analysis import IslOptions, analyse

TREE = """\
# Two loops,
# one after the other.
domain: "[n] -> { A[i] : 0 <= i < n; B[i, j] : 0 <= i, j < n }"
child:
  sequence:
  - filter: "{ A[i] }"
    child:
      schedule: "[n] -> [{ A[i] -> [(i)] }]"
      permutable: 1
      options: "{ separate[x] }"
  - filter: "{ B[i, j] }"
"""

SCRIPT = """\
D := [n] -> { S[i] : 0 <= i < n };
M := { S[i] -> A[i + 1] };
D := lexmin D;
print M(D) + ran M;
source "lib/more.iscc";
"""

AST = """\
iterator: { id: c0 }
init: { val: 0 }
cond: { op: le, args: [ { id: c0 }, { id: n } ] }
inc: { val: 1 }
body:
  user: { op: call, args: [ { id: S }, { id: c0 } ] }
"""


def features(text, **options):
    return IslFeatures(analyse("a.isl", text, IslOptions(**options)))


def at(marked, **options):
    """The features of a text, and the offset of the `¦` in it."""
    return features(marked.replace("¦", ""), **options), marked.index("¦")


def edited(text, edits):
    for edit in sorted(edits, reverse=True):
        text = text[: edit.span.start] + edit.text + text[edit.span.end :]
    return text
