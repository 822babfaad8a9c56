"""The kinds of rule. A rule's module sets `RULE` to one; its file name is its code and its docstring its doc."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from polyshade.glsl.proofs.pipeline import Pipeline
from polyshade.source.records import NamedTuple

if TYPE_CHECKING:
    from polyshade.glsl.checked import Checked
    from polyshade.glsl.findings import Finding
    from polyshade.glsl.unit import Unit


class RuleSettings(NamedTuple):
    max_loop_iterations: int = 254
    pipelines: tuple[Pipeline, ...] = (Pipeline(),)


KernelCheck = Callable[["Unit", RuleSettings], Iterable[tuple["Checked", "Finding"]]]


class FunctionRule(NamedTuple):
    """Looks at one function without errors, and at nothing else, so its findings are kept with the function."""

    check: Callable[[Checked], Iterable[Finding]]
    default: bool = True


class UnitRule(NamedTuple):
    """Runs on every keystroke, so it must not walk function bodies."""

    check: Callable[[Unit], Iterable[tuple[Checked, Finding]]]
    default: bool = True


class ProofRule(NamedTuple):
    """Runs on each function without errors after the other diagnostics are out. It keeps its own results."""

    check: Callable[[Unit, Checked, RuleSettings], Iterable[Finding]]
    default: bool = True
    in_kernel: KernelCheck | None = None
    """Finds more, as a `KernelRule` does. Where both report a place, `check` wins."""


class KernelRule(NamedTuple):
    """Runs once on a compute, task or mesh shader, with or without errors, when the proof rules do."""

    check: KernelCheck
    default: bool = True
