"""Reads the rows of built-in functions, variables and structs.

A type is a GLSL type, `any`, or `BASIC:SHAPE`. A capital letter of `_CHOICES` in either part gives one overload for
each of its values. `gvec4`, `gscalar` and the `g` before a sampler or image stand for float, int and uint together.
A parameter may start with `out`, `inout`, or a word that `check/builtin_arguments.py` knows. The parameters after
a `?` are optional.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product

from polyshade.glsl import gates, keywords
from polyshade.glsl.builtins import rows
from polyshade.glsl.builtins.rows import Row
from polyshade.glsl.dialect import Dialect
from polyshade.glsl.symbols import Function, Qualifiers, Struct, Variable
from polyshade.glsl.types import ERROR, SCALARS, STRING, UNSIZED, Precision, Type, named, numeric

_FLOATS = ("float", "double", "float16_t")
_SIGNED = ("int", "int64_t", "int16_t", "int8_t")
_UNSIGNED = ("uint", "uint64_t", "uint16_t", "uint8_t")
_CHOICES: dict[str, tuple[str, ...]] = {
    "F": _FLOATS,
    "H": ("float", "float16_t"),
    "I": _SIGNED,
    "U": _UNSIGNED,
    "Z": _SIGNED + _UNSIGNED,
    "W": ("int", "uint"),
    "L": ("int64_t", "uint64_t"),
    "A": _FLOATS + _SIGNED + _UNSIGNED,
    "B": ("bool", *_SIGNED, *_UNSIGNED),
    "T": (*_FLOATS, *_SIGNED, *_UNSIGNED, "bool"),
    "E": ("bfloat16_t", "floate5m2_t", "floate4m3_t"),
    "N": ("1", "2", "3", "4"),
    "V": ("2", "3", "4"),
    "C": ("2", "3", "4"),
    "R": ("2", "3", "4"),
    "g": ("", "i", "u"),
}
_SAMPLED = {
    "": "float",
    "i": "int",
    "u": "uint",
}
_LETTER = re.compile(r"(?<![\w])[A-Z](?![\w])|(?<=[:x])[CRV](?=\b|x)|\bg(?=vec4|scalar|sampler|texture|image|sub|att)")
_PRECISIONS: dict[str, Precision] = {"lowp": "lowp", "mediump": "mediump", "highp": "highp"}
_STORAGES = ("const", "in", "out", "uniform")


@cache
def _type(spelling: str) -> tuple[Type, str]:
    """With the gate of a function that computes with it."""
    if spelling.endswith("]"):
        name, _, size = spelling[:-1].rpartition("[")
        element, gate = _type(name)
        return element.array(int(size or UNSIZED)), gate
    if spelling in ("any", "string"):
        return ERROR if spelling == "any" else STRING, ""
    if spelling.startswith("gl_"):
        return read_struct(spelling).type, ""
    basic, _, shape = spelling.partition(":")
    if basic.endswith("scalar"):
        basic = _SAMPLED[basic.removesuffix("scalar")]
    columns, _, size = shape.rpartition("x")
    type = numeric(basic, int(size), int(columns or 0)) if shape else named(basic)
    found = keywords.builtin_type(type.name)
    assert found, spelling
    return found[0], gates.SMALL_ARITHMETIC.get(type.basic, found[1])


@cache
def _parameter(text: str) -> tuple[Variable, str]:
    *words, spelling, name = text.split()
    type, gate = _type(spelling)
    storage = words[0] if words and words[0] in ("out", "inout") else "in"
    return Variable(name, type, "parameter", Qualifiers(storage, "", frozenset(words))), gate


def overloads(name: str, row: Row, dialect: Dialect | None = None) -> tuple[Function, ...]:
    """With a dialect, those on scalar types that it lacks are not even made, which are most."""
    return _expanded(name, row, tuple([_choices(letter, dialect) for letter in _template(row.text)[1]]))


@cache
def _template(text: str) -> tuple[str, tuple[str, ...]]:
    """A format string, and the letters that stand for its arguments."""
    returns, _, rest = text.partition(" |")
    spelled = f"{returns}({rest.partition('(')[2].rstrip(')')}"
    letters = tuple(dict.fromkeys(_LETTER.findall(spelled)))
    return _LETTER.sub(lambda letter: f"{{{letters.index(letter[0])}}}", spelled), letters


@lru_cache(maxsize=1024)
def _choices(letter: str, dialect: Dialect | None) -> tuple[str, ...]:
    return tuple(one for one in _CHOICES[letter] if not dialect or one not in SCALARS or dialect.has(_type(one)[1]))


@lru_cache(maxsize=8192)
def _expanded(name: str, row: Row, choices: tuple[tuple[str, ...], ...]) -> tuple[Function, ...]:
    template = _template(row.text)[0]
    texts = [template.format(*values) for values in product(*choices)]
    return tuple([function for text in texts for function in _functions(name, row.gate, text)])


@cache
def _functions(name: str, gate: str, text: str) -> tuple[Function, ...]:
    """An overload is the same object in every dialect."""
    return tuple(_with_optional(name, gate, text))


def _with_optional(name: str, gate: str, text: str) -> Iterator[Function]:
    result, _, listing = text.partition("(")
    precision, _, spelling = result.rpartition(" ")
    returns, returns_gate = _type(spelling)
    returns = returns.qualified("", _PRECISIONS.get(precision, ""))
    variadic = listing.endswith("...")
    parameters: list[Variable] = []
    needs = [gate, returns_gate if returns.basic in SCALARS and SCALARS[returns.basic].bits == 32 else ""]
    for group in listing.removesuffix("...").split("?"):
        for parameter, parameter_gate in (_parameter(part) for part in group.split(",") if part.strip()):
            parameters.append(parameter)
            needs.append(parameter_gate)
        yield Function(name, returns, tuple(parameters), gate=keywords.all_of(*needs), variadic=variadic)


def _declared(words: list[str]) -> tuple[Type, Qualifiers]:
    """Of a variable or member, from the words before its name."""
    storage = next((word for word in words if word in _STORAGES), "")
    precision: Precision = next((_PRECISIONS[word] for word in words if word in _PRECISIONS), "")
    return _type(words[-1])[0].qualified(storage, precision), Qualifiers(storage, precision, frozenset(words[:-1]))


def read_variable(name: str, row: Row) -> Variable:
    """`const int |a|b| = 1; 2` gives each name its own value; a vector's components have commas between them."""
    before, *names, after = row.text.split("|")
    type, qualifiers = _declared(before.split())
    values = after.partition("=")[2].split(";")
    own = values[names.index(name) if len(values) > 1 else 0]
    value = tuple(int(part, 0) for part in own.split(",")) if own else None
    return Variable(name, type, "builtin", qualifiers, value=value, gate=row.gate)


@cache
def read_struct(key: str) -> Struct:
    """Its members follow it, with `;` between them and `@ GATE` after one that needs it."""
    kind, _, listing = rows.naming("structs", key)[0].text.split("|")
    members = []
    for part in listing.split(";"):
        declaration, _, gate = part.partition("@")
        *words, names = declaration.split()
        type, qualifiers = _declared(words)
        members += [
            Variable(name, type, "member", qualifiers, gate=rows.spelled_out(gate)) for name in names.split(",")
        ]
    return Struct(key, members, "struct" if kind.strip() == "struct" else "block")
