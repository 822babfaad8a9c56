"""Small projects for feature tests. `$0` is the cursor, and a line `//- name` starts another file."""

import re

from polyshade.glsl.analysis import analyse
from polyshade.glsl.dialect import STAGE_NAMES, Config
from polyshade.glsl.preprocess import Included
from polyshade.ide.glsl.context import Context
from polyshade.ide.glsl.features import GlslFeatures
from polyshade.source.lines import LineIndex


class Project:
    def __init__(self, source, **config):
        pieces = re.split(r"//- (\S+)\n", source if source.startswith("//- ") else f"//- main.frag\n{source}")
        marked = dict(zip(pieces[1::2], pieces[2::2], strict=True))
        self.file = next((file for file, text in marked.items() if "$0" in text), pieces[1])
        self.offset = max(marked[self.file].find("$0"), 0)
        self.texts = {file: text.replace("$0", "") for file, text in marked.items()}
        self.units = [
            analyse(file, text, Config(stage=stage, **config), self._resolve)
            for file, text in self.texts.items()
            if (stage := file.rpartition(".")[2]) in STAGE_NAMES
        ]
        context = Context(self.file, self._seeing, self._entries, lambda: {"stage": "from the file's name"})
        self.features = GlslFeatures(self._seeing(self.file)[0], context)

    def _resolve(self, name, including_file, angled):
        return Included(name, self.texts[name]) if name in self.texts else None

    def _seeing(self, file):
        return [unit for unit in self.units if file in unit.expansion.sources]

    def _entries(self, folder, angled):
        rests = [file.removeprefix(folder) for file in self.texts if file.startswith(folder)]
        return {(rest.partition("/")[0], "/" in rest) for rest in rests}

    def ask(self, feature, *arguments):
        return getattr(self.features, feature)(self.offset, *arguments)

    def text(self, span):
        return self.texts[span.file][span.start : span.end]

    def line(self, span):
        return LineIndex(self.texts[span.file]).line_of(span.start) + 1

    def place(self, span):
        return f"{span.file}:{self.line(span)}:{self.text(span)}"

    def edited(self, edits):
        texts = dict(self.texts)
        for span, text in sorted(edits, reverse=True):
            texts[span.file] = texts[span.file][: span.start] + text + texts[span.file][span.end :]
        return texts


def shader(body, declarations="", version="450"):
    return f"#version {version}\n{declarations}\nvoid main() {{\n{body}\n}}\n"
