"""Changing a user's file, or showing the change as a patch. Every byte outside an edit stays as it is."""

import difflib
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress

from polyshade.cli.failure import Failure, complain
from polyshade.cli.findings import shown_path
from polyshade.source.records import NamedTuple
from polyshade.source.span import Edit
from polyshade.workspace.engine import Source


class Rewrite(NamedTuple):
    file: str
    before: bytes
    after: bytes


def edited(text: str, edits: Iterable[Edit]) -> str:
    """The edits must not overlap."""
    parts, taken = [], 0
    for span, new in sorted(edits, key=lambda edit: edit.span):
        parts += [text[taken : span.start], new]
        taken = span.end
    return "".join([*parts, text[taken:]])


def rewrite_of(source: Source, text: str) -> Rewrite:
    return Rewrite(source.file, source.encoded(source.text), source.encoded(text))


def save_all(rewrites: Iterable[Rewrite]) -> list[Rewrite]:
    """Gives those that were written, and complains about the others."""
    saved = []
    for rewrite in rewrites:
        try:
            _save(rewrite)
            saved.append(rewrite)
        except Failure as failure:
            complain(str(failure))
    return saved


def _save(rewrite: Rewrite) -> None:
    """Whatever happens, the file holds all of its old bytes or all of its new ones. A link stays a link."""
    target = os.path.realpath(rewrite.file)
    try:
        # A rename needs only the folder's permission, and would override a file that is read-only on purpose.
        with open(target, "r+b") as stream:
            present = stream.read()
        if present not in (rewrite.before, rewrite.after):
            raise Failure(f"'{shown_path(rewrite.file)}' was changed meanwhile, so it is left as it is")
        _replace(target, rewrite.after)
    except OSError as error:
        raise Failure(f"cannot write '{shown_path(rewrite.file)}': {error.strerror}") from None


def _replace(target: str, content: bytes) -> None:
    descriptor, draft = tempfile.mkstemp(prefix=".polyshade-", suffix=".tmp", dir=os.path.dirname(target))
    try:
        with open(descriptor, "wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(descriptor)
        if sys.platform != "win32":
            status = os.stat(target)
            with suppress(PermissionError):
                os.chown(draft, status.st_uid, status.st_gid)
        shutil.copymode(target, draft)
        os.replace(draft, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(draft)
        raise


def patch(rewrite: Rewrite) -> bytes:
    """A unified diff that `patch -p0` and `git apply -p0` take. For them only LF ends a line."""
    name = os.fsencode(shown_path(rewrite.file).replace(os.sep, "/")) + b"\t" * (" " in shown_path(rewrite.file))
    before, after = (io.BytesIO(content).readlines() for content in (rewrite.before, rewrite.after))
    lines = difflib.diff_bytes(difflib.unified_diff, before, after, name, name)
    return b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in lines)
