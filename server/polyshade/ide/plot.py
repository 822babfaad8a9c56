"""Draws a set or a map of up to three dimensions as SVG."""

from base64 import b64encode
from collections.abc import Iterator, Mapping
from html import escape
from math import ceil, hypot
from textwrap import wrap

from polyshade.ide.plot_layout import CHARACTER, DEPTH, Arrow, Axis, Panel, lay_out
from polyshade.ide.records import Refused
from polyshade.polyhedra import failure_reason
from polyshade.polyhedra.points import Point, Scene, scene

_INK, _FAINT, _POINT, _PALE = "#444c56", "#e1e4e8", "#1f6feb", "#bcd4f9"
_NEAR, _FAR = (10, 60, 160), (125, 180, 255)
_ARROWS = ("#d1491f", "#1a7f37", "#8250df", "#9a6700")


def plot(text: str, reader: str = "Set", parameters: Mapping[str, int] | None = None, over: str | None = None) -> str:
    """`reader` is the islpy class of a set, a map or a union of them. Raises `Refused`."""
    answer = scene.ask(reader, text, tuple((parameters or {}).items()), over)
    if not isinstance(answer.value, Scene):
        raise Refused(answer.value.reason if answer.value else failure_reason(answer))
    return _svg(answer.value)


def plot_markdown(text: str, reader: str = "Set", over: str | None = None) -> str:
    """An image, or nothing."""
    try:
        return f"![plot](data:image/svg+xml;base64,{b64encode(plot(text, reader, over=over).encode()).decode()})"
    except Refused:
        return ""


def _svg(drawn: Scene) -> str:
    layout = lay_out(drawn)
    values = ", ".join(f"{name}\u00a0=\u00a0{value}" for name, value in drawn.parameters)
    notes = [*wrap(values, max(int(layout.width / CHARACTER), 36)), *["more points lie outside"] * drawn.clipped]
    width = ceil(max([layout.width, *(24 + CHARACTER * len(note) for note in notes)]))
    height = ceil(layout.height + 16 * len(notes) + 2)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="monospace" font-size="11" fill="{_INK}">',
        # Its own background keeps it legible in light and dark themes.
        f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>',
        *(line for panel in layout.panels for line in _grid(panel)),
        *_arrows(layout.arrows),
        *(line for panel in layout.panels for line in _points(panel)),
        '<g stroke="#fff" stroke-width="4" stroke-linejoin="round" paint-order="stroke">',
        *(line for panel in layout.panels for line in _labels(panel)),
        "</g>",
        *(
            _text(12, layout.height + 8 + 16 * row, note.replace("\u00a0", " "), "start")
            for row, note in enumerate(notes)
        ),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _n(*numbers: float) -> str:
    return " ".join(f"{round(number, 1):g}" for number in numbers)


def _text(x: float, y: float, text: str, anchor: str = "middle", bold: bool = False) -> str:
    weight = ' font-weight="bold"' * bold
    return f'<text x="{_n(x)}" y="{_n(y)}" text-anchor="{anchor}"{weight}>{escape(text)}</text>'


def _ticks(axis: Axis, cell: float, room: float) -> Iterator[tuple[float, int]]:
    """Offsets and values, `room` apart at least, and on round numbers where the step allows."""
    every = next(each for power in range(15) for unit in (1, 2, 5) if (each := unit * 10**power) * cell >= room)
    for index in range(-(axis.low // axis.step) % every, axis.cells + 1, every) or [0]:
        yield index * cell, axis.low + index * axis.step


def _grid(panel: Panel) -> Iterator[str]:
    if panel.is_solid:
        yield from _box(panel)
        return
    if not panel.space.axes:
        return
    left, right, top, bottom = panel.left, panel.left + panel.width, panel.top, panel.top + panel.height
    if panel.is_flat:
        marks = "".join(f"M{_n(left + x, top - 4)}v8" for x, _ in _ticks(panel.across, panel.cell, 6))
        yield f'<path d="M{_n(left - 12, top)}H{_n(right + 16)}{marks}" stroke="#afb8c1" fill="none"/>'
        return
    lines = [f"M{_n(left + x, top - 8)}V{_n(bottom + 12)}" for x, _ in _ticks(panel.across, panel.cell, 6)]
    lines += [f"M{_n(left - 12, bottom - y)}H{_n(right + 8)}" for y, _ in _ticks(panel.up, panel.cell, 6)]
    yield f'<path d="{"".join(lines)}" stroke="{_FAINT}" fill="none"/>'
    yield f'<path d="M{_n(left - 12, top - 14)}V{_n(bottom + 12)}H{_n(right + 16)}" stroke="{_INK}" fill="none"/>'


def _box(panel: Panel) -> Iterator[str]:
    """Its floor and edges, and a line from each point to its neighbours, which shows how deep it lies."""

    def line(start: tuple[float, float], end: tuple[float, float]) -> str:
        return f"M{_n(*start)}L{_n(*end)}"

    at, (wide, high, deep) = panel.at, (axis.cells for axis in (panel.across, panel.up, panel.deep))
    floor = [line(at(x, 0, 0), at(x, 0, deep)) for x in range(wide + 1)]
    floor += [line(at(0, 0, z), at(wide, 0, z)) for z in range(deep + 1)]
    yield f'<path d="{"".join(floor)}" stroke="{_FAINT}" fill="none"/>'
    cells = {panel.cells_of(point) for point in panel.points}
    steps = ((cell, (*cell[:axis], cell[axis] + 1, *cell[axis + 1 :])) for cell in sorted(cells) for axis in range(3))
    if links := "".join(line(at(*cell), at(*beside)) for cell, beside in steps if beside in cells):
        yield f'<path d="{links}" stroke="{_PALE}" stroke-width="0.8" fill="none"/>'
    axes = [((0, 0, 0), (0, high + 0.3, 0)), ((0, 0, 0), (wide, 0, 0)), ((wide, 0, 0), (wide, 0, deep + 0.6))]
    yield f'<path d="{"".join(line(at(*start), at(*end)) for start, end in axes)}" stroke="{_INK}" fill="none"/>'


def _box_labels(panel: Panel) -> Iterator[str]:
    bottom, (right, _) = panel.top + panel.height, panel.at(panel.across.cells, 0, 0)
    yield _text(panel.left + panel.width / 2, panel.top - 14, panel.title, bold=True)
    yield _text(panel.left - 8, panel.at(0, panel.up.cells, 0)[1] - 18, panel.up.name, "end", bold=True)
    for y, value in _ticks(panel.up, panel.cell, 16):
        yield _text(panel.left - 10, bottom - y + 4, str(value), "end")
    yield _text((panel.left + right) / 2, bottom + 32, panel.across.name, bold=True)
    for x, value in _ticks(panel.across, panel.cell, 8 + CHARACTER * max(map(len, panel.across.labels()))):
        yield _text(panel.left + x, bottom + 18, str(value))
    x, y = panel.at(panel.across.cells, 0, panel.deep.cells + 0.6)
    yield _text(x + 6, y, panel.deep.name, "start", bold=True)
    for z, value in _ticks(panel.deep, 1, 10 / (panel.cell * DEPTH[1])):
        x, y = panel.at(panel.across.cells, 0, z)
        yield _text(x + 11, y + 8, str(value), "start")


def _labels(panel: Panel) -> Iterator[str]:
    if panel.is_solid:
        yield from _box_labels(panel)
        return
    left, bottom, name = panel.left, panel.top + panel.height, panel.title
    if panel.is_flat:
        yield _text(left - 18, bottom + 4, name, "end", bold=True)
    else:
        yield _text(left - 14, panel.top - 20, panel.up.name, "start", bold=True)
        yield _text(
            max(left + panel.width / 2, left + CHARACTER * len(panel.up.name)), panel.top - 20, name, "start", True
        )
        for y, value in _ticks(panel.up, panel.cell, 16):
            yield _text(left - 17, bottom - y + 4, str(value), "end")
    if panel.space.axes:
        axis = bottom if panel.is_flat else bottom + 12
        yield _text(left + panel.width + 22, axis + 4, panel.across.name, "start", bold=True)
        for x, value in _ticks(panel.across, panel.cell, 8 + CHARACTER * max(map(len, panel.across.labels()))):
            yield _text(left + x, axis + (18 if panel.is_flat else 15), str(value))


def _radius(panel: Panel) -> float:
    return max(min(panel.cell / 4, 4), 1.5)


def _layers(panel: Panel) -> Iterator[tuple[str, set[Point], str, float]]:
    """A class, points, a colour and a radius. In a box, the farther are paler and smaller, and come first."""
    if not panel.is_solid:
        yield from [("points", panel.points, _POINT, _radius(panel)), ("beyond", panel.beyond, _PALE, _radius(panel))]
        return
    for depth in reversed(range(panel.deep.cells + 1)):
        share = depth / max(panel.deep.cells, 1)
        colour = "#" + "".join(
            f"{round(near + share * (far - near)):02x}" for near, far in zip(_NEAR, _FAR, strict=True)
        )
        layer = {point for point in panel.points if panel.cells_of(point)[2] == depth}
        yield "points", layer, colour, _radius(panel) * (1 - share / 4)


def _points(panel: Panel) -> Iterator[str]:
    for name, points, colour, radius in _layers(panel):
        # A stroke without length is a dot, and a fifth the size of a circle: editors cut long hovers.
        if dots := "".join(f"M{_n(*panel.place(point))}h0" for point in sorted(points)):
            size = _n(2 * radius)
            yield f'<path class="{name}" d="{dots}" stroke="{colour}" stroke-width="{size}" stroke-linecap="round"/>'


def _arrows(arrows: list[Arrow]) -> Iterator[str]:
    for part in sorted({arrow.part for arrow in arrows}):
        colour = _ARROWS[part % len(_ARROWS)]
        yield (
            f'<marker id="head{part}" viewBox="0 0 6 6" refX="5" refY="3" markerWidth="6" markerHeight="6" '
            f'markerUnits="userSpaceOnUse" orient="auto"><path d="M0 .5L6 3L0 5.5z" fill="{colour}"/></marker>'
        )
        opacity = 0.5 if len(arrows) > 80 else 0.85
        yield f'<g stroke="{colour}" stroke-opacity="{opacity}" fill="none" marker-end="url(#head{part})">'
        yield from (f'<path class="arrow" d="{_curve(arrow)}"/>' for arrow in arrows if arrow.part == part)
        yield "</g>"


def _curve(arrow: Arrow) -> str:
    (x, y), (to_x, to_y) = arrow.source.place(arrow.start), arrow.target.place(arrow.end)
    length = hypot(to_x - x, to_y - y)
    if length == 0:
        return f"M{_n(x - 3, y - 4)}c-9 -16 15 -16 6 0"
    bend = 0.0
    if arrow.source is arrow.target:
        # Bent to its left, an arrow misses the points on its way and the arrow that comes back.
        if arrow.source.is_flat:
            bend = min(0.4 * length + 6, 60 + length / 20)
        elif length > 1.5 * arrow.source.cell:
            bend = min(0.15 * length, 24)
    via_x, via_y = (x + to_x) / 2 + bend * (to_y - y) / length, (y + to_y) / 2 - bend * (to_x - x) / length

    def short_of(end_x: float, end_y: float, gap: float) -> str:
        share = min(gap / hypot(via_x - end_x, via_y - end_y), 0.9)
        return _n(end_x + share * (via_x - end_x), end_y + share * (via_y - end_y))

    start, end = short_of(x, y, _radius(arrow.source)), short_of(to_x, to_y, _radius(arrow.target) + 1.5)
    return f"M{start}Q{_n(via_x, via_y)} {end}"
