"""Completion on a directive's line."""

import re
from collections.abc import Iterator
from functools import partial

from polyshade.glsl import extensions
from polyshade.ide.glsl.context import Context
from polyshade.ide.glsl.declarations import macro_head
from polyshade.ide.glsl.documentation import macro_documentation
from polyshade.ide.glsl.offers import GLOBAL, LOCAL, RARE, Offer, chosen
from polyshade.ide.glsl.text import Directive
from polyshade.ide.glsl.view import View
from polyshade.ide.records import Completions
from polyshade.source.span import Span

_DIRECTIVES = "version extension include define undef if ifdef ifndef elif else endif error pragma line"
_VERSIONS = "460 450 440 430 420 410 400 330 150 140 130 120 110 320 310 300 100"
_ES_VERSIONS = ("300", "310", "320")
_PRAGMAS = "once optimize debug shader_stage unroll STDGL"


def _keywords(words: str) -> list[Offer]:
    return [Offer(word, "keyword") for word in words.split()]


def macro_offers(view: View, offset: int) -> Iterator[Offer]:
    for name, macro in view.expansion.macros.visible(view.file, offset).items():
        detail = f"#define {macro_head(macro)} {macro.body}"[:80].rstrip()
        rank = GLOBAL if macro.span or not name.startswith(("GL_", "__")) else RARE
        yield Offer(name, "macro", rank, detail, partial(macro_documentation, view, macro))


def directive_offers(view: View, directive: Directive, start: int) -> list[Offer]:
    """For the word that begins at `start`."""
    if start < directive.name_end or not directive.name:
        return _keywords(_DIRECTIVES)
    before = view.text[directive.name_end : start].strip()
    if directive.name == "version":
        if not before:
            return [Offer(f"{one} es" if one in _ES_VERSIONS else one, "keyword") for one in _VERSIONS.split()]
        return _keywords("es" if before in _ES_VERSIONS else "core compatibility" if before >= "150" else "")
    if directive.name == "extension":
        return _keywords("enable require warn disable") if before.endswith(":") else [] if before else _extensions(view)
    if directive.name == "pragma":
        stages = "vertex fragment geometry tesscontrol tesseval compute"
        return _keywords(_PRAGMAS if not before else stages if before.startswith("shader_stage") else "on off")
    if directive.name in ("if", "elif"):
        return [*macro_offers(view, start), *_keywords("defined")]
    return list(macro_offers(view, start)) if directive.name in ("ifdef", "ifndef", "undef") and not before else []


def _extensions(view: View) -> list[Offer]:
    version, target = view.expansion.version, view.unit.dialect.target
    return [
        Offer(name, "extension", LOCAL if name.startswith(("GL_EXT", "GL_KHR")) else GLOBAL)
        for name in extensions.EXTENSIONS
        if extensions.supported(name, version, target)
    ]


def include_completions(view: View, context: Context, directive: Directive, offset: int) -> Completions:
    written = re.fullmatch(r'\s*(["<])((?:[^">]*/)?)([^">/]*)', view.text[directive.name_end : offset])
    if written is None:
        return Completions()
    bracket, folder, typed = written.groups()
    rest = re.split(r'[">/\s]', view.text[offset : directive.end])[0]
    entries = sorted(context.include_entries(folder, bracket == "<"))
    offers = [Offer(f"{name}/", "folder", GLOBAL) if is_folder else Offer(name, "file") for name, is_folder in entries]
    return chosen(offers, Span(view.file, offset - len(typed), offset + len(rest)), typed)
