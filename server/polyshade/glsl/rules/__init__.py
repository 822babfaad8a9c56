"""Runs the lint rules: each module here is one, named for its code."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from polyshade.glsl.proofs.pipeline import KERNEL_STAGES
from polyshade.glsl.rules._items import per_item
from polyshade.glsl.rules._rule import FunctionRule, KernelRule, ProofRule, RuleSettings, UnitRule
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.span import Span

if TYPE_CHECKING:
    from polyshade.glsl.checked import Checked
    from polyshade.glsl.findings import Finding
    from polyshade.glsl.unit import Unit

Wanted = Callable[[str, bool], bool]
"""Given a rule's code and whether it is on by default, tells whether to run it."""


@cache
def rules() -> dict[str, FunctionRule | UnitRule | ProofRule | KernelRule]:
    names = sorted(name[:-3] for name in os.listdir(__path__[0]) if name.endswith(".py") and name[0] != "_")
    return {name.replace("_", "-"): import_module(f"{__name__}.{name}").RULE for name in names}


def _failure(unit: Unit, code: str, error: Exception) -> Diagnostic:
    message = f"the rule '{code}' failed: {type(error).__name__}: {error}"
    return Diagnostic("internal-error", "error", message, Span(unit.file, 0, 0))


def _sound_bodies(unit: Unit) -> list[Checked]:
    return [item for _, item in unit.items if item.body and item.body.is_sound]


def lint(unit: Unit, wanted: Wanted) -> list[Diagnostic]:
    """The rules that are quick enough for every keystroke. One that fails spares the others."""
    failures: dict[str, Diagnostic] = {}
    found: list[tuple[Checked, Finding]] = []
    for code, rule in rules().items():
        try:
            if isinstance(rule, FunctionRule) and wanted(code, rule.default):
                found += per_item(unit, rule.check, bodies_only=True)
            elif isinstance(rule, UnitRule) and wanted(code, rule.default):
                found += rule.check(unit)
        except Exception as error:
            failures[code] = _failure(unit, code, error)
    return [*_diagnostics(unit, found), *failures.values()]


def prove(
    unit: Unit, wanted: Wanted, settings: RuleSettings, cancelled: Callable[[], bool], as_kernel: bool = True
) -> list[Diagnostic]:
    """The rules about loops, indexes and races. The answer is incomplete once `cancelled` is true."""
    late = [(code, rule) for code, rule in rules().items() if isinstance(rule, (ProofRule, KernelRule))]
    chosen = {code: rule for code, rule in late if wanted(code, rule.default)}
    of_functions = [(code, rule.check) for code, rule in chosen.items() if isinstance(rule, ProofRule)]
    failures: dict[str, Diagnostic] = {}
    found: list[tuple[Checked, Finding]] = []
    for item in _sound_bodies(unit):
        if cancelled():
            break
        for code, of_function in of_functions:
            try:
                for finding in of_function(unit, item, settings):
                    found.append((item, finding))
            except Exception as error:
                failures[code] = _failure(unit, code, error)
    told = {(item, finding.code, finding.start) for item, finding in found}
    for code, rule in chosen.items() if as_kernel and unit.dialect.stage in KERNEL_STAGES else ():
        check = rule.check if isinstance(rule, KernelRule) else rule.in_kernel
        try:
            if check and not cancelled():
                found += [(item, each) for item, each in check(unit, settings) if (item, code, each.start) not in told]
        except Exception as error:
            failures[code] = _failure(unit, code, error)
            break
    return [*_diagnostics(unit, found), *failures.values()]


def _diagnostics(unit: Unit, found: Iterable[tuple[Checked, Finding]]) -> list[Diagnostic]:
    return [unit.diagnostic(item, finding) for item, finding in found]
