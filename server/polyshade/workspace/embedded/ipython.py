"""Makes plain Python of IPython's cells, keeping every offset."""

import re
from collections.abc import Sequence

_CELL_MAGIC = re.compile(r"\s*%%(\w*).*")
_PYTHON_BODY = frozenset({"time", "timeit", "capture", "prun", "debug", "memit", "python", "python3", "px", "cython"})
_LEXEME = re.compile(
    r"""(?P<line>^[ \t]*+(?:[\w.]++(?:[ \t]*+,[ \t]*+\w++)*+[ \t]*+=[ \t]*+)?+(?=[%!?]|[\w.*]++\?++[ \t\r]*+$))"""
    r"""|\#.*+|(?P<quotes>"{3}|'{3})(?s:\\.|.)*?(?:(?P=quotes)|(?P<unclosed>\Z))"""
    r"""|"(?:\\\r?\n|\\.|[^"\n])*+"?|'(?:\\\r?\n|\\.|[^'\n])*+'?|\\\r?\n[ \t]*+%?|(?P<open>[(\[{])|(?P<close>[)\]}])""",
    re.MULTILINE,
)
_RUNS_STATEMENT = re.compile(r"%(?:time|timeit|prun|memit)(?:[ \t]++-[nrp][ \t]*+\d++|[ \t]++-\w++)*+[ \t]++")
_COMMAND = re.compile(r"(?:\\\r?\n|.)*+")


def joined(cells: Sequence[str], separator: str) -> str:
    return separator.join(map(_plain, cells))


def _plain(cell: str) -> str:
    """Magics, shell commands and requests for help become `0`, and a string that never ends is blanked."""
    if magic := _CELL_MAGIC.match(cell):
        end = magic.end() if magic[1] in _PYTHON_BODY else len(cell)
        cell = _blank(cell[:end]) + cell[end:]
    kept: list[str] = []
    copied = offset = depth = 0
    while lexeme := _LEXEME.search(cell, offset):
        offset = lexeme.end()
        if lexeme["unclosed"] is not None:
            return "".join([*kept, cell[copied : lexeme.start()], '""', _blank(cell[lexeme.start() + 2 :])])
        if lexeme["line"] is None:
            depth = max(depth + bool(lexeme["open"]) - bool(lexeme["close"]), 0)
        elif depth:
            offset += 1
        else:
            timed = _RUNS_STATEMENT.match(cell, offset)
            end = (timed or next(_COMMAND.finditer(cell, offset))).end()
            stand_in = "" if timed and "=" in lexeme["line"] else "0;" if timed else "0"
            kept += [cell[copied:offset], stand_in, _blank(cell[offset + len(stand_in) : end])]
            copied = offset = end
    return "".join([*kept, cell[copied:]])


def _blank(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text)
