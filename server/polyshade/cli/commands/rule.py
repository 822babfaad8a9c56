"""Explains codes."""

from argparse import Namespace

from polyshade.cli.code_docs import code_docs
from polyshade.cli.failure import Failure
from polyshade.workspace.settings.catalog import complaint_about

_INTRODUCTION = """\
# Codes

Every finding has one of these codes. `polyshade rule CODE` prints its section, and `polyshade rule --all` this page.
"""


def run(options: Namespace) -> int:
    docs = code_docs()
    if options.all:
        print(_INTRODUCTION, _table(), *map(_section, docs), sep="\n", end="")
    elif options.code is None:
        width = max(map(len, docs))
        print(*(f"{code:<{width}}  {docs[code][0].summary}" for code in docs), sep="\n")
    elif complaint := complaint_about(options.code):
        raise Failure(complaint)
    else:
        print(_section(options.code), end="")
    return 0


def _table() -> str:
    rows = ["| Code | For | Meaning |", "| --- | --- | --- |"]
    for code, docs in code_docs().items():
        meaning = docs[0].summary.replace("|", "\\|")
        rows.append(f"| [{code}](#{code}) | {', '.join(dict.fromkeys(doc.language for doc in docs))} | {meaning} |")
    return "\n".join(rows) + "\n"


def _section(code: str) -> str:
    docs = code_docs()[code]
    is_shared = len({doc.language for doc in docs}) > 1
    parts = [f"### In {doc.language}\n\n" * is_shared + doc.markdown for doc in docs]
    return "\n\n".join([f"## {code}", *parts]) + "\n"
