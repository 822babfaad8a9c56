"""pygls's JSON-RPC layer, held to LSP 3.17: every request is answered, whatever its shape and whenever it comes.

Parameters arrive as lsprotocol objects. Results leave as plain JSON, which halves the cost of a large answer.
"""

import asyncio
import json
import logging
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import IO, Any, Literal, cast

from lsprotocol import converters, types
from pygls.exceptions import JsonRpcException
from pygls.protocol import JsonRPCProtocol
from pygls.server import JsonRPCServer

from polyshade.ide.records import Refused
from polyshade.lsp.transport import framed

Json = dict[str, Any]
MessageId = int | str

_UNPARSABLE = object()

logger = logging.getLogger(__name__)


def failure(code: types.ErrorCodes | types.LSPErrorCodes, message: str) -> JsonRpcException:
    return JsonRpcException(message, code.value)


def _cancellation() -> JsonRpcException:
    return failure(types.LSPErrorCodes.RequestCancelled, "the request was cancelled")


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


class Protocol(JsonRPCProtocol):
    phase: Literal["new", "running", "shut down"] = "new"
    outgoing: IO[bytes]
    on_broken_pipe: Callable[[], None]

    @classmethod
    def over(cls, outgoing: IO[bytes], on_broken_pipe: Callable[[], None]) -> "Protocol":
        protocol = JsonRPCServer(cls, converters.get_converter).protocol
        assert isinstance(protocol, cls)
        protocol.outgoing, protocol.on_broken_pipe = outgoing, on_broken_pipe
        return protocol

    def on(self, method: str, handler: Callable[[Any], object]) -> None:
        self.fm.add_builtin_feature(method, handler)

    def prepare(self, methods: Sequence[str]) -> None:
        """Has cattrs generate the readers of these methods now, instead of during the first keystroke."""
        for method in methods:
            self._converter.get_structure_hook(types.METHOD_TO_TYPES[method][2])

    def receive(self, bodies: Sequence[bytes]) -> None:
        """Handles the messages that piled up. A request whose cancellation is among them is never started."""
        messages = [_parsed(body) for body in bodies]
        cancelled = {_cancelled_by(message) for message in messages}
        for message in messages:
            try:
                self._dispatch(message, cancelled)
            except JsonRpcException as error:
                self._send_response(_id_of(message), error=error.to_response_error())

    def unanswered(self) -> list[asyncio.Task[Any]]:
        futures: list[object] = list(self._request_futures.values())
        return [task for task in futures if isinstance(task, asyncio.Task)]

    def notify(self, method: str, params: Any = None) -> None:
        self._send_data({"jsonrpc": "2.0", "method": method, "params": params})

    def ask(self, method: str, params: Json | None = None) -> Future[Any]:
        return self.send_request(method, params)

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
                raise _cancellation()
            params = self._structured(method, message.get("params"))
            if method == types.SHUTDOWN:
                self.phase = "shut down"
            self._handle_request(identifier, method, params)

    def _admit(self, method: str) -> None:
        if self.phase == "new" and method != types.INITIALIZE:
            raise failure(types.ErrorCodes.ServerNotInitialized, "send 'initialize' first")
        if self.phase == "shut down":
            raise failure(types.ErrorCodes.InvalidRequest, "the server was shut down")
        if self.phase == "running" and method == types.INITIALIZE:
            raise failure(types.ErrorCodes.InvalidRequest, "the server is already initialized")
        if method not in self.fm.builtin_features or types.METHOD_TO_TYPES[method][1] is None:
            raise failure(types.ErrorCodes.MethodNotFound, f"there is no request '{method}'")

    def _take_notification(self, method: str, params: object) -> None:
        known = method == types.CANCEL_REQUEST or method in self.fm.builtin_features
        if not known or types.METHOD_TO_TYPES[method][1] is not None:
            return
        if method == types.EXIT or method == types.CANCEL_REQUEST or self.phase == "running":
            try:
                self._handle_notification(method, self._structured(method, params))
            except JsonRpcException as error:
                logger.warning("ignored a notification: %s", error.message)

    def _take_response(self, identifier: MessageId | None, message: Json) -> None:
        # Ids of the client's own requests are in the same table, as tasks.
        if identifier is not None and isinstance(self._request_futures.get(identifier), Future):
            refused = message.get("error") is not None
            error = types.ResponseError(types.LSPErrorCodes.RequestFailed, str(message["error"])) if refused else None
            self._handle_response(identifier, message.get("result"), error)

    def _structured(self, method: str, params: object) -> object:
        shape: Any = types.METHOD_TO_TYPES[method][2]
        if shape is None:
            return None
        try:
            return self._converter.structure({} if params is None else params, shape)
        except Exception as error:
            from cattrs import transform_error

            reasons = "; ".join(transform_error(error, "params"))
            raise failure(types.ErrorCodes.InvalidParams, f"invalid parameters for '{method}': {reasons}") from error

    def _handle_cancel_notification(self, msg_id: MessageId) -> None:
        if isinstance(task := self._request_futures.get(msg_id), asyncio.Task):
            task.cancel()

    def _send_handler_result(self, future: Future[Any], *, msg_id: MessageId) -> None:
        """A handler runs at once, in the order of the messages. It gives its result, or a coroutine for the rest."""
        self._request_futures.pop(msg_id, None)
        if future.cancelled():
            error: BaseException | None = _cancellation()
        elif (error := future.exception()) is None:
            if asyncio.iscoroutine(result := future.result()):
                task = self._request_futures[msg_id] = cast(Future[Any], asyncio.ensure_future(result))
                task.add_done_callback(partial(self._send_handler_result, msg_id=msg_id))
            else:
                self._send_response(msg_id, result)
            return
        if isinstance(error, Refused):
            error = failure(types.LSPErrorCodes.RequestFailed, str(error))
        elif not isinstance(error, JsonRpcException):
            logger.error("a request failed", exc_info=error)
            error = failure(types.ErrorCodes.InternalError, f"polyshade failed: {type(error).__name__}: {error}")
        self._send_response(msg_id, error=error.to_response_error())

    def _check_handler_result(self, future: Future[Any]) -> None:
        if error := future.exception():
            logger.error("a notification failed", exc_info=error)

    def _send_response(
        self, msg_id: MessageId | None, result: Any = None, error: types.ResponseError | None = None
    ) -> None:
        outcome = {"result": result} if error is None else {"error": {"code": error.code, "message": error.message}}
        self._send_data({"jsonrpc": "2.0", "id": msg_id, **outcome})

    def _send_data(self, data: Any) -> None:
        if not isinstance(data, dict):  # one of our requests, as pygls built it
            data = {key: getattr(data, key) for key in ("jsonrpc", "id", "method", "params")}
            data = {key: value for key, value in data.items() if value is not None}
        # Text from a Latin-1 file holds lone surrogates, which Neovim's and Helix's JSON readers refuse.
        body = json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")
        try:
            self.outgoing.write(framed(body))
            self.outgoing.flush()
        except OSError:
            self.on_broken_pipe()
