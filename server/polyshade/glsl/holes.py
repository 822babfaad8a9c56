"""What the checker let pass because unseen text may explain it. The workspace knows more, and decides."""

from collections.abc import Iterator
from operator import attrgetter

from polyshade.glsl.check import names
from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import NO_EVIDENCE, Evidence, Finding
from polyshade.glsl.symbols import Function
from polyshade.glsl.unit import Unit
from polyshade.source.diagnostic import Diagnostic
from polyshade.source.records import NamedTuple
from polyshade.source.span import Span


class Hole(NamedTuple):
    unit: Unit
    item: Checked
    finding: Finding
    """The error that it would be if there were no unseen text."""

    @property
    def evidence(self) -> Evidence:
        return self.finding.evidence

    @property
    def span(self) -> Span:
        return self.unit.span(self.item.origin, self.finding.start, self.finding.end)

    def near_miss(self) -> str | None:
        """The name visible here that an unknown one may be a slip for. It compares all of them, so ask sparingly."""
        if self._lacks_guess:
            return names.near_miss(self.evidence.name, self.evidence.role, self._visible(), self.item.dialect)
        is_name = self.evidence.role not in ("", "overload", "resource")
        return self.finding.fixes[0].text if is_name and self.finding.fixes else None

    def as_error(self) -> Diagnostic:
        guess = self.near_miss() if self._lacks_guess else None
        return self.unit.diagnostic(self.item, names.with_guess(self.finding, guess))

    @property
    def _lacks_guess(self) -> bool:
        return self.finding.code == "unknown-name" and self.item.dialect.open_world and bool(self.evidence.role)

    def _visible(self) -> dict[str, object]:
        visible: dict[str, object] = {}
        for _, earlier in self.unit.items:
            visible |= earlier.writes
            if earlier is self.item:
                break
        if body := self.item.body:
            visible |= {parameter.name: parameter for parameter in body.function.parameters}
        for declared in self.item.declarations:
            if not isinstance(declared, Function) and declared.place:
                if declared.place.end <= self.finding.start <= declared.visible_until:
                    visible[declared.name] = declared
        return visible


_excused, _findings = attrgetter("excused"), attrgetter("findings")


def holes(unit: Unit) -> Iterator[Hole]:
    """In the order of the items; an unknown name is listed at every use."""
    for item, excused in unit.gather(_excused).items():
        for finding in excused:
            yield Hole(unit, item, finding)


def reported(unit: Unit) -> Iterator[Hole]:
    """The errors that were given and have evidence, so that the workspace can withdraw those that it can explain."""
    for item, findings in unit.gather(_findings).items():
        for finding in findings:
            if finding.evidence != NO_EVIDENCE:
                yield Hole(unit, item, finding)
