"""Makes a region of GLSL: a whole shader, some declarations, or a few statements that an engine pastes into one."""

import re

from polyshade.glsl.dialect import Stage
from polyshade.glsl.lexing import code_of
from polyshade.workspace.embedded import glsl_holes
from polyshade.workspace.embedded import parts as values
from polyshade.workspace.embedded.parts import HOLE, Part
from polyshade.workspace.embedded.region import Region

_VERSION = re.compile(rf"\s*#[ \t]*version[ \t]+[\d{HOLE}%{{$][^\r\n]*[\r\n]\s*\S")
_MAIN = re.compile(r"\bvoid\s+main\s*\(")
_TEMPLATE_FIELD = re.compile(
    r"\$\{[^{}\n]*\}|\$\([^()\n]*\)|\$\w+\$?|@\w+@?|%\w+%(?![ \t]*\w)|%\(\w+\)[\d.]*[a-z]"
    r"|%[\d.]*l*[sdifgu](?![a-tv-z_\d])"
    r"|\{\{[^{}\n,;]*\}\}|\{%.{0,200}?%\}|<%.{0,200}?%>|\{[A-Za-z_]\w*\}"
)
_DOUBLED_BODY = re.compile(r"\)\s*\{\{\s*\w+[^{}]*;")
_GLOBAL = re.compile(
    r"(?:^|[;}])\s*(?:(?:uniform|attribute|varying|in|out|layout|buffer|shared|flat|smooth|noperspective|centroid"
    r"|invariant)\b|(?!else\b|return\b|do\b)(?:\w++\s*+(?:\[\w*\]\s*+)?){2,4}\((?:[^(){};]|\([^()]*\))*+\)\s*[{;])"
)
_STAGE_WORDS: dict[str, Stage] = {
    "vertex": "vert", "vert": "vert", "vs": "vert", "vsh": "vert", "vshader": "vert",
    "fragment": "frag", "frag": "frag", "fs": "frag", "fsh": "frag", "fshader": "frag",
    "geometry": "geom", "geom": "geom", "compute": "comp", "tesc": "tesc", "tese": "tese",
}  # fmt: skip
_GENERAL_WORDS = frozenset({"shader", "source", "src", "code", "text", "glsl", "str", "string", "js", "ts", "x"})
# No driver reads files, so the program resolves `#include`, often from other strings.
_OF_THE_PROGRAM = frozenset({"include-not-found"})
_OF_MEMBERS = frozenset({"unknown-member", "invalid-constructor"})
_OF_THE_SURROUNDINGS = frozenset({"invalid-return", "misplaced-statement"})


def has_version(text: str) -> bool:
    """Whether it starts with a `#version` line and goes on; a program's messages and patterns do not."""
    return _VERSION.match(text) is not None


def region(
    file: str, parts: list[Part], name: str, reworked: bool, injected: bool, script_type: str = ""
) -> Region | None:
    """`reworked`: the program may join the text to more. `injected`: an engine may put declarations before it."""
    if all(part.kind == "hole" for part in parts):
        return None
    parts = _with_fields(parts)
    text = values.text_of(parts)
    versioned = has_version(text)
    if versioned:
        # GLSL ES wants `#version` on the first line, and programs trim the string for that.
        parts = values.sliced(parts, text.index("#"), len(text))
    code = code_of(values.text_of(parts))
    whole = _MAIN.search(code) is not None
    statements = not versioned and not whole and _are_statements(code)
    if statements:
        parts = values.wrapped("void fragment() {\n", parts, "\n}")
    parts, text, unsure = glsl_holes.filled(parts)
    holed = any(part.kind == "hole" for part in parts)
    if (holed or reworked or not whole or code.rstrip().endswith("{")) and _is_cut(code, text):
        unsure = [(0, len(text))]
    doubted = _OF_THE_PROGRAM | (_OF_THE_SURROUNDINGS if statements else frozenset())
    if glsl_holes.hides_members(code):
        doubted |= _OF_MEMBERS
    typed, named = _stage(script_type), _stage(name or re.split(r"[/\\]", file)[-1]) if whole else None
    # Few programs read a script's type, so a wrong one gets copied about. The text then decides.
    stage = None if typed and named and typed != named else typed or named
    partial = holed or reworked or injected or not whole
    return Region(
        file, "glsl", text, values.runs_of(parts), name, stage=stage, partial=partial, unsure=tuple(unsure),
        doubted=doubted,
    )  # fmt: skip


def _with_fields(parts: list[Part]) -> list[Part]:
    """A template is often filled in far from where it is written; no GLSL looks like its fields."""
    if _DOUBLED_BODY.search(values.text_of(parts)):
        parts = values.formatted(parts, values.BRACE_FIELDS)
    return values.substituted(parts, _TEMPLATE_FIELD, lambda _: HOLE)


def _are_statements(code: str) -> bool:
    outermost, depth = [], 0
    for piece in re.split(r"([{}])", code):
        depth -= piece == "}"
        if depth <= 0:
            outermost.append(piece)
        depth += piece == "{"
    top = "".join(outermost)
    # A hole may be a statement before a call, or the type or name of a function.
    defines = re.search(rf"(?:\w+\s+{HOLE}|{HOLE}[ \t]+(?!if\b|for\b|while\b|switch\b)\w+)\s*\([^{{}};]*\)\s*\{{", top)
    return bool(code.replace(HOLE, "").strip()) and not defines and not _GLOBAL.search(top.replace(HOLE, " "))


def _is_cut(code: str, text: str) -> bool:
    """Whether the text stops or starts in the middle of something."""
    conditionals = re.findall(r"^[ \t]*#[ \t]*(if|endif)", text, re.MULTILINE)
    return (
        any(code.count(opener) != code.count(closer) for opener, closer in ("{}", "()"))
        or code.find("}") < code.find("{")
        or conditionals.count("if") != conditionals.count("endif")
        or code.rstrip()[-1:] not in f";}}{HOLE}"
        or re.match(r"\s*(?:else|case|default)\b", code) is not None
    )


def _stage(name: str) -> Stage | None:
    """From `fragmentShader`, `VS_SOURCE` or `blur.frag.js`; `vertexColors` says nothing."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    telling = [word for word in words if word not in _GENERAL_WORDS]
    return _STAGE_WORDS.get(telling[-1]) if telling else None
