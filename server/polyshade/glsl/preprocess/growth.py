"""Tells early that macros which multiply each other will pass the limit on tokens."""

from collections.abc import Iterable

from polyshade.glsl.preprocess.tokens import Macro


def least_cost(names: Iterable[str], macros: dict[str, Macro]) -> int:
    """A lower bound of the tokens made by the dearest of these macros; 0 where macros refer to themselves."""
    costs: dict[str, int] = {}
    for root in names:
        path = {root: _sure_calls(macros[root], macros)}
        while path:
            name = next(reversed(path))
            callee = next((callee for callee in path[name] if callee not in costs), None)
            if callee is None:
                costs[name] = len(macros[name].body) + sum(costs[callee] for callee in path.pop(name))
            elif callee in path:
                return 0
            else:
                path[callee] = _sure_calls(macros[callee], macros)
    return max(costs.values(), default=0)


def _sure_calls(macro: Macro, macros: dict[str, Macro]) -> list[str]:
    """The macros that a body expands whatever its arguments are: not those in what may be dropped as an argument."""
    if macro.pastes:
        return []
    parameters = macro.parameters or ()
    words = [token[0] for token in macro.body]
    calls = []
    depth = 0
    for previous, word, following in zip(["", *words], words, [*words[1:], ""], strict=False):
        if word == "(" and (depth or previous in macros or previous in parameters or previous == ")"):
            depth += 1
        elif depth:
            depth -= word == ")"
        elif word in macros and word not in parameters and (macros[word].parameters is None or following == "("):
            calls.append(word)
    return calls
