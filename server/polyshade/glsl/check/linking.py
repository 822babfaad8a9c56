"""What can be told only from the whole shader: functions that are never defined, and recursion."""

from collections.abc import Iterator, Mapping
from math import prod

from polyshade.glsl.checked import Checked
from polyshade.glsl.dialect import Dialect
from polyshade.glsl.findings import Finding
from polyshade.glsl.symbols import Function, Variable

Bodies = Mapping[Function, Checked]


def _at_use(item: Checked, name: str, code: str, message: str) -> tuple[Checked, Finding]:
    start, end = next(((start, end) for start, end, used in item.references if used.name == name), (0, 0))
    return item, Finding(code, message, start, end)


def link(bodies: Bodies, globals: Mapping[str, object], dialect: Dialect) -> Iterator[tuple[Checked, Finding]]:
    if "#used gl_FragData" in globals or "#used gl_FragColor" in globals:
        yield from _mixed_outputs(bodies, globals, dialect)
    yield from _derivative_groups(bodies, globals, dialect)
    if "#has prototypes" not in globals:
        # A function can then call only those before it, and itself.
        for function, item in bodies.items():
            if function in item.callees:
                yield _at_use(
                    item, function.name, "recursion", f"'{function.name}' calls itself; GLSL has no recursion"
                )
        return
    states: dict[Function, bool] = {}
    for function in sorted(bodies, key=lambda function: function.name != "main"):
        # Desktop OpenGL links several shaders into one stage, and another may hold the definition.
        is_whole = function.name == "main" and (dialect.es or dialect.target == "vulkan") and not dialect.open_world
        found: list[tuple[Checked, Finding]] = []
        if function not in states:
            _follow(function, bodies, globals, states, is_whole, found)
        yield from found


def _mixed_outputs(
    bodies: Bodies, globals: Mapping[str, object], dialect: Dialect
) -> Iterator[tuple[Checked, Finding]]:
    name = "gl_FragData" if "#used gl_FragData" in globals else "gl_FragColor"
    other = "gl_FragColor" if name == "gl_FragData" and "#used gl_FragColor" in globals else None
    if isinstance(own := globals.get("#first output"), Variable) and f"#used {own.name}" in globals:
        other = own.name
    item = next((item for item in bodies.values() if f"#used {name}" in item.writes), None)
    if item and other and not dialect.any_version:
        yield _at_use(item, name, "not-assignable", f"a shader cannot write both {other} and {name}")


def _derivative_groups(
    bodies: Bodies, globals: Mapping[str, object], dialect: Dialect
) -> Iterator[tuple[Checked, Finding]]:
    """Outside fragment shaders, derivatives need invocations in groups of four."""
    group, size = globals.get("#layout in derivatives"), globals.get("#local size")
    if dialect.open_world or not (group or "GL_KHR_compute_shader_derivatives" in dialect.extensions):
        return
    problem = None
    if group is None:
        problem = "GL_KHR_compute_shader_derivatives needs layout(derivative_group_quadsKHR) or its linear form"
    elif isinstance(size, tuple) and None not in size:
        if (size[0] % 2 or size[1] % 2) if "quads" in str(group) else prod(size) % 4:
            problem = "the workgroup's size does not divide into derivative groups of four"
    main = next((item for function, item in bodies.items() if function.name == "main"), None)
    if problem and main and main.body and dialect.stage in ("comp", "mesh", "task"):
        place = main.body.function.place
        yield main, Finding("invalid-layout", problem, place.start if place else 0, place.end if place else 0)


def _follow(
    function: Function,
    bodies: Bodies,
    globals: Mapping[str, object],
    is_finished: dict[Function, bool],
    is_whole: bool,
    found: list[tuple[Checked, Finding]],
) -> None:
    item = bodies[function]
    is_finished[function] = False
    for callee in dict.fromkeys(item.callees):
        name = callee.name
        if callee not in bodies:
            if is_whole and "spirv" not in callee.qualifiers.words and f"#maybe {name}" not in globals:
                found.append(_at_use(item, name, "undefined-function", f"'{name}' is declared but never defined"))
        elif callee not in is_finished:
            _follow(callee, bodies, globals, is_finished, is_whole, found)
        elif not is_finished[callee]:
            how = "calls itself" if callee is function else f"calls '{name}', which leads back to it"
            found.append(_at_use(item, name, "recursion", f"'{function.name}' {how}; GLSL has no recursion"))
    is_finished[function] = True
