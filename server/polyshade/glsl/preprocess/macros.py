"""Macros, and the reading of a `#define`."""

from polyshade.glsl.lexing import is_name
from polyshade.glsl.preprocess.tokens import Token, spelled, tokenize

PREDEFINED = -1
FROM_SETTINGS = -2


class Macro:
    """Holds no position, so that work which used it stays true when its definition moves."""

    __slots__ = ("body", "guessed", "name", "name_offset", "parameters", "pastes", "serial", "size")

    def __init__(self, name: str, parameters: tuple[str, ...] | None, body: list[Token], serial: int) -> None:
        self.name = name
        self.parameters = parameters
        self.body = body
        self.serial = serial
        """How many `#define` and `#undef` lines came before; or PREDEFINED or FROM_SETTINGS."""
        self.pastes = any(token[0] in ("#", "##") for token in body)
        self.guessed = False
        """Unseen text might have switched off its definition."""
        self.name_offset = 0
        self.size = 0

    @property
    def body_text(self) -> str:
        return "".join(spelled(self.body))

    def same_as(self, other: "Macro") -> bool:
        return self.parameters == other.parameters and self.body_text == other.body_text


class Malformed(Exception):
    """A directive cannot be read on from this token, or from its end."""

    def __init__(self, message: str, token: "Token | None" = None) -> None:
        super().__init__(message)
        self.message = message
        self.token = token


def read_definition(tokens: list[Token], serial: int) -> Macro:
    """The macro that the tokens after `#define` describe."""
    if not tokens or not is_name(tokens[0][0]):
        raise Malformed("expected a macro name after '#define'", tokens[0] if tokens else None)
    parameters, body = None, tokens[1:]
    if body and body[0][:2] == ("(", False):
        parameters, body = _read_parameters(body)
    macro = Macro(tokens[0][0], parameters, body, serial)
    macro.name_offset = tokens[0][2]
    macro.size = tokens[-1][2] + len(tokens[-1][0])
    return macro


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


def from_setting(name: str, value: str) -> Macro | None:
    """The macro of `-D name=value`, if that is a definition at all."""
    text = f"{name} {value}"
    try:
        return read_definition(tokenize(text, 0, len(text)), FROM_SETTINGS)
    except Malformed:
        return None
