import pytest

from polyshade.lsp.client import Client
from polyshade.lsp.markup import markup
from polyshade.lsp.parameters import ParameterReader

PLOT = "![plot](data:image/svg+xml;base64,AAAA)"
HOVER = f"**Set** of `a_b`\n\n{PLOT}\n\n- 3 \\* 4 points"
TEXT = "**Set** of `a_b`\n\n- 3 \\* 4 points"


@pytest.mark.parametrize(
    ("name", "formats", "tags", "expected"),
    [
        ("Zed", ["markdown"], [], HOVER),
        ("Neovim", ["markdown"], [], TEXT),
        ("Zed", ["plaintext", "markdown"], [], "Set of a_b\n\n- 3 * 4 points"),
        ("Zed", ["plaintext"], [], "Set of a_b\n\n- 3 * 4 points"),
        ("Code", ["markdown"], ["table", "tr", "td"], f"<table><tr><td>\n\n{TEXT}\n\n</td><td>\n\n{PLOT}\n\n</td>"),
    ],
)
def test_a_hover_takes_the_form_that_the_client_can_show(name, formats, tags, expected):
    capabilities = {
        "general": {"markdown": {"parser": "marked", "allowedTags": tags}},
        "textDocument": {"hover": {"contentFormat": formats}},
    }
    params = {"capabilities": capabilities, "clientInfo": {"name": name}}
    client = Client.of(ParameterReader().read("initialize", params))
    shown = markup(HOVER, client, "textDocument.hover.contentFormat")
    assert shown["kind"] == formats[0]
    assert shown["value"].removesuffix("</tr></table>") == expected
