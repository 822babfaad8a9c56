"""Reads the keys that say what the host does with a compute kernel."""

from __future__ import annotations

import re
from collections.abc import Callable
from math import isfinite
from typing import Any

from polyshade.glsl.proofs.pipeline import Pipeline
from polyshade.workspace.settings.values import Wrong, one_of, read_table

_SUBGROUP_SIZES = (4, 8, 16, 32, 64, 128)


def _read_constants(value: object) -> tuple[tuple[str, float], ...]:
    table = read_table(value)
    for name, number in table.items():
        if not re.fullmatch(r"[A-Za-z_]\w*|[0-9]{1,9}", name, re.ASCII):
            raise Wrong(f"'{name}' is neither the name of a constant nor a constant_id", name)
        if not isinstance(number, int | float) or not (isinstance(number, int) or isfinite(number)):
            raise Wrong(f"'{name}' must be a number, true or false", name)
    return tuple(table.items())


def _read_local_size(value: object) -> tuple[int, ...]:
    lengths: list[Any] = value if isinstance(value, list) else [value]
    if not 1 <= len(lengths) <= 3 or not all(type(length) is int and length > 0 for length in lengths):
        raise Wrong("expected one to three whole numbers above 0, as in [8, 8]")
    return tuple(lengths)


def _read_subgroup_sizes(value: object) -> tuple[int, ...]:
    sizes: list[Any] = value if isinstance(value, list) else [value]
    if not sizes or not all(type(size) is int and size in _SUBGROUP_SIZES for size in sizes):
        raise Wrong("expected a list of powers of two from 4 to 128, as in [32, 64]")
    return tuple(dict.fromkeys(sizes))


def _read_variant(value: object) -> str:
    if not isinstance(value, str):
        raise Wrong("expected the name of a variant in quotes", "variant")
    return value


def _read_pipelines(value: object) -> tuple[Pipeline, ...]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise Wrong("expected a list of tables; start each with [[pipelines]]")
    readers = {**_OF_ONE, "variant": _read_variant}
    return tuple(
        Pipeline(**{one_of(key, list(readers)).replace("-", "_"): readers[key](each) for key, each in table.items()})
        for table in value
    )


_OF_ONE: dict[str, Callable[[Any], Any]] = {
    "constants": _read_constants,
    "local-size": _read_local_size,
    "subgroup-sizes": _read_subgroup_sizes,
}
KEYS = {**_OF_ONE, "pipelines": _read_pipelines}
