"""What programs and settings may rely on. `python -m tests.released.surface` prints it, a promise to a line."""

import inspect
from importlib import import_module

from polyshade.cli import arguments
from polyshade.workspace.settings.catalog import codes

MODULES = ("api", "isl.token", "glsl.nodes", "glsl.traversal", "glsl.printing", "glsl.dialect")


def _parameters(name, function):
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        yield f"python {name}({position}: {parameter.name})"


def _members(name, owner):
    yield from (f"python {name}[{position}] = {field}" for position, field in enumerate(getattr(owner, "_fields", ())))
    for attribute, value in vars(owner).items():
        if not attribute.startswith("_"):
            yield f"python {name}.{attribute}"
        if inspect.isfunction(value) and (attribute == "__init__" or not attribute.startswith("_")):
            yield from _parameters(f"{name}.{attribute}", value)


def _python(module):
    for short, value in vars(module).items():
        name = f"{module.__name__}.{short}"
        is_own = short.isupper() or getattr(value, "__module__", None) == module.__name__
        if not short.startswith("_") and is_own and (not short.isupper() or f"\n{short}" in inspect.getsource(module)):
            yield f"python {name}"
            if inspect.isclass(value):
                yield from _members(name, value)
            elif callable(value):
                yield from _parameters(name, value)


def _flags():
    for command, (_, add_flags) in arguments.COMMANDS.items():
        parser = arguments.ArgumentParser()
        add_flags(parser)
        words = parser.format_usage().replace("[", " ").replace("]", " ").split()
        yield from (f"flag {command} {word}" for word in words if word.startswith("-"))


def surface():
    python = [line for name in MODULES for line in _python(import_module(f"polyshade.{name}"))]
    return {*python, *_flags(), *(f"code {code}" for code in codes())}


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
