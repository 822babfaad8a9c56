"""The casts of GL_NV_explicit_typecast.

Only the names in force tell `(int) -x` from `(a) - x`, and a grammar that tried both would be slower and worse at
slips in every shader. So where the extension is enabled, a cast's parentheses become backquotes before parsing.
"""

import re

from polyshade.glsl.lexing import STRING

EXTENSION = "GL_NV_explicit_typecast"

_NUMERIC = r"bool|double|(?:u?int|float)(?:\d+_t)?|(?:[biud]|[iuf]\d+)?vec[234]|(?:d|f\d+)?mat[234](?:x[234])?"
# Another name in parentheses, such as that of a buffer reference, is a type if an operand follows it.
_CAST = rf"\((\s*+(?:(?:{_NUMERIC})\s*+(?=\))|[A-Za-z_]\w*+\s*+(?=\)\s*+[\w(!~])))\)"
_CALL = r"(?:\b(?!(?:return|case|else|do)\b)\w++|\])\s*+\("


def mark_casts(text: str) -> str:
    """Keeps all offsets."""
    return re.sub(rf"{STRING}|{_CALL}|{_CAST}", lambda found: f"`{found[1]}`" if found[1] else found[0], text)
