"""Our Markdown, in the form that a client can show."""

import re

from polyshade.lsp.client import Client
from polyshade.lsp.protocol import Json

_PICTURE = re.compile(r"^!\[[^\]]*\]\(data:[^)]*\)$\n*", re.MULTILINE)
_TABLE_TAGS = frozenset({"table", "tr", "td"})
_MARKUP = re.compile(
    r"^(?P<fence>```+)\w*\n(?P<block>(?s:.*?))\n(?P=fence)$"
    r"|\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?P<ticks>`+) ?(?P<code>.+?) ?(?P=ticks)(?!`)"
    r"|\[(?P<label>[^\]\n]*)\]\((?P<address>https?:[^)]*)\)"
    r"|\*\*",
    re.MULTILINE,
)


def _plain(markup: re.Match[str]) -> str:
    if markup["address"]:
        return f"{markup['label']}: {markup['address']}"
    return markup["block"] or markup["escaped"] or markup["code"] or ""


def _with_picture_beside(markdown: str) -> str:
    """A hover is wide but not tall: VS Code would cut off a plot that stands below the text."""
    pictures = "".join(_PICTURE.findall(markdown))
    if not pictures:
        return markdown
    text = _PICTURE.sub("", markdown).strip()
    return f"<table><tr><td>\n\n{text}\n\n</td><td>\n\n{pictures.strip()}\n\n</td></tr></table>"


def markup(markdown: str, client: Client, capability: str) -> Json:
    """`capability` is the client's list of formats for this kind of text."""
    rich = client.reads_markdown(capability)
    if not (rich and client.shows_plots):
        markdown = _PICTURE.sub("", markdown).rstrip()
    elif _TABLE_TAGS.issubset(client.lists("general.markdown.allowedTags")):
        markdown = _with_picture_beside(markdown)
    if rich:
        return {"kind": "markdown", "value": markdown}
    return {"kind": "plaintext", "value": _MARKUP.sub(_plain, markdown)}


def documentation(markdown: str, client: Client, capability: str) -> Json | str:
    """A client that lists no formats takes only a bare string."""
    content = markup(markdown, client, capability)
    return content if client.has(capability) else str(content["value"])
