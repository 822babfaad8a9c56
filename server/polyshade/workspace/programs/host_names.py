"""What the shaders of a project declare under a name that a host asks for."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from polyshade.glsl import lexing
from polyshade.glsl.interface.records import Declared
from polyshade.source.cache import Cache
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span
from polyshade.workspace.engines.matching import compiled
from polyshade.workspace.files.languages import has_glsl_suffix
from polyshade.workspace.programs.grouping import is_pipeline
from polyshade.workspace.programs.hosts.lookups import Kind, Lookup
from polyshade.workspace.programs.shaders import Shader
from polyshade.workspace.programs.survey import Survey

_STORAGE = r"\b(?:uniform|attribute|buffer|(?:in|out)(?=\s+(?:\w+p\s+)?(?:float|u?int|\w?vec\d|mat\d)))\s"
_IN_TEXT = re.compile(rf"{_STORAGE}(?:[^;(){{]{{0,100}}\{{[^{{}}()]{{0,2000}}\}})?[^;]{{0,200}}")
_MADE_UP = re.compile(r"""\b(?:uniform|attribute)\s[\w \t]*(?:\$\{|\{\w*\}|%[sd(]|["'`]\s*(?:\+|<<|,))""")
"""A declaration whose name the host puts together."""
_KEPT_CHARACTERS = 32_000_000
_texts: Cache[str, dict[str, list[int]]] = Cache(_KEPT_CHARACTERS, lambda text, _: len(text))


class Found(NamedTuple):
    shader: Shader
    declared: Declared


class Asking(NamedTuple):
    """Names that go to the same shaders: all that a file looks up, or the keys of one object."""

    lookups: Sequence[Lookup]
    own: Sequence[Shader]
    """Those that the code holds or names."""
    are_keys: bool
    asks_only_own: bool


def askings(survey: Survey, file: str) -> Iterator[Asking]:
    mentions = survey.mentions_in(file)
    for call in mentions.calls:
        shaders = [shader for mention, _ in call.shaders for shader in survey.mentioned(file, mention)]
        if call.keys and is_pipeline(shaders):
            yield Asking(call.keys, shaders, True, True)
    if lookups := survey.lookups_in(file):
        named = [shader for path in mentions.paths for shader in survey.mentioned(file, path)]
        own = [*survey.shaders_in(file).shaders, *named]
        yield Asking(lookups, own, False, all(found_in(own, one.steps[0], one.kind) for one in lookups))


def declared_by(shader: Shader, kind: Kind) -> dict[str, Declared]:
    found: dict[str, Declared] = shader.memo.remember(kind, lambda: {one.name: one for one in _of_kind(shader, kind)})
    return found


def _of_kind(shader: Shader, kind: Kind) -> list[Declared]:
    interface = shader.interface
    if kind == "attribute":
        return list(interface.inputs) if shader.stage in ("vert", None) else []
    if kind == "output":
        return list(interface.outputs) if shader.stage in ("frag", None) else []
    if kind == "block":
        return list(interface.blocks)
    members = [member for block in interface.blocks if not block.instance for member in block.type.members]
    return [*(interface.declared if kind == "resource" else (*interface.uniforms, *interface.blocks)), *members]


def found_in(shaders: Iterable[Shader], name: str, kind: Kind) -> list[Found]:
    return [Found(shader, one) for shader in shaders if (one := declared_by(shader, kind).get(name))]


def may_hide(shader: Shader, name: str) -> bool:
    """Whether the name may be declared in another build, or by text that we do not have."""
    interface = shader.interface
    is_engines = any(compiled(pattern).fullmatch(name) for pattern in shader.engine.unseen_names)
    return is_engines or name in interface.inactive_words or name in interface.unknown_names


def _hides(shader: Shader, name: str, is_declared: bool) -> bool:
    """Where the name is declared, its mere use in another build tells of no second declaration."""
    return name in shader.interface.inactive_names if is_declared else may_hide(shader, name)


def declarations(survey: Survey, asking: Asking, name: str, kind: Kind) -> Iterator[Found | None]:
    """The nearest first. `None` stands for a declaration that there may be, and that we cannot read."""
    own = found_in(asking.own, name, kind)
    yield from own
    if any(_hides(shader, name, bool(own)) for shader in asking.own):
        yield None
    if not (own and asking.asks_only_own):
        yield from _across_project(survey, name, kind)


def _across_project(survey: Survey, name: str, kind: Kind) -> Iterator[Found | None]:
    for file in survey.project_files():
        if survey.has_words(file, [name]):
            starts = () if has_glsl_suffix(file) else _declared_in_text(survey.reader.source(file).text).get(name, ())
            if not (starts or has_glsl_suffix(file)):
                continue  # a host that only asks for the name
            shaders, regions = survey.shaders_in(file)
            found = found_in(shaders, name, kind)
            yield from found
            if has_glsl_suffix(file):
                is_unread = not found and not (shaders and all(one.interface.has_all_code for one in shaders))
            else:
                read = [region.span for region in regions if found and not region.holes]
                is_unread = any(not any(span.touches(file, start) for span in read) for start in starts)
            if is_unread or any(_hides(shader, name, bool(found)) for shader in shaders):
                yield None


def _declared_in_text(text: str) -> dict[str, list[int]]:
    """The words of all that looks like the declaration of something that a host sets, with where that starts."""

    def find() -> dict[str, list[int]]:
        starts: dict[str, list[int]] = {}
        for match in _IN_TEXT.finditer(text):
            for word in lexing.words(match[0]):
                starts.setdefault(word, []).append(match.start())
        return starts

    return _texts.remember(text, find)


def names_across_project(survey: Survey) -> set[str]:
    texts = [survey.reader.source(file).text for file in _declaring_files(survey)]
    return {word for text in texts for word in _declared_in_text(text)}


def makes_up_names(survey: Survey) -> bool:
    for file in _declaring_files(survey):
        text = survey.reader.source(file).text
        if "##" in text if has_glsl_suffix(file) else _MADE_UP.search(text):
            return True
    return False


def _declaring_files(survey: Survey) -> list[str]:
    keywords = ("uniform", "attribute", "gl_Position")
    return [file for file in survey.project_files() if any(survey.has_words(file, [word]) for word in keywords)]


def followed(declared: Declared, steps: Sequence[str]) -> tuple[Declared, str | None]:
    """Follows the names of members as far as they lead; gives the first that is not there."""
    for step in steps:
        member = next((one for one in declared.type.members if one.name == step), None)
        if member is None:
            return declared, step if declared.type.is_known else None
        declared = member
    return declared, None


class Request(NamedTuple):
    """One word of a literal."""

    word: str
    span: Span
    declarations: Callable[[], list[Span | None]]
    """All that it may mean; `None` for one that we cannot read."""


def requests(survey: Survey, file: str) -> Iterator[Request]:
    def meant(asking: Asking, lookup: Lookup, depth: int) -> list[Span | None]:
        name, *members = lookup.steps[: depth + 1]
        # The host's own shaders are the nearer evidence, whatever else it asks for.
        spans: list[Span | None] = []
        for found in declarations(survey, asking._replace(asks_only_own=True), name, lookup.kind):
            declared, lacking = followed(found.declared, members) if found else (None, None)
            if lacking is None:
                is_written = found and declared and declared.span.file in found.shader.texts
                spans.append(found.shader.placed(declared.span) if found and declared and is_written else None)
        return spans

    for asking in askings(survey, file):
        for lookup in asking.lookups:
            for depth, word in enumerate(lookup.steps):
                yield Request(word, lookup.span_of(word), partial(meant, asking, lookup, depth))
