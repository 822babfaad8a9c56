"""Numbers, booleans and strings."""

import re
from functools import lru_cache

from polyshade.glsl import gates
from polyshade.glsl.check.context import Context, Syntax, expression_handler
from polyshade.glsl.extensions import EXTENSIONS
from polyshade.glsl.nodes import Constant, Typed
from polyshade.glsl.scalars import constant
from polyshade.glsl.symbols import Value
from polyshade.glsl.types import BOOL, SCALARS, STRING, Type, named

_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]+|0[bB][01]+|\d+)([uU]?[lLsS]?)")
_FLOAT = re.compile(r"((?:\d+\.\d*|\.\d+)(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+|0[xX][\da-fA-F.]+[pP][+-]?\d+)(\w*)")
_ESCAPE = re.compile(r"""\\(?:[0-7abfnrtv'"?\\]|x[\da-fA-F]|(.))""")
_HALF_LITERALS = gates.SMALL_ARITHMETIC["float16_t"] + " GL_EXT_shader_16bit_storage"
_SHORT_LITERALS = gates.SMALL_ARITHMETIC["int16_t"]

_INTEGER_SUFFIXES = {
    "": ("int", ""),
    "u": ("uint", gates.INTEGER_OPERATORS),
    "l": ("int64_t", gates.INT64),
    "ul": ("uint64_t", gates.INT64),
    "s": ("int16_t", _SHORT_LITERALS),
    "us": ("uint16_t", _SHORT_LITERALS),
}
_FLOAT_SUFFIXES = {
    "": ("float", ""),
    "f": ("float", "120 es300"),
    "lf": ("double", gates.DOUBLES),
    "hf": ("float16_t", _HALF_LITERALS),
}


@lru_cache(maxsize=4096)
def _read(text: str) -> tuple[Type, Value, str] | str:
    """The type, value and gate of a number, or what is wrong with it."""
    if len(text) > 1024:
        return "this number has more than 1024 characters"
    if parts := _INTEGER.fullmatch(text):
        digits = parts[1]
        basic, gate = _INTEGER_SUFFIXES[parts[2].lower()]
        is_octal = digits[0] == "0" and digits.isdigit()
        if is_octal and ("8" in digits or "9" in digits):
            return f"'{text}' starts with 0, so it is octal and cannot have the digits 8 and 9"
        number = int(digits, 8 if is_octal else 0)
        if number >> SCALARS[basic].bits:
            return f"'{text}' does not fit in the {SCALARS[basic].bits} bits of {basic}"
        if digits[:2] in ("0b", "0B"):
            return f"'{text}' is not a number: GLSL has no binary literals"
        return named(basic).qualified("const"), (constant(number, basic),), gate
    if (parts := _FLOAT.fullmatch(text)) and parts[2].lower() in _FLOAT_SUFFIXES:
        basic, gate = _FLOAT_SUFFIXES[parts[2].lower()]
        if "x" in parts[1].lower():
            return f"'{text}' is not a number: GLSL has no hexadecimal floating-point literals"
        return named(basic).qualified("const"), (constant(float(parts[1]), basic),), gate
    if text[-1] in "fF" and text[:-1].isdigit():
        return f"'{text}' needs a decimal point: write '{text[:-1]}.0'"
    return f"'{text}' is not a number"


@expression_handler("number")
def _number(c: Context, syntax: Syntax) -> Typed:
    start, end = syntax.start_byte, syntax.end_byte
    text = c.text[start:end]
    literal = _read(text) if text else ""
    if isinstance(literal, str):
        # An extension that we do not know may bring suffixes.
        if literal and not (literal.endswith("is not a number") and c.dialect.extensions - EXTENSIONS.keys()):
            c.error(syntax, "invalid-literal", literal)
        return c.invalid(syntax)
    type, value, gate = literal
    if gate:
        c.require(syntax, f"the suffix of '{text}'", gate)
    return Constant(start, end, type, value, text)


@expression_handler("boolean")
def _boolean(c: Context, syntax: Syntax) -> Typed:
    text = c.text_of(syntax)
    return Constant(syntax.start_byte, syntax.end_byte, BOOL.qualified("const"), (text == "true",), text)


@expression_handler("string")
def _string(c: Context, syntax: Syntax) -> Typed:
    c.require(syntax, "a string", "GL_EXT_debug_printf GL_EXT_spirv_intrinsics GL_EXT_abort")
    if any(escape[1] for escape in _ESCAPE.finditer(c.text_of(syntax))):
        c.error(syntax, "invalid-literal", "this string has an escape sequence that GLSL does not know")
    return Constant(syntax.start_byte, syntax.end_byte, STRING.qualified("const"), None, c.text_of(syntax))
