"""The errors that a request can end with."""

import asyncio
import logging

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from polyshade.ide.records import Refused

logger = logging.getLogger(__name__)


def failure(code: types.ErrorCodes | types.LSPErrorCodes, message: str) -> JsonRpcException:
    return JsonRpcException(message, code.value)


def failure_for(error: BaseException) -> JsonRpcException:
    if isinstance(error, JsonRpcException):
        return error
    if isinstance(error, asyncio.CancelledError):
        return failure(types.LSPErrorCodes.RequestCancelled, "the request was cancelled")
    if isinstance(error, Refused):
        return failure(types.LSPErrorCodes.RequestFailed, str(error))
    logger.error("a request failed", exc_info=error)
    return failure(types.ErrorCodes.InternalError, f"polyshade failed: {type(error).__name__}: {error}")
