"""Faults that vanish if the host cuts a text or moves its lines: a name declared again, and a late `#version`."""

from __future__ import annotations

from polyshade.glsl import lexing
from polyshade.glsl.preprocess.versions import is_sound_version
from polyshade.glsl.unit import Unit
from polyshade.source.span import Span
from polyshade.workspace.builds.build import Build, Fault, Hole
from polyshade.workspace.builds.vocabulary import Vocabulary
from polyshade.workspace.files.languages import is_host

DESCRIBE_IT = "say what the host does in an engine file"


def in_hosts_order(fault: Fault, build: Build, unit: Unit, vocabulary: Vocabulary) -> Fault | Hole:
    diagnostic, span = fault.diagnostic, fault.diagnostic.span
    if diagnostic.code == "redeclaration":
        if any(_are_apart(note.span, span, build) for note in diagnostic.related):
            return Hole(span, "this is declared again after a line of the host's, which may part the two", DESCRIBE_IT)
        return fault
    text, first = unit.expansion.sources[span.file], unit.expansion.version_span
    if not is_sound_version(text[span.start : span.end]):
        return fault
    is_free = build.target_is_guessed and build.config.target == "opengl"
    if (first and _are_apart(first, span, build)) or (is_free and vocabulary.host_mentions("#version")):
        return Hole(span, "the host seems to put '#version' in its place", DESCRIBE_IT)
    # Mesa takes comments before `#version 300 es`. A shader in a string is most often for a browser.
    if is_free and first == span and span.file == build.file and not is_host(span.file):
        if not lexing.without_comments(text[: span.start]).strip("\ufeff \t\r\n"):
            message = f"{diagnostic.message}; browsers and some drivers insist on that"
            return Fault(diagnostic._replace(severity="warning", message=message))
    return fault


def _are_apart(first: Span, second: Span, build: Build) -> bool:
    """Whether a line of the host's lies between them, where it may cut the file or choose one side."""
    gaps = [gap for one in build.includes.texts if one.file == first.file == second.file for gap in one.gaps]
    return any(not gap.name and first.end <= gap.start < second.start for gap in gaps)
