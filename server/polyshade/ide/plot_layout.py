"""Places the points of a scene: one panel for each space, side by side or one under the other."""

from math import gcd
from operator import gt, le

from polyshade.polyhedra.points import Point, Scene, Space
from polyshade.source.records import NamedTuple

CHARACTER = 6.6
"""The width of a character of a label."""
DEPTH = (0.37, 0.23)
"""A step in the third dimension, in cells. No small multiple is near a whole cell, so points hide no others."""
_SOLID_CELL = 56
_WIDEST, _TALLEST = 400, 240
_MOST_CELLS = 48


class Axis(NamedTuple):
    name: str
    low: int
    step: int
    cells: int

    def cell_of(self, value: int) -> int:
        return (value - self.low) // self.step

    def labels(self) -> list[str]:
        return [str(self.low), str(self.low + self.cells * self.step)]


def _axis(name: str, values: list[int]) -> Axis:
    """A stride is drawn as gaps where there is room, as that is what the reader wants to see."""
    low, high = min(values), max(values)
    step = gcd(*(value - low for value in values)) if high - low > 32 else 1
    return Axis(name, low, step, (high - low) // step)


class Panel:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.points: set[Point] = set()
        self.beyond: set[Point] = set()
        self.arcs_above = self.arcs_below = False
        self.across = self.up = self.deep = Axis("", 0, 1, 0)
        self.cell = self.left = self.top = 0.0

    @property
    def is_flat(self) -> bool:
        return len(self.space.axes) < 2

    @property
    def is_solid(self) -> bool:
        return len(self.space.axes) == 3

    @property
    def title(self) -> str:
        return self.space.name if self.space.axes else f"{self.space.name}[]"

    def measure(self, cell: float) -> None:
        shown = self.points | self.beyond
        axes = [_axis(name, [point[at] for point in shown]) for at, name in enumerate(self.space.axes)]
        self.across, self.up, self.deep = [*axes, self.across, self.up, self.deep][:3]
        wide, high = self._cells
        room = 1.4 if self.is_solid else 1
        self.cell = min(_SOLID_CELL if self.is_solid else cell, _WIDEST / max(wide, 1), room * _TALLEST / max(high, 1))

    @property
    def _cells(self) -> tuple[float, float]:
        return self.across.cells + DEPTH[0] * self.deep.cells, self.up.cells + DEPTH[1] * self.deep.cells

    @property
    def width(self) -> float:
        return self._cells[0] * self.cell

    @property
    def height(self) -> float:
        return self._cells[1] * self.cell

    @property
    def margins(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom, for the labels and arcs."""
        number = CHARACTER * max(map(len, self.across.labels())) / 2
        right = max(number, 26 + CHARACTER * len(self.across.name)) + 6
        if self.is_solid:
            left = CHARACTER * max(map(len, [self.up.name, *self.up.labels()])) + 20
            return left, 40, CHARACTER * max(map(len, [self.deep.name, *self.deep.labels()])) + 30, 42
        if self.is_flat:
            left = max(number, 20 + CHARACTER * len(self.title)) + 10
            return left, 16 + 36 * self.arcs_above, right, 30 + 22 * self.arcs_below
        right = max(right, CHARACTER * (len(self.up.name) + len(self.title)) + 8 - self.width / 2)
        return max(number, 22 + CHARACTER * max(map(len, self.up.labels()))) + 8, 40, right, 38

    def cells_of(self, point: Point) -> Point:
        return tuple(axis.cell_of(value) for axis, value in zip((self.across, self.up, self.deep), point, strict=False))

    def at(self, x: float = 0, y: float = 0, z: float = 0) -> tuple[float, float]:
        return self.left + (x + DEPTH[0] * z) * self.cell, self.top + self.height - (y + DEPTH[1] * z) * self.cell

    def place(self, point: Point) -> tuple[float, float]:
        return self.at(*self.cells_of(point))


class Arrow(NamedTuple):
    source: Panel
    start: Point
    target: Panel
    end: Point
    part: int


class Layout(NamedTuple):
    panels: list[Panel]
    arrows: list[Arrow]
    width: float
    height: float


def _fit_together(points: list[Point]) -> bool:
    return all(_axis("", list(values)).cells <= _MOST_CELLS for values in zip(*points, strict=True))


def lay_out(scene: Scene) -> Layout:
    panels: dict[tuple[str, int, bool], Panel] = {}

    def panel(space: Space, apart: bool = False) -> Panel:
        return panels.setdefault((space.name, len(space.axes), apart), Panel(space))

    arrows = []
    for number, part in enumerate(part for part in scene.parts if part.points):
        source, size = panel(part.source), len(part.source.axes)
        starts, ends = [point[:size] for point in part.points], [point[size:] for point in part.points]
        source.space = part.source
        source.points.update(starts)
        source.beyond.update(part.beyond)
        if part.target:
            is_own = part.target.name == part.source.name and len(part.target.axes) == size
            target = panel(part.target, apart=is_own and not _fit_together(starts + ends))
            target.points.update(ends)
            if target is source:
                source.arcs_above |= any(map(le, starts, ends))
                source.arcs_below |= any(map(gt, starts, ends))
            arrows += [Arrow(source, start, target, end, number) for start, end in zip(starts, ends, strict=True)]
    ordered = list(panels.values())
    for each in ordered:
        each.measure(32 if arrows else 22)
    stacked = any(each.is_flat for each in ordered)
    return Layout(ordered, arrows, *_arrange(ordered, stacked, gap=36 if arrows else 0))


def _arrange(panels: list[Panel], stacked: bool, gap: float) -> tuple[float, float]:
    width = height = 0.0
    indent = max(panel.margins[0] for panel in panels)
    for number, panel in enumerate(panels):
        left, top, right, bottom = panel.margins
        space = gap if number else 0
        panel.left, panel.top = (indent, height + space + top) if stacked else (width + space + left, top)
        width = max(width, panel.left + panel.width + right)
        height = max(height, panel.top + panel.height + bottom)
    return width, height
