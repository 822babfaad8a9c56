"""The package's import graph. `python -m tests.imports` lists its circles."""

import ast
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import polyshade

PACKAGE = Path(polyshade.__file__).parent


def _name_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


def _imported(path):
    """Also inside functions and for types alone, since those tie the files together as well."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path}: a relative import hides its layer"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@cache
def imports():
    """For each of our modules, the modules that it imports."""
    paths = {_name_of(path): path for path in PACKAGE.rglob("*.py")}

    def module_of(name):
        parent = name.rpartition(".")[0]
        return parent if name not in paths and parent in paths else name

    return {name: {module_of(other) for other in _imported(path)} - {name} for name, path in paths.items()}


def between_folders(graph):
    """The imports between folders that share a parent."""
    folders = {name.rpartition(".")[0] for name in graph}
    edges = {}
    for name, others in graph.items():
        for other in others:
            parts, other_parts = name.split("."), other.split(".")
            depth = next(
                (at for at, pair in enumerate(zip(parts, other_parts, strict=False), 1) if len(set(pair)) > 1), 0
            )
            start, end = ".".join(parts[:depth]), ".".join(other_parts[:depth])
            if depth and {start, end} <= folders:
                edges.setdefault(start, set()).add(end)
    return edges


def circles(graph):
    graph = {name: set(others) for name, others in graph.items()}
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            circle = error.args[1][::-1]
            graph[circle[0]].remove(circle[1])
            yield " -> ".join(name.removeprefix("polyshade.") for name in circle)


if __name__ == "__main__":
    print(*circles(imports()), *circles(between_folders(imports())), sep="\n")
