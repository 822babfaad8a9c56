"""Boolean formulas over numbered variables, as binary decision diagrams."""

from collections.abc import Mapping

Formula = int
FALSE, TRUE = 0, 1

_MOST_STEPS = 400_000
_MOST_VARIABLES = 800


class TooComplex(Exception):
    pass


class Logic:
    """Equal formulas are the same number. Later variables are nearer the top, so a long `#elif` chain stays small."""

    def __init__(self) -> None:
        self._nodes: list[tuple[int, Formula, Formula]] = [(-1, FALSE, FALSE), (-1, TRUE, TRUE)]
        self._numbers: dict[tuple[int, Formula, Formula], Formula] = {}
        self._chosen: dict[tuple[Formula, Formula, Formula], Formula] = {}
        self._variables = 0

    def variable(self) -> tuple[int, Formula]:
        self._variables += 1
        if self._variables > _MOST_VARIABLES:
            raise TooComplex
        return self._variables, self._node(self._variables, FALSE, TRUE)

    def both(self, left: Formula, right: Formula) -> Formula:
        return self._choose(left, right, FALSE)

    def either(self, left: Formula, right: Formula) -> Formula:
        return self._choose(left, TRUE, right)

    def without(self, kept: Formula, removed: Formula) -> Formula:
        return self._choose(removed, FALSE, kept)

    def solution(self, formula: Formula, given: Mapping[int, bool]) -> dict[int, bool] | None:
        """Values that agree with `given` and make it true whatever the others are; false ones are preferred."""
        failed = {FALSE}
        path: list[tuple[Formula, bool]] = []
        node = formula
        while node != TRUE:
            variable, low, high = self._nodes[node]
            ways = [(False, low), (True, high)]
            way = next((way for way in ways if way[1] not in failed and given.get(variable, way[0]) == way[0]), None)
            if way:
                path.append((node, way[0]))
                node = way[1]
            elif path:
                failed.add(node)
                node = path.pop()[0]
            else:
                return None
        return {self._nodes[node][0]: value for node, value in path}

    def variables(self, formula: Formula) -> set[int]:
        nodes = [formula]
        seen = {formula}
        for node in nodes:
            below = set(self._nodes[node][1:]) - seen
            seen |= below
            nodes += below
        return {self._nodes[node][0] for node in nodes if node > TRUE}

    def _node(self, variable: int, low: Formula, high: Formula) -> Formula:
        if low == high:
            return low
        node = variable, low, high
        if node not in self._numbers:
            self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
        return self._numbers[node]

    def _choose(self, test: Formula, then: Formula, otherwise: Formula) -> Formula:
        if test <= TRUE:
            return then if test else otherwise
        if then == otherwise:
            return then
        if then == TRUE and otherwise == FALSE:
            return test
        key = test, then, otherwise
        if key not in self._chosen:
            if len(self._chosen) > _MOST_STEPS:
                raise TooComplex
            nodes = [self._nodes[formula] for formula in key]
            top = max(nodes)[0]
            lows = [node[1] if node[0] == top else formula for formula, node in zip(key, nodes, strict=True)]
            highs = [node[2] if node[0] == top else formula for formula, node in zip(key, nodes, strict=True)]
            self._chosen[key] = self._node(top, self._choose(*lows), self._choose(*highs))
        return self._chosen[key]
