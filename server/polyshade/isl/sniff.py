"""Tells isl text from other text that shares its file suffixes, by how it starts."""

import re

_GAP = r"(?:\s|#.*+)*+"
_KEYS = (
    "domain|extension|context|validity|proximity|coincidence|condition|conditional_validity|sink|must_source|"
    "may_source|kill|schedule_map|must_dependence|may_dependence|must_no_source|may_no_source|offset"
)
_PARAMETERS = rf"\[[^][{{}}]*+\]{_GAP}->{_GAP}"
_TUPLE = r"(?:\w++'*+\s*+)?\["
_PIECE = rf"(?:{_TUPLE}(?![\s\[]*+[\"{{])|:|\}}|rat\s*+:|Sym\s*+=|(?:max|min|floor)\s*+\(|[-(\d])"
_OBJECT = rf"(?:{_PARAMETERS}\{{|\{{{_GAP}{_PIECE})"
_STARTS = "|".join(
    (
        rf"(?:\({_GAP})?(?:{_PARAMETERS})?\(?(?:\w++\s*+)?\[\s*+(?=\{{\s*+{_TUPLE})",
        rf"(?:\({_GAP})?{_PARAMETERS}[{{(]",
        rf"(?:\({_GAP})?\{{{_GAP}{_PIECE}",
        rf"(?:\{{\s*+)?\"?(?:{_KEYS})\"?\s*+:\s*+\"?\s*+{_OBJECT}",
        r"(?:\{\s*+)?schedule\s*+:\s*+(?:\{\s*+)?domain\s*+:\s*+\"",
        r"[-\[{\s]*+(?:mark\s*+:\s*+\S++\s*+node\s*+:[-\[{\s]*+)*+(?:iterator|user|guard)\s*+:[{\s]*+(?:id|op)\s*+:",
        r"(?:\{\s*+)?op\s*+:\s*+\w++[,\s]*+args\s*+:",
        rf"(?:\d++[ \t]*+\n{_GAP})?\d++[ \t]++\d++(?:(?:[ \t]++\d++){{4}})?[ \t]*+(?:#.*+)?\n{_GAP}"
        r"(?:[01][ \t]++-?\d|-1\b|\d++[ \t]++\d++\s)",
        rf"(?:\w++\s*+:=|print\b|codegen\b|card\b|assert\b)[\w\s(]*+(?:{_OBJECT}|(?<=read )\")",
        rf"\w++\s*+:={_GAP}\d++{_GAP}\d++\s",
    )
)


def looks_like_isl(text: str) -> bool:
    start = text.removeprefix("\ufeff")[:65536].replace("\r\n", "\n").replace("\r", "\n").replace("\\\n", "")
    return re.match(f"{_GAP}(?:{_STARTS})", start) is not None
