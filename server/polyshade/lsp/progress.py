"""Progress reports for long jobs."""

import asyncio
import time
from itertools import count

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from polyshade.lsp.client import Client
from polyshade.lsp.protocol import Json, Protocol

_REPORT_SECONDS = 0.2
_ANSWER_SECONDS = 10.0
_numbers = count(1)


async def new_token(protocol: Protocol, client: Client) -> types.ProgressToken | None:
    """A token for work that the client did not ask for, if it grants one."""
    if not client.has("window.workDoneProgress"):
        return None
    token = f"polyshade/{next(_numbers)}"
    try:
        granted = protocol.ask(types.WINDOW_WORK_DONE_PROGRESS_CREATE, {"token": token})
        await asyncio.wait_for(asyncio.wrap_future(granted), _ANSWER_SECONDS)
    except (JsonRpcException, TimeoutError):
        return None
    return token


class Progress:
    """Reports while its `with` block runs. Without a token it says nothing."""

    def __init__(self, protocol: Protocol, token: types.ProgressToken | None, title: str, total: int = 0) -> None:
        self._protocol, self._token, self._title, self._total = protocol, token, title, total
        self._done = 0
        self._reported = time.monotonic()

    def __enter__(self) -> "Progress":
        self._send({"kind": "begin", "title": self._title, **({"percentage": 0} if self._total else {})})
        return self

    def __exit__(self, *_: object) -> None:
        self._send({"kind": "end"})

    def advance(self) -> None:
        self._done += 1
        if time.monotonic() - self._reported > _REPORT_SECONDS:
            self._reported = time.monotonic()
            done, total = self._done, self._total
            share = (
                {"message": f"{done}/{total}", "percentage": 100 * done // total} if total else {"message": str(done)}
            )
            self._send({"kind": "report", **share})

    def _send(self, value: Json) -> None:
        if self._token is not None:
            self._protocol.notify(types.PROGRESS, {"token": self._token, "value": value})
