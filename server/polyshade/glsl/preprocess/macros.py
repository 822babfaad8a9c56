"""The reading of a `#define`, and the table of macros."""

from polyshade.glsl.lexing import is_name
from polyshade.glsl.preprocess.tokens import Macro, Token, tokenize

GONE = "#"
"""After `#undef`, a table keeps the macro under its name with this before it, for the sake of its `serial`."""


def apply_changes(macros: dict[str, Macro], changes: dict[str, Macro | None]) -> None:
    for name, macro in changes.items():
        if macro is None:
            macros.pop(name, None)
        else:
            macros[name] = macro


class Malformed(Exception):
    """A directive cannot be read on from this token, or from its end."""

    def __init__(self, message: str, token: "Token | None" = None) -> None:
        super().__init__(message)
        self.message = message
        self.token = token


def read_definition(tokens: list[Token], serial: int, guessed: bool = False) -> Macro:
    """The macro that the tokens after `#define` describe."""
    if not tokens or not is_name(tokens[0][0]):
        raise Malformed("expected a macro name after '#define'", tokens[0] if tokens else None)
    parameters, body = None, tokens[1:]
    if body and body[0][:2] == ("(", False):
        parameters, body = _read_parameters(body)
    pastes = any(token[0] in ("#", "##") for token in body)
    size = tokens[-1][2] + len(tokens[-1][0])
    return Macro(tokens[0][0], serial, parameters, body, pastes, guessed, tokens[0][2], size)


def _read_parameters(tokens: list[Token]) -> tuple[tuple[str, ...], list[Token]]:
    if len(tokens) > 1 and tokens[1][0] == ")":
        return (), tokens[2:]
    names: dict[str, None] = {}
    for index in range(1, len(tokens) - 1, 2):
        name, separator = tokens[index], tokens[index + 1]
        if name[0] == "...":
            raise Malformed("GLSL has no macros with a variable number of arguments", name)
        if not is_name(name[0]):
            raise Malformed(f"expected a parameter name, not '{name[0]}'", name)
        if name[0] in names:
            raise Malformed(f"this macro already has a parameter '{name[0]}'", name)
        names[name[0]] = None
        if separator[0] == ")":
            return tuple(names), tokens[index + 2 :]
        if separator[0] != ",":
            raise Malformed(f"expected ',' or ')' after the parameter '{name[0]}'", separator)
    raise Malformed("expected parameter names and then ')'", tokens[-1])


def from_setting(name: str, value: str, serial: int) -> Macro | None:
    """The macro of `-D name=value`, if that is a definition at all."""
    text = f"{name} {value}"
    try:
        return read_definition(tokenize(text, 0, len(text)), serial)
    except Malformed:
        return None
