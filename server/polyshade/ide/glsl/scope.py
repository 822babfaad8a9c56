"""The user's names that can be seen from a place, which is an offset in the expanded text."""

from polyshade.glsl import builtins
from polyshade.glsl.symbols import Declaration, Function, Struct, Variable
from polyshade.ide.glsl.names import is_local
from polyshade.ide.glsl.view import View


def declarations_of(entry: object) -> list[Declaration]:
    """Those in an entry of `Unit.globals`."""
    return [one for one in (entry if isinstance(entry, tuple) else (entry,)) if isinstance(one, Declaration)]


def in_function(view: View, place: int) -> bool:
    for item, offset in view.spots(place)[:1]:
        if item.body:
            return item.text.count("{", 0, offset) > item.text.count("}", 0, offset)
    return False


def locals_at(view: View, place: int) -> dict[str, Variable | Struct]:
    if not in_function(view, place):
        return {}
    item, offset = view.spots(place)[0]
    assert item.body
    # The scopes of a function that is not closed yet end where its text does, and the cursor is still in them.
    unclosed_end = item.body.node.end if item.text.count("{") > item.text.count("}") else -1
    found: dict[str, Variable | Struct] = {one.name: one for one in item.body.function.parameters if one.name}
    for declared in item.declarations:
        if isinstance(declared, Function) or not is_local(declared) or not declared.place:
            continue
        until = declared.visible_until
        open_here = offset < until or until == unclosed_end or (offset == until and item.text[until - 1] not in ";}")
        if declared.place.end <= offset and open_here:
            found[declared.name] = declared
    return found


def is_declared_by(view: View, declaration: Declaration, place: int) -> bool:
    declared = declaration.place
    return declared is not None and view.unit.offsets.get(declared.origin, 0) + declared.end <= place


def overloads(view: View, name: str, place: int) -> list[Function]:
    """The user's functions of that name, and then the built-in ones of the dialect."""
    dialect = view.dialect_at(place)
    own = [one for one in declarations_of(view.unit.globals.get(name)) if isinstance(one, Function)]
    built_in = {one.shapes: one for one in builtins.functions(name) if dialect.has(one.gate)}
    return [*[one for one in own if not one.is_builtin], *built_in.values()]


def look_up(view: View, name: str, place: int) -> list[Declaration]:
    if local := locals_at(view, place).get(name):
        return [local]
    own = declarations_of(view.unit.globals.get(name))
    if own and not isinstance(own[0], Function):
        return own
    dialect = view.dialect_at(place)
    return [*overloads(view, name, place), *[one for one in builtins.variables(name) if dialect.has(one.gate)][:1]]
