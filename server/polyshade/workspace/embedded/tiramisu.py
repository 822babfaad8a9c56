"""The functions of the Tiramisu compiler that hand a string to isl."""

import re

CLUE = re.compile("tiramisu")

_METHODS = {
    "add_context_constraints": ("Set",),
    "add_definitions": ("Set",),
    "add_schedule_constraint": ("Set", "Set"),
    "apply_transformation_on_schedule": ("Map",),
    "apply_transformation_on_schedule_domain": ("Map",),
    "create_xfer": ("Set", "Set"),
    "duplicate": ("Set", "Set"),
    "set_access": ("Map",),
    "set_context_set": ("Set",),
    "set_low_level_schedule": ("Map",),
    "set_schedule": ("Map",),
    "set_wait_access": ("Map",),
}
CALL = re.compile(rf"(?:\.|->|::)\s*+({'|'.join(_METHODS)})\s*+\(|\bcomputation\b\s*+(?:>\s*+|\w++\s*+)?[({{]")


def readers(call: re.Match[str]) -> tuple[str, ...]:
    """For the first arguments of a match of `CALL`."""
    return _METHODS[call[1]] if call[1] else ("Set",)


def is_notation(value: str) -> bool:
    """In the same places stand a computation's name, and an empty string for no constraints."""
    return "{" in value or "[" in value
