"""
`typing.NamedTuple`, but quicker to define. `check` defines over a hundred, which was a quarter of its start.

Type checkers see the original. This one does not compile each annotation, and shares the constructor's code among
records with the same number of fields.
"""

import sys
from collections import namedtuple
from functools import cache
from types import FunctionType
from typing import TYPE_CHECKING

__all__ = ["NamedTuple"]

# From 3.14 on a class body no longer holds its annotations.
if TYPE_CHECKING or sys.version_info >= (3, 14):
    from typing import NamedTuple
else:

    @cache
    def _template(size):
        return namedtuple("Template", [f"field{index}" for index in range(size)])

    def _constructor(name, fields, defaults):
        model = _template(len(fields)).__new__
        code = model.__code__.replace(co_varnames=("_cls", *fields), co_qualname=f"{name}.__new__")
        return FunctionType(code, model.__globals__, "__new__", defaults or None)

    def _replace(self, /, **changes):
        result = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise ValueError(f"unexpected field names: {list(changes)!r}")
        return result

    def _repr(self):
        return f"{type(self).__name__}({', '.join(map('{}={!r}'.format, self._fields, self))})"

    _METHODS = {
        "__slots__": (),
        "__repr__": _repr,
        "__getnewargs__": lambda self: tuple(self),
        "_asdict": lambda self: dict(zip(self._fields, self, strict=True)),
        "_make": classmethod(lambda cls, values: cls(*values)),
        "_replace": _replace,
    }

    class _Definer(type):
        def __new__(cls, name, bases, body):
            fields = tuple(body.get("__annotations__", ()))
            defaults = {field: body[field] for field in fields if field in body}
            template = _template(len(fields))
            members = {field: getattr(template, f"field{index}") for index, field in enumerate(fields)}
            members |= {"_fields": fields, "__match_args__": fields, "_field_defaults": defaults}
            members["__new__"] = _constructor(name, fields, tuple(defaults.values()))
            return type(name, (tuple, *bases[1:]), _METHODS | body | members)

    NamedTuple = type.__new__(_Definer, "NamedTuple", (), {})
