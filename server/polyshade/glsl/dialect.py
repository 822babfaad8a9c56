"""Which GLSL a text is written in, and the notation that says where a feature exists."""

import re
from functools import lru_cache
from typing import Literal

from polyshade.glsl.findings import Lack
from polyshade.source.records import NamedTuple
from polyshade.source.wording import listed

Stage = Literal[
    "vert", "frag", "geom", "tesc", "tese", "comp", "mesh", "task", "rgen", "rint", "rahit", "rchit", "rmiss", "rcall"
]
Target = Literal["opengl", "vulkan", "webgl1", "webgl2", "opengl-spirv"]
Profile = Literal["core", "compatibility", "es"]

STAGE_NAMES: dict[Stage, str] = {
    "vert": "vertex",
    "frag": "fragment",
    "geom": "geometry",
    "tesc": "tessellation control",
    "tese": "tessellation evaluation",
    "comp": "compute",
    "mesh": "mesh",
    "task": "task",
    "rgen": "ray generation",
    "rint": "intersection",
    "rahit": "any-hit",
    "rchit": "closest-hit",
    "rmiss": "miss",
    "rcall": "callable",
}


class Version(NamedTuple):
    """Desktop versions before 150 have no profiles: up to 130 they count as `compatibility`, 140 as `core`."""

    number: int
    profile: Profile

    def __str__(self) -> str:
        return f"GLSL {'ES ' if self.profile == 'es' else ''}{self.number // 100}.{self.number % 100:02}"


class Config(NamedTuple):
    """What the front end is told about a file. `None` means not known, and rules that need it stay silent."""

    stage: Stage | None = None
    target: Target = "opengl"
    version: Version | None = None
    """Holds where the text has no `#version`."""
    defines: tuple[tuple[str, str], ...] = ()
    preludes: tuple[tuple[str, str], ...] = ()
    """File and text of what an engine puts between the `#version` line and the rest."""
    partial: bool = False
    """The text is part of something unseen, so unknown names and unused declarations prove nothing."""
    pinned: tuple[tuple[str, str | None], ...] = ()
    """Macros that have this body, or are undefined, whatever `#define` and `#undef` lines say."""


class Dialect(NamedTuple):
    """The language in force at one place in a text."""

    version: int
    profile: Profile
    stage: Stage | None
    target: Target
    extensions: frozenset[str] = frozenset()
    """Enabled extensions by their full names, with those that they imply."""
    any_version: bool = False
    """No version was stated, so whatever some version has is allowed; `version` is then 460 compatibility."""
    open_world: bool = False
    """Names may come from somewhere unseen: a partial text, a missing header, an unknown extension."""

    @property
    def es(self) -> bool:
        return self.profile == "es"

    @property
    def webgl(self) -> bool:
        return self.target in ("webgl1", "webgl2")

    @property
    def spirv(self) -> bool:
        return self.target in ("vulkan", "opengl-spirv")

    @property
    def name(self) -> str:
        return str(Version(self.version, self.profile))

    def has(self, gate: str) -> bool:
        """Whether a feature with this gate (see `Gate`) may be used."""
        return _allows(gate, self)


_VERSIONS = re.compile(r"(es)?(\d+)(?:-(\d+))?")


class Refusal(NamedTuple):
    reason: str
    """Completes a sentence whose subject is the feature: "needs GLSL 1.30"."""
    extension: str | None = None
    """Enabling this would lift the refusal."""
    lacks: Lack = "version"
    has_remedy: bool = False
    """The reason says what would bring the feature."""


class Gate:
    """Where a feature exists, as words with spaces between them.

    One of these must hold, if any is given: `130` (desktop, from that version), `110-130` (desktop, those versions),
    `es300`, `es100-100`, `compatibility` (that profile), `GL_EXT_foo` (enabled; `GL_A+GL_B` needs both, `GL_A+140`
    a version too). Stage words (`vert frag`) limit it to those stages; `vulkan`, `spirv`, `!vulkan` and `!spirv` limit
    the target. `stage:frag` and `target:opengl` are ways to hold, like a version. `&` joins gates that must all hold.
    """

    def __init__(self, text: str) -> None:
        own, _, further = text.partition("&")
        self.further = gate(further) if further else None
        words = own.split()
        self.stages = [stage for stage in STAGE_NAMES if stage in words]
        self.vulkan = True if "vulkan" in words else False if "!vulkan" in words else None
        self.spirv = True if "spirv" in words else False if "!spirv" in words else None
        ways = [word for word in words if word not in STAGE_NAMES and not word.endswith(("vulkan", "spirv"))]
        self.ways = [word.split("+") for word in ways]

    def holds(self, dialect: Dialect) -> bool:
        return self._own_lack(dialect) == "" and (self.further is None or self.further.holds(dialect))

    def refusal(self, dialect: Dialect) -> Refusal | None:
        lacks = self._own_lack(dialect)
        if lacks == "stage" and dialect.stage:
            stages = listed([STAGE_NAMES[stage] for stage in self.stages], "and")
            reason = f"exists only in {stages} shaders, and this is a {STAGE_NAMES[dialect.stage]} shader"
            return Refusal(reason, lacks=lacks)
        if lacks == "target":
            own = "Vulkan" if dialect.target == "vulkan" else "SPIR-V"
            needed = "Vulkan" if self.vulkan else "Vulkan or SPIR-V" if self.spirv else None
            reason = f"exists only in GLSL for {needed}" if needed else f"does not exist in GLSL for {own}"
            return Refusal(reason, lacks=lacks)
        if lacks:
            return self._what_is_needed(dialect)
        return self.further.refusal(dialect) if self.further else None

    def _own_lack(self, dialect: Dialect) -> Lack:
        if self.stages and dialect.stage is not None and dialect.stage not in self.stages:
            return "stage"
        if not dialect.any_version:
            if self.vulkan not in (None, dialect.target == "vulkan") or self.spirv not in (None, dialect.spirv):
                return "target"
        for way in self.ways:
            if all(_holds(term, dialect) for term in way):
                return ""
        return "version" if self.ways else ""

    def _what_is_needed(self, dialect: Dialect) -> Refusal:
        needs = []
        extensions = []
        for way in self.ways:
            missing = [term for term in way if not _holds(term, dialect)]
            versions = _VERSIONS.fullmatch(way[0]) if len(way) == 1 else None
            if way[0].startswith("stage:"):
                needs.append(f"a {dict[str, str](STAGE_NAMES.items())[way[0][6:]]} shader")
            elif all(term.startswith("GL_") for term in missing):
                extensions.append(missing[0])
            elif versions and bool(versions[1]) == dialect.es and int(versions[2]) > dialect.version:
                needs.append(str(Version(int(versions[2]), dialect.profile)))
        unhelpful = ("GL_3DL_", "GL_EXT_gpu_shader4", *(("GL_ARB_", "GL_NV_gpu") if dialect.es else ("GL_OES_",)))
        extension = next((name for name in extensions if not name.startswith(unhelpful)), None)
        lacks: Lack = "extension" if extension and not needs else "version"
        if any(way[0].startswith("stage:") for way in self.ways):
            lacks = "stage"
        if extension:
            needs.append(f"the line '#extension {extension} : enable'")
        reason = f"needs {listed(needs)}" if needs else f"does not exist in {dialect.name}"
        return Refusal(reason, extension, lacks, bool(needs))


def _holds(term: str, dialect: Dialect) -> bool:
    if term.startswith("GL_"):
        # Without a #version line the text is completed elsewhere, and so may its #extension lines be.
        return term in dialect.extensions or dialect.any_version
    if term.startswith("stage:"):
        return dialect.stage in (None, term[6:])
    if term.startswith("target:"):
        return dialect.target.startswith(term[7:])
    if term == "compatibility":
        return dialect.profile == "compatibility"
    versions = _VERSIONS.fullmatch(term)
    if versions is None:
        raise ValueError(f"'{term}' is no part of a gate")
    first, last = int(versions[2]), int(versions[3] or 999)
    return dialect.any_version or (bool(versions[1]) == dialect.es and first <= dialect.version <= last)


@lru_cache(maxsize=4096)
def gate(text: str) -> Gate:
    return Gate(text)


@lru_cache(maxsize=16384)
def _allows(text: str, dialect: Dialect) -> bool:
    return gate(text).holds(dialect)
