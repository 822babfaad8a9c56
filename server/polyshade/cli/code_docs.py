"""The doc of each code: a rule's docstring, or a section of a layer's `codes/*.md`."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

from polyshade.source.installed import FOLDER
from polyshade.source.records import NamedTuple
from polyshade.workspace.settings import PORTABILITY

_LAYERS = {"glsl": "GLSL", "isl": "isl", "workspace": "any file"}
_SECTION = re.compile(r"^## (\S+)\n", re.MULTILINE)
EXAMPLE = re.compile(r"^```(glsl|isl) (bad|good)([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
"""Language, verdict, further words (stage and target), and text."""


class CodeDoc(NamedTuple):
    code: str
    language: str
    text: str
    default: bool = True

    @property
    def summary(self) -> str:
        return " ".join(self.text.partition("\n\n")[0].split())

    @property
    def markdown(self) -> str:
        """For a reader: what an example's fence says is spelled out above it."""
        group = " or the group `portability`" * (self.code in PORTABILITY)
        off = "" if self.default else f"\n\nOff by default; `--select default,{self.code}`{group} turns it on."
        return EXAMPLE.sub(_labelled, self.text) + off


def _labelled(example: re.Match[str]) -> str:
    language, verdict, words, text = example.groups()
    conditions = f" ({', '.join(words.split())})" if words.strip() else ""
    return f"{'Reported' if verdict == 'bad' else 'Fine'}{conditions}:\n\n```{language}\n{text}```"


@cache
def code_docs() -> dict[str, list[CodeDoc]]:
    """In the order of the codes. One that both languages use has a doc for each."""
    docs: dict[str, list[CodeDoc]] = {}
    for layer in _LAYERS:
        for doc in _docs_of(layer):
            docs.setdefault(doc.code, []).append(doc)
    return dict(sorted(docs.items()))


def _docs_of(layer: str) -> Iterator[CodeDoc]:
    folder = Path(FOLDER, layer)
    for path in sorted(folder.glob("codes/*.md")):
        _, *parts = _SECTION.split(path.read_text("utf-8"))
        for code, text in zip(parts[::2], parts[1::2], strict=True):
            yield CodeDoc(code, _LAYERS[layer], text.strip())
    for path in sorted(folder.glob("rules/[a-z]*.py")):
        module = import_module(f"polyshade.{layer}.rules.{path.stem}")
        yield CodeDoc(path.stem.replace("_", "-"), _LAYERS[layer], (module.__doc__ or "").strip(), module.RULE.default)
