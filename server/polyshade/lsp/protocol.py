"""JSON-RPC held to LSP 3.17: every request is answered, whatever its shape and whenever it comes.

pygls carries our requests to the client. Those of the client are dispatched here, since pygls leaves some unanswered
and cannot start a handler in the order of the messages and finish it later. Results leave as plain JSON, which halves
the cost of a large answer.
"""

import asyncio
import json
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import IO, Any, Literal, cast

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import JsonRPCProtocol, JsonRPCResponseMessage, default_converter
from pygls.protocol.json_rpc import RPCError
from pygls.server import JsonRPCServer

from polyshade.lsp.errors import failure, failure_for
from polyshade.lsp.parameters import ParameterReader
from polyshade.lsp.transport import framed

Json = dict[str, Any]
MessageId = int | str

_UNPARSABLE = object()

logger = logging.getLogger(__name__)


def _parsed(body: bytes) -> object:
    try:
        return json.loads(body.decode("utf-8", "surrogateescape"))
    except (ValueError, RecursionError):
        return _UNPARSABLE


def _id_of(message: object) -> MessageId | None:
    found = message.get("id") if isinstance(message, dict) else None
    return found if isinstance(found, int | str) and not isinstance(found, bool) else None


def _cancelled_by(message: object) -> MessageId | None:
    is_cancel = isinstance(message, dict) and message.get("method") == types.CANCEL_REQUEST
    return _id_of(message.get("params")) if isinstance(message, dict) and is_cancel else None


def _is_request(method: str) -> bool:
    return types.METHOD_TO_TYPES[method][1] is not None


class _Outbox:
    def __init__(self, stream: IO[bytes], on_broken_pipe: Callable[[], None]) -> None:
        self._stream = stream
        self.close = on_broken_pipe

    def send(self, message: Json) -> None:
        # Text from a Latin-1 file holds lone surrogates, which Neovim's and Helix's JSON readers refuse.
        body = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False, separators=(",", ":"))
        try:
            self._stream.write(framed(body.encode("utf-8", "replace")))
            self._stream.flush()
        except OSError:
            self.close()

    def write(self, data: bytes) -> None:
        """Takes a request from pygls, which writes `null` for no parameters; JSON-RPC wants them left out."""
        self.send({key: value for key, value in json.loads(data).items() if value is not None})


class Protocol:
    def __init__(self, outgoing: IO[bytes], on_broken_pipe: Callable[[], None]) -> None:
        self.phase: Literal["new", "running", "shut down"] = "new"
        self.parameters = ParameterReader()
        self._outbox = _Outbox(outgoing, on_broken_pipe)
        self._handlers: dict[str, Callable[[Any], object]] = {types.CANCEL_REQUEST: self._cancel}
        self._unanswered: dict[MessageId, asyncio.Future[Any]] = {}
        self._to_client = JsonRPCServer(JsonRPCProtocol, default_converter).protocol
        self._to_client.set_writer(self._outbox, include_headers=False)

    def on(self, method: str, handler: Callable[[Any], object]) -> None:
        """A handler runs at once, in the order of the messages. It gives its result, or a coroutine for the rest."""
        self._handlers[method] = handler

    def receive(self, bodies: Sequence[bytes]) -> None:
        """Handles the messages that piled up. A request whose cancellation is among them is never started."""
        messages = [_parsed(body) for body in bodies]
        cancelled = {_cancelled_by(message) for message in messages}
        for message in messages:
            try:
                self._dispatch(message, cancelled)
            except (Exception, asyncio.CancelledError) as error:
                self._refuse(_id_of(message), error)

    def unanswered(self) -> list[asyncio.Future[Any]]:
        return list(self._unanswered.values())

    def notify(self, method: str, params: Any = None) -> None:
        self._outbox.send({"method": method, "params": params})

    def ask(self, method: str, params: Json | None = None) -> Future[Any]:
        return self._to_client.send_request(method, params)

    def _dispatch(self, message: object, cancelled: set[MessageId | None]) -> None:
        if message is _UNPARSABLE:
            raise failure(types.ErrorCodes.ParseError, "the message is not JSON")
        if not isinstance(message, dict):
            raise failure(types.ErrorCodes.InvalidRequest, "a message must be one JSON object")
        identifier, method = _id_of(message), message.get("method")
        if method is None and ("result" in message or "error" in message):
            self._take_response(identifier, message)
        elif message.get("jsonrpc") != "2.0" or not isinstance(method, str):
            raise failure(types.ErrorCodes.InvalidRequest, 'a message needs "jsonrpc": "2.0" and a method name')
        elif "id" not in message:
            self._take_notification(method, message.get("params"))
        elif identifier is None:
            raise failure(types.ErrorCodes.InvalidRequest, "an id must be an integer or a string")
        else:
            self._admit(method)
            if identifier in cancelled and method not in (types.INITIALIZE, types.SHUTDOWN):
                raise asyncio.CancelledError
            self._take_request(identifier, method, self.parameters.read(method, message.get("params")))

    def _admit(self, method: str) -> None:
        if self.phase == "new" and method != types.INITIALIZE:
            raise failure(types.ErrorCodes.ServerNotInitialized, "send 'initialize' first")
        if self.phase == "shut down":
            raise failure(types.ErrorCodes.InvalidRequest, "the server was shut down")
        if self.phase == "running" and method == types.INITIALIZE:
            raise failure(types.ErrorCodes.InvalidRequest, "the server is already initialized")
        if method not in self._handlers or not _is_request(method):
            raise failure(types.ErrorCodes.MethodNotFound, f"there is no request '{method}'")

    def _take_request(self, identifier: MessageId, method: str, params: object) -> None:
        if method == types.SHUTDOWN:
            self.phase = "shut down"
        result = self._handlers[method](params)
        if asyncio.iscoroutine(result) or asyncio.isfuture(result):
            rest = self._unanswered[identifier] = asyncio.ensure_future(result)
            rest.add_done_callback(partial(self._finish, identifier))
        else:
            self._outbox.send({"id": identifier, "result": result})

    def _finish(self, identifier: MessageId, rest: asyncio.Future[Any]) -> None:
        self._unanswered.pop(identifier, None)
        try:
            self._outbox.send({"id": identifier, "result": rest.result()})
        except (Exception, asyncio.CancelledError) as error:
            self._refuse(identifier, error)

    def _refuse(self, identifier: MessageId | None, error: BaseException) -> None:
        refusal = failure_for(error)
        self._outbox.send({"id": identifier, "error": {"code": refusal.code, "message": refusal.message}})

    def _cancel(self, params: types.CancelParams) -> None:
        if rest := self._unanswered.get(params.id):
            rest.cancel()

    def _take_notification(self, method: str, params: object) -> None:
        if method not in self._handlers or _is_request(method):
            return
        if method in (types.EXIT, types.CANCEL_REQUEST) or self.phase == "running":
            try:
                self._handlers[method](self.parameters.read(method, params))
            except JsonRpcException as error:
                logger.warning("ignored a notification: %s", error.message)
            except Exception:
                logger.exception("a notification failed")

    def _take_response(self, identifier: MessageId | None, message: Json) -> None:
        if identifier is None:
            return
        if message.get("error") is None:
            self._to_client.handle_message(JsonRPCResponseMessage(identifier, "2.0", message.get("result")))
        else:
            error = types.ResponseError(types.LSPErrorCodes.RequestFailed.value, str(message["error"]))
            self._to_client.handle_message(cast(RPCError, types.ResponseErrorMessage(identifier, error)))
