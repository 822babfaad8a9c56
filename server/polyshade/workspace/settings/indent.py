"""The indent that a project asks of the formatter."""

import os

from editorconfig import EditorConfigError, get_properties

from polyshade.workspace.settings import Settings

DEFAULT = "    "
WIDEST = 32


class UnreadableEditorConfig(Exception):
    """The message names the cause."""


def stated_indent(file: str, settings: Settings) -> str | None:
    """One level, from our settings or else from `.editorconfig`."""
    if settings.indent or not os.path.isabs(file):
        return settings.indent
    try:
        properties = get_properties(file)
    except (EditorConfigError, UnicodeError, OSError) as error:
        raise UnreadableEditorConfig(f"cannot read .editorconfig: {' '.join(str(error).split())}") from None
    style, size = properties.get("indent_style"), properties.get("indent_size", "")
    if style == "tab":
        return "\t"
    if size.isascii() and size.isdigit() and len(size) < 3 and 1 <= int(size) <= WIDEST:
        return " " * int(size)
    return DEFAULT if style == "space" else None
