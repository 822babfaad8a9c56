"""Shows the declarations and loops of a file."""

import json
from argparse import Namespace
from collections.abc import Iterator, Sequence

from polyshade.cli.inputs import gather_one
from polyshade.cli.terminal import encodable, printable
from polyshade.ide.document import features_for
from polyshade.ide.records import OutlineItem
from polyshade.source.lines import LineIndex


def run(options: Namespace) -> int:
    workspace, analysis = gather_one(options)
    items = features_for(workspace, analysis.file).outline()
    lines = analysis.source.lines
    if options.format == "json":
        print(json.dumps([_record(item, lines) for item in items], indent=2))
    else:
        print(*_text(items, lines, 0), sep="", end="")
    return 0


def _record(item: OutlineItem, lines: LineIndex) -> dict[str, object]:
    line, column = lines.position(item.name_span.start)
    return {
        "name": encodable(item.name),
        "kind": item.kind,
        "detail": encodable(item.detail),
        "line": line + 1,
        "column": column + 1,
        **({"loop": item.loop._asdict()} if item.loop else {}),
        "children": [_record(child, lines) for child in item.children],
    }


def _text(items: Sequence[OutlineItem], lines: LineIndex, depth: int) -> Iterator[str]:
    for item in items:
        label = f"{'' if item.loop else item.kind + ' '}{item.name}  {item.detail}".rstrip()
        yield f"{lines.line_of(item.name_span.start) + 1:>5}  {'  ' * depth}{printable(label)}\n"
        yield from _text(item.children, lines, depth + 1)
