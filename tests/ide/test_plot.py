import re
from xml.etree import ElementTree

import pytest

from polyshade.ide.plot import plot, plot_markdown
from polyshade.ide.records import Refused

pytest.importorskip("islpy")


class Picture:
    def __init__(self, *arguments):
        self.root = ElementTree.fromstring(plot(*arguments))
        self.texts = [node.text for node in self.root.iterfind(".//{*}text")]
        self.arrows = len(self.root.findall(".//*[@class='arrow']"))

    def dots(self, kind="points"):
        paths = "".join(node.get("d") for node in self.root.iterfind(f".//*[@class='{kind}']"))
        return [tuple(map(float, dot.removesuffix("h0").split())) for dot in paths.split("M")[1:]]


def test_first_dimension_runs_right_and_second_up():
    origin, above, right = Picture("{ [0, 0]; [0, 1]; [2, 0] }").dots()
    assert above[0] == origin[0] and right[1] == origin[1]
    assert right[0] - origin[0] == pytest.approx(2 * (origin[1] - above[1])) and right[0] > origin[0]


def test_parameters_are_chosen_or_given_and_stated():
    triangle = "[n] -> { [i, j] : 0 <= j <= i < n }"
    for picture, n in ((Picture(triangle), 6), (Picture(triangle, "Set", {"n": 3}), 3)):
        assert f"n = {n}" in picture.texts
        assert len(picture.dots()) == n * (n + 1) // 2


def test_chosen_values_satisfy_the_constraints():
    assert "n = 128" in Picture("[n] -> { [i] : 100 <= i < n and n mod 64 = 0 and n < 150 }").texts


@pytest.mark.parametrize(
    ("reader", "text", "dots", "arrows"),
    [
        ("Map", "{ [i] -> [i + 1] : 0 <= i < 4 }", 5, 4),
        ("Map", "{ [i] -> [2 - i] : 0 <= i < 3 }", 3, 3),
        ("Map", "{ [i] -> [i + 10000] : 0 <= i < 3 }", 6, 3),
        ("Map", "{ S[i, j] -> A[i] : 0 <= i, j < 3 }", 12, 9),
        ("Map", "{ Init[] -> S[0:2] }", 4, 3),
        ("UnionMap", "{ A[i] -> B[i] : 0 <= i < 3; B[0] -> B[1] }", 6, 4),
        ("UnionSet", "{ A[0:2]; B[0:1, 0:1] }", 7, 0),
        ("Set", "{ [i] : 0 <= i < 1024 and i mod 64 = 0 }", 16, 0),
    ],
)
def test_everything_is_drawn_inside_the_picture(reader, text, dots, arrows):
    picture = Picture(text, reader)
    assert (len(set(picture.dots())), picture.arrows) == (dots, arrows)
    width, height = (float(picture.root.get(side)) for side in ("width", "height"))
    assert all(0 < x < width and 0 < y < height for x, y in picture.dots())
    assert "more points lie outside" not in picture.texts


def test_a_large_or_unbounded_set_says_that_it_goes_on():
    for text in ("{ [i, j] : i + j >= 0 }", "{ [i, j] : 0 <= i, j < 10^9 }"):
        picture = Picture(text)
        assert "more points lie outside" in picture.texts
        assert picture.dots() and picture.dots("beyond")


def test_the_largest_pictures_fit_a_hover():
    assert 0 < len(plot_markdown("{ [0:32, 0:32] }")) < 50_000
    assert 0 < len(plot_markdown("{ [i, j] -> [k, l] }", "Map")) < 50_000


@pytest.mark.parametrize(
    ("text", "parameters", "reason"),
    [
        ("{ [i, j, k, l] }", {}, "one to three dimensions"),
        ("[n] -> { : n > 0 }", {}, "one to three dimensions"),
        ("{ [i] : false }", {}, "empty"),
        ("{ rat: [i] }", {}, "rational"),
        ("{ [10^40] }", {}, "too large"),
        ("[n] -> { [0:n] }", {"m": 1}, "no parameter 'm'"),
        ("[n] -> { [0:n] }", {"n": -1}, "empty for n = -1"),
    ],
)
def test_refusals(text, parameters, reason):
    with pytest.raises(Refused, match=reason):
        plot(text, "Set", parameters)


def test_three_dimensions_give_each_point_a_place_of_its_own():
    dots = re.findall(r"M([\d. ]+)h0", plot("{ [i, j, k] : 0 <= k <= j <= i < 6 }"))
    assert len(set(dots)) == len(dots) == 56


def test_arrows_over_a_domain():
    svg = plot("{ S[i] -> S[i + 2] : i mod 2 = 0 }", "UnionMap", over="{ S[0:5] }")
    assert (svg.count('class="arrow"'), svg.count("h0")) == (2, 6)
