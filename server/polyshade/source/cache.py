"""The one cache type. A function of hashable arguments alone uses `functools.lru_cache` instead."""

from __future__ import annotations

import os
from _thread import allocate_lock
from collections.abc import Callable
from functools import wraps
from typing import Any, Generic, Protocol, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

# One lock serves all caches, since it is held only for a few steps on a dictionary.
_lock = allocate_lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release)


class Cache(Generic[Key, Value]):
    """
    Bounded, and safe across threads. Values are never `None`, and are complete before they are put.

    Past `limit`, in entries or in what `weigh` gives for each, the least recently used go. The newest always stays.
    """

    __slots__ = ("_entries", "_limit", "_weigh", "_weight", "peek")

    def __init__(self, limit: int, weigh: Callable[[Key, Value], int] | None = None) -> None:
        self._entries: dict[Key, Value] = {}
        self._limit = limit
        self._weigh = weigh
        self._weight = 0
        self.peek: Callable[[Key], Value | None] = self._entries.get
        """Like `get` at the cost of a dictionary look-up, but it does not count as a use."""

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: Key) -> Value | None:
        with _lock:
            value = self._entries.pop(key, None)
            if value is not None:
                self._entries[key] = value
            return value

    def put(self, key: Key, value: Value) -> Value:
        with _lock:
            # What leaves is freed after the lock is, since freeing can run any code.
            _left = self._remove(key), self._add(key, value)
        return value

    def remember(self, key: Key, compute: Callable[[], Value]) -> Value:
        """Threads that miss together each compute, and all get the value that was ready first."""
        known = self.get(key) if key in self._entries else None
        return self.offer(key, compute()) if known is None else known

    def offer(self, key: Key, value: Value) -> Value:
        """Like `put`, but a value that is there already stays and is given."""
        with _lock:
            if key in self._entries:
                return self._entries[key]
            _left = self._add(key, value)
        return value

    def discard(self, key: Key) -> Value | None:
        with _lock:
            return self._remove(key)

    def clear(self) -> None:
        with _lock:
            _left = self._entries.copy()
            self._entries.clear()
            self._weight = 0

    def items(self) -> list[tuple[Key, Value]]:
        """The least recently used first."""
        with _lock:
            return list(self._entries.items())

    def _add(self, key: Key, value: Value) -> list[Value | None]:
        self._entries[key] = value
        self._weight += self._weigh(key, value) if self._weigh else 1
        left = []
        while self._weight > self._limit and len(self._entries) > 1:
            left.append(self._remove(next(iter(self._entries))))
        return left

    def _remove(self, key: Key) -> Value | None:
        value = self._entries.pop(key, None)
        if value is not None:
            self._weight -= self._weigh(key, value) if self._weigh else 1
        return value


Memo = Cache[object, Any]
"""What has been derived from one object that never changes. It lives as long as that object."""


def new_memo() -> Memo:
    return Cache(256)


class Notes(dict[object, Any]):
    """A memo whose keys are few and fixed, such as functions. So it needs no bound and no lock, and is quicker."""

    __slots__ = ()
    peek: Callable[..., Any] = dict.get
    offer: Callable[..., Any] = dict.setdefault


class _HasMemo(Protocol):
    @property
    def memo(self) -> Memo | Notes: ...


Owner = TypeVar("Owner", bound=_HasMemo)


def derived(compute: Callable[[Owner], Value]) -> Callable[[Owner], Value]:
    """Keeps a function's result in the memo of its one argument."""

    @wraps(compute)
    def kept(owner: Owner) -> Value:
        known: Value | None = owner.memo.peek(compute)
        if known is None:
            known = owner.memo.offer(compute, compute(owner))
        return known

    return kept
