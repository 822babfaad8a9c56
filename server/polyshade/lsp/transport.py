"""The byte streams to the client, and the frames on them."""

import os
import re
import socket
import sys
from collections.abc import Iterator
from typing import IO

from polyshade.source.records import NamedTuple

# Searched for, not matched: after a wrong length the rest of a body stands before the next header.
_LENGTH = re.compile(rb"content-length:[ \t]*(\d{1,12})\s*$", re.IGNORECASE)
_HTTP_REQUEST = re.compile(rb"[A-Z]+ \S+ HTTP/")
_LARGEST_BODY = 256 * 1024 * 1024


class Streams(NamedTuple):
    incoming: IO[bytes]
    outgoing: IO[bytes]


def standard_streams() -> Streams:
    """Takes standard input and output over, so that no stray print and no child process can disturb them."""
    streams = Streams(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return streams


def accept_client(port: int) -> Streams:
    """Waits for one client on the loopback interface. Port 0 takes any free port."""
    with socket.create_server(("127.0.0.1", port)) as listener:
        print(f"polyshade: listening on 127.0.0.1:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
        connection, _ = listener.accept()
    with connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return Streams(connection.makefile("rb"), connection.makefile("wb"))


def bodies(stream: IO[bytes]) -> Iterator[bytes]:
    """Each message's body until the stream ends. One that is too large to read is given as empty."""
    length = None
    for line in stream:
        if _HTTP_REQUEST.match(line):
            return  # a web page can post to a loopback port, and is no client
        if header := _LENGTH.search(line):
            length = int(header[1])
        elif length is not None and not line.strip():
            yield stream.read(length) if length <= _LARGEST_BODY else b""
            length = None


def framed(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)
