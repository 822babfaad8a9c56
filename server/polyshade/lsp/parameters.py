"""Turns the JSON of a message's parameters into lsprotocol's objects."""

from collections.abc import Iterable
from enum import Enum
from typing import Any

from lsprotocol import converters, types

from polyshade.lsp.errors import failure


def _member_or_value(value: object, enumeration: type[Enum]) -> object:
    """LSP has a value that a newer client added preserved and ignored, never refused."""
    try:
        return enumeration(value)
    except ValueError:
        return value


class ParameterReader:
    def __init__(self) -> None:
        self._converter = converters.get_converter()
        for shape in vars(types).values():
            if isinstance(shape, type) and issubclass(shape, Enum):
                self._converter.register_structure_hook(shape, _member_or_value)
        # They stay JSON: new ones come with every version of LSP, and few matter to us.
        self._converter.register_structure_hook(types.ClientCapabilities, lambda value, _: {**value})

    def prepare(self, methods: Iterable[str]) -> None:
        """Has cattrs generate the readers of these methods now, instead of during the first keystroke."""
        for method in methods:
            self._converter.get_structure_hook(types.METHOD_TO_TYPES[method][2])

    def read(self, method: str, params: object) -> object:
        shape: Any = types.METHOD_TO_TYPES[method][2]
        if shape is None:
            return None
        try:
            return self._converter.structure({} if params is None else params, shape)
        except Exception as error:
            from cattrs import transform_error

            reasons = "; ".join(transform_error(error, "params"))
            raise failure(types.ErrorCodes.InvalidParams, f"invalid parameters for '{method}': {reasons}") from error
