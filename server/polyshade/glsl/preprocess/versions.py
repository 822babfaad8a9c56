"""`#version`."""

import re

from polyshade.glsl.dialect import Profile, Target, Version
from polyshade.glsl.lexing import COMMENT, blank_lead
from polyshade.glsl.preprocess.reading import Directive, Reading
from polyshade.source.wording import listed

_DESKTOP = (110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460)
_ES = (100, 300, 310, 320)
_PROFILES: dict[str, Profile] = {"core": "core", "compatibility": "compatibility", "es": "es"}
_LEADING = re.compile(rf"(?:[\s\ufeff]++|{COMMENT})*+#[ \t]*version[ \t]+(\d{{1,9}})\b[ \t]*(\w*)", re.ASCII)


def leading_version(text: str) -> Version | None:
    """The version that the text seems to start with; the directive itself has the last word."""
    match = _LEADING.match(text[blank_lead(text) :].lstrip())
    return judge_version(int(match[1]), match[2])[0] if match else None


def is_sound_version(text: str) -> bool:
    """Whether the text starts with a `#version` that can be wrong only in its place or for its target."""
    match = _LEADING.match(text)
    return match is not None and judge_version(int(match[1]), match[2])[1] is None


def version(reading: Reading, directive: Directive) -> None:
    words = [token[0] for token in directive.tokens]
    whole = directive.extent(None)
    state = reading.state
    reading.state = state._replace(seen_version=True)
    if state.seen_version:
        if not reading.guessed:
            reading.report("invalid-version", "there is already a '#version' line; a shader has only one", whole)
        return
    stated: Version | None = None
    complaint: str | None = "expected a version number after '#version', as in '#version 450'"
    if words and re.fullmatch(r"[0-9]{1,9}", words[0]):
        stated, complaint = judge_version(int(words[0]), words[1] if len(words) > 1 else "")
    reading.block.version = (stated, *whole)
    if stated and not complaint:
        complaint = _misplaced(reading, directive, stated) or _unfit(stated, reading.context.target)
    if complaint:
        reading.report("invalid-version", complaint, whole)
    elif len(words) > 2:
        reading.refuse_extra(directive, directive.tokens[2])


def judge_version(number: int, word: str) -> tuple[Version | None, str | None]:
    """The version that is meant, and what is wrong with how it is stated."""
    if number not in _DESKTOP and number not in _ES:
        known = listed([str(known) for known in (_ES if word == "es" else sorted(_DESKTOP + _ES))])
        return None, f"there is no GLSL version {number}; use {known}"
    meant = Version(number, "es" if number in _ES else "compatibility" if number < 140 else "core")
    if word and word not in _PROFILES:
        return meant, f"'{word}' is not a profile; use 'core', 'compatibility' or 'es'"
    if number < 150:
        return meant, f"version {number} takes no profile; write '#version {number}'" if word else None
    if number in _ES:
        return meant, None if word == "es" else f"version {number} is GLSL ES; write '#version {number} es'"
    if word == "es":
        return meant, f"there is no GLSL ES {number}; use 300, 310 or 320, or leave out 'es'"
    return Version(number, _PROFILES[word or "core"]), None


def _misplaced(reading: Reading, directive: Directive, stated: Version) -> str | None:
    if reading.state.seen_code or reading.state.seen_directive:
        return "'#version' must come before everything but comments and white space"
    if stated.profile == "es" and stated.number >= 300 and not reading.context.partial:
        if reading.position_at(directive.start).line > 1:
            return f"in {stated}, '#version' must be on the very first line, before comments and empty lines"
    return None


def _unfit(stated: Version, target: Target) -> str | None:
    if target == "webgl1" and stated.number != 100:
        return f"WebGL 1 takes only '#version 100', not {stated}"
    if target == "webgl2" and stated.number not in (100, 300):
        return f"WebGL 2 takes only '#version 300 es' and '#version 100', not {stated}"
    if target == "vulkan" and stated.number < (310 if stated.profile == "es" else 140):
        return f"Vulkan needs at least '#version 140' or '#version 310 es', not {stated}"
    if target == "vulkan" and stated.profile == "compatibility":
        return "Vulkan has no compatibility profile"
    if target == "opengl-spirv" and (stated.number < 330 or stated.profile != "core"):
        return "SPIR-V for OpenGL needs the core profile of '#version 330' or later"
    return None
