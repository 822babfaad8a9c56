"""Runs the server for one client, from the first byte to the exit status."""

import asyncio
import logging
import os
import sys
import threading
from collections import deque
from contextlib import suppress
from typing import IO

from lsprotocol import types

from polyshade import __version__
from polyshade.lsp.client import Client
from polyshade.lsp.garbage import Collector
from polyshade.lsp.handlers import Handlers
from polyshade.lsp.protocol import Json, Protocol
from polyshade.lsp.session import Session
from polyshade.lsp.threads import Lane, loop_is_idle
from polyshade.lsp.transport import Streams, accept_client, bodies, standard_streams

# How long a busy background thread may keep the event loop waiting. Python's 5 ms would add up to 30 ms a message.
_THREAD_SWITCH_SECONDS = 0.0005
_CLIENT_CHECK_SECONDS = 1.0
# The engine raises the recursion limit, and deeply nested JSON would overflow a usual stack before reaching it.
_STACK_BYTES = 128 * 1024 * 1024


def serve(tcp_port: int | None) -> int:
    """Serves over standard input and output, or on a loopback port. Gives 0 after a proper shutdown."""
    logging.basicConfig(level=logging.WARNING, format="polyshade: %(message)s")
    try:
        streams = standard_streams() if tcp_port is None else accept_client(tcp_port)
    except (OSError, OverflowError) as error:
        print(f"polyshade: cannot wait for a client: {error}", file=sys.stderr)
        return 2
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    threading.stack_size(_STACK_BYTES)
    return Lane("server").start(lambda: asyncio.run(_Server(streams).run())).result()


def _is_running(process_id: int) -> bool:
    try:
        os.kill(process_id, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True


class _Server:
    def __init__(self, streams: Streams) -> None:
        self._incoming = streams.incoming
        self._inbox: deque[bytes] = deque()
        self._ended = asyncio.Event()
        self._collector = Collector()
        self._protocol = Protocol(streams.outgoing, self._ended.set)
        self._protocol.on(types.INITIALIZE, self._initialize)
        self._protocol.on(types.SHUTDOWN, self._shut_down)
        self._protocol.on(types.EXIT, lambda _: self._ended.set())
        self._session: Session | None = None

    async def run(self) -> int:
        loop = asyncio.get_running_loop()
        threading.Thread(target=self._read, args=(self._incoming, loop), name="reader", daemon=True).start()
        await self._ended.wait()
        if self._protocol.phase != "shut down":
            return 1
        # A script may send its requests, `shutdown` and `exit` without waiting for any answer.
        await asyncio.gather(*self._protocol.unanswered(), return_exceptions=True)
        return 0

    def _read(self, stream: IO[bytes], loop: asyncio.AbstractEventLoop) -> None:
        with suppress(RuntimeError):  # the loop is closed
            with suppress(OSError):
                for body in bodies(stream):
                    self._inbox.append(body)
                    loop.call_soon_threadsafe(self._take_messages)
            loop.call_soon_threadsafe(self._ended.set)

    def _take_messages(self) -> None:
        # All that piled up is taken at once, so of several edits only the last is analysed.
        if self._inbox:
            loop_is_idle.clear()
            try:
                self._protocol.receive([self._inbox.popleft() for _ in range(len(self._inbox))])
            finally:
                # This comes after the analysis that an edit has just scheduled.
                asyncio.get_running_loop().call_soon(loop_is_idle.set)
            self._collector.tidy_soon()

    def _initialize(self, params: types.InitializeParams) -> Json:
        self._session = Session(self._protocol, Client.of(params), self._collector.tidy_soon)
        handlers = Handlers(self._session, params)
        self._protocol.phase = "running"
        # On Windows, signal 0 is Ctrl-C. A client that we cannot see runs outside our container.
        if os.name == "posix" and params.process_id and params.process_id > 0 and _is_running(params.process_id):
            self._session.spawn(self._end_with(params.process_id))
        return {"capabilities": handlers.capabilities(), "serverInfo": {"name": "polyshade", "version": __version__}}

    async def _end_with(self, process_id: int) -> None:
        while _is_running(process_id):
            await asyncio.sleep(_CLIENT_CHECK_SECONDS)
        for task in self._protocol.unanswered():
            task.cancel()
        self._ended.set()

    async def _shut_down(self, _: None) -> None:
        others = [task for task in self._protocol.unanswered() if task is not asyncio.current_task()]
        await asyncio.gather(*others, return_exceptions=True)
