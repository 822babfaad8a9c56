import copy
import inspect
import pickle
import typing

import pytest

from polyshade.source import records

T = typing.TypeVar("T")


class Ours(records.NamedTuple):
    """A point."""

    x: int
    y: "int" = 2
    names: tuple = ()

    @property
    def total(self):
        return self.x + self.y


class Theirs(typing.NamedTuple):
    """A point."""

    x: int
    y: "int" = 2
    names: tuple = ()

    @property
    def total(self):
        return self.x + self.y


@pytest.mark.parametrize(
    "use",
    [
        lambda kind: (kind(1), kind(names=("a",), x=3), kind(1, 5).total, kind(1).y, hash(kind(1))),
        lambda kind: (kind(1)._replace(y=7), kind._make([1, 2, 3]), kind(1)._asdict()),
        lambda kind: (kind._fields, kind._field_defaults, kind.__match_args__, kind.__doc__, kind.__module__),
        lambda kind: (repr(kind(1)).removeprefix(kind.__name__), typing.get_type_hints(kind)),
        lambda kind: [(one.name, one.default) for one in inspect.signature(kind).parameters.values()],
        lambda kind: [(one, type(one) is kind) for one in (pickle.loads(pickle.dumps(kind(1))), copy.copy(kind(1)))],
    ],
)
def test_a_record_is_as_the_standard_one(use):
    assert use(Ours) == use(Theirs)


@pytest.mark.parametrize(
    "misuse",
    [Ours, lambda: Ours(1, z=2), lambda: Ours(1)._replace(z=2), lambda: setattr(Ours(1), "z", 2)],
)
def test_misuse_is_refused(misuse):
    with pytest.raises((TypeError, ValueError, AttributeError)):
        misuse()


def test_generic_and_empty_records():
    class Box(records.NamedTuple, typing.Generic[T]):
        content: T

    class Nothing(records.NamedTuple):
        pass

    assert (Box[int](1).content, Nothing()) == (1, ())
