"""Works out the safe fixes, in memory. No edit ever comes from the disk cache."""

from polyshade.cli.checking import check_all
from polyshade.cli.findings import Finding, applicable
from polyshade.cli.inputs import Inputs
from polyshade.cli.rewriting import Rewrite, edited, rewrite_of
from polyshade.source.records import NamedTuple
from polyshade.source.span import Edit
from polyshade.workspace.engine import Source

# One mistake can hide the next, and of two fixes that touch only one is made in a round.
_MOST_ROUNDS = 50


class Fixed(NamedTuple):
    rewrites: list[Rewrite]
    fixes: int
    remaining: list[Finding]


def fix_all(inputs: Inputs) -> Fixed:
    """The workspace then holds the fixed texts. A header is only changed if it is among the files itself."""
    workspace = inputs.workspace
    originals: dict[str, Source] = {}
    count = 0
    findings = check_all(inputs, in_one_process=True).findings
    for _ in range(_MOST_ROUNDS):
        fixes = applicable(findings, inputs.files)
        if not fixes:
            break
        by_file: dict[str, list[Edit]] = {}
        for fix in fixes:
            by_file.setdefault(fix[0].span.file, []).extend(fix)
        for file, edits in by_file.items():
            source = workspace.source(file)
            originals.setdefault(file, source)
            workspace.set_buffer(file, source.encoded(edited(source.text, edits)))
        count += len(fixes)
        findings = check_all(inputs, in_one_process=True).findings
    rewrites = [rewrite_of(source, workspace.text(file)) for file, source in sorted(originals.items())]
    return Fixed(rewrites, count, findings)
