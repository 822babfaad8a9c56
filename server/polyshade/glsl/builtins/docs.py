"""What each built-in function and variable is for, read from docs.txt."""

from functools import cache
from importlib.resources import files

from polyshade.source.records import NamedTuple

_REGISTRY = "https://registry.khronos.org/"
_SPECIFICATION = "OpenGL/specs/gl/GLSLangSpec.4.60.html"
_STAGES = {
    "Vertex": "vertex",
    "TessControl": "tessellation control",
    "TessEvaluation": "tessellation evaluation",
    "Geometry": "geometry",
    "Fragment": "fragment",
    "Compute": "compute",
}


class Doc(NamedTuple):
    text: str
    """Markdown."""
    url: str


def describe(name: str) -> Doc | None:
    return _docs().get(name)


@cache
def _docs() -> dict[str, Doc]:
    docs: dict[str, Doc] = {}
    section = ""
    for line in files(__name__.rpartition(".")[0]).joinpath("docs.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            head, _, text = line.partition(": ")
            names, _, page = head.partition(" @")
            for name in names.split():
                url = _url(section, page or name)
                for word, stage in _STAGES.items() if "STAGE" in name else [("", "")]:
                    docs[name.replace("STAGE", word)] = Doc(text.replace("STAGE", stage), url)
    return docs


def _url(section: str, page: str) -> str:
    if section.startswith("#"):
        return f"{_REGISTRY}{_SPECIFICATION}{section}"
    return f"{_REGISTRY}OpenGL-Refpages/{section}/html/{page}.xhtml"
