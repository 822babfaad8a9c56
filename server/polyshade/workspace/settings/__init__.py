"""The settings that hold for one file."""

from __future__ import annotations

from polyshade.glsl.dialect import Stage, Target, Version
from polyshade.glsl.proofs.pipeline import Pipeline
from polyshade.source.diagnostic import Severity
from polyshade.source.records import NamedTuple

Defines = tuple[tuple[str, str], ...]

FAILURES = frozenset({"internal-error", "invalid-settings", "limit-exceeded", "unreadable-file"})
"""These say that a file was not checked, so nothing switches them off."""

PORTABILITY = frozenset({
    "depends-on-sample", "long-loop", "negative-base", "non-uniform-derivative", "normalized-zero", "outside-mediump",
    "partly-written", "reversed-smoothstep", "short-circuit-side-effect", "unclamped-index",
})  # fmt: skip
"""The group of rules about what works on one driver and fails on another."""


class Overrides(NamedTuple):
    """What the command line or the editor says, which wins over the settings."""

    stage: Stage | None = None
    target: Target | None = None
    variant: str | None = None
    include: tuple[str, ...] = ()
    """Searched before the folders of the settings."""
    defines: Defines = ()
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    program: tuple[str, ...] = ()
    """The files of the one program that is to be linked."""


class Settings(NamedTuple):
    """Paths are absolute."""

    file: str | None = None
    """The `polyshade.toml` or `pyproject.toml` in force."""
    stage: Stage | None = None
    target: Target | None = None
    version: Version | None = None
    include: tuple[str, ...] = ()
    defines: Defines = ()
    variants: tuple[tuple[str, Defines], ...] = ()
    variant: str | None = None
    """The only one to check."""
    prelude: str | None = None
    engine: tuple[str, ...] | None = None
    """By name. Empty for none at all, and `None` if the engine is to be recognised."""
    engine_files: tuple[str, ...] = ()
    ignore_engines: tuple[str, ...] = ()
    suffixes: tuple[tuple[str, str], ...] = ()
    """For each, `glsl`, `isl`, a stage, or nothing if its files are not ours."""
    select: tuple[str, ...] = ("default",)
    ignore: tuple[str, ...] = ()
    severity: tuple[tuple[str, Severity], ...] = ()
    max_loop_iterations: int = 254
    brace_style: str | None = None
    indent: str | None = None
    """One level."""
    programs: tuple[tuple[str, ...], ...] = ()
    """The files of each stated program."""
    constants: tuple[tuple[str, float], ...] = ()
    local_size: tuple[int, ...] = ()
    subgroup_sizes: tuple[int, ...] = ()
    pipelines: tuple[Pipeline, ...] = ()
    """What one leaves out is taken from the three fields above."""
    origins: tuple[tuple[str, str], ...] = ()
    """For `stage` and `target`, who overrode the settings file."""

    def wants(self, code: str, default: bool = True) -> bool:
        if code in FAILURES:
            return True
        selected = code in self.select or "all" in self.select or (default and "default" in self.select)
        selected = selected or (code in PORTABILITY and "portability" in self.select)
        return selected and code not in self.ignore

    def pipelines_for(self, variant: str | None) -> tuple[Pipeline, ...]:
        stated = [each for each in self.pipelines if each.variant in (None, variant)]
        return tuple(
            Pipeline(
                tuple((dict(self.constants) | dict(each.constants)).items()),
                each.local_size or self.local_size,
                each.subgroup_sizes or self.subgroup_sizes,
            )
            for each in stated or [Pipeline()]
        )

    def origin(self, key: str) -> str:
        return dict(self.origins).get(key, "from the settings")

    def overridden(self, overrides: Overrides, origin: str) -> Settings:
        ignore = self.ignore
        if overrides.select is not None:
            ignore = tuple(code for code in ignore if code not in overrides.select)
        stated = [key for key, value in (("stage", overrides.stage), ("target", overrides.target)) if value]
        names = dict(overrides.defines)
        return self._replace(
            stage=overrides.stage or self.stage,
            target=overrides.target or self.target,
            variant=overrides.variant or self.variant,
            include=(*overrides.include, *self.include),
            defines=tuple((dict(self.defines) | names).items()),
            variants=tuple(
                (name, tuple(pair for pair in defines if pair[0] not in names)) for name, defines in self.variants
            ),
            select=self.select if overrides.select is None else overrides.select,
            ignore=(*ignore, *overrides.ignore),
            programs=(overrides.program,) if overrides.program else self.programs,
            origins=(*self.origins, *[(key, origin) for key in stated]),
        )
