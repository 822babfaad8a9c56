"""`#define` and `#undef`."""

from polyshade.glsl.lexing import is_name
from polyshade.glsl.preprocess.macros import GONE, Malformed, apply_changes, read_definition
from polyshade.glsl.preprocess.reading import Directive, Reading
from polyshade.glsl.preprocess.tokens import PINNED, PREDEFINED, Macro


def define(reading: Reading, directive: Directive) -> None:
    last = _last_definition(reading, directive.tokens[0][0]) if directive.tokens else None
    macro = read_definition(directive.tokens, max(last.serial + 1, 0) if last else 0, reading.guessed)
    if last and last.serial == PINNED:
        return
    if reading.guessed and macro.name in ("in", "out"):
        return  # a shim for old versions, which breaks parameters unless unseen text rules it out
    earlier = reading.macros.get(macro.name)
    if not _refuse_reserved(reading, directive) and earlier and not _are_same(earlier, macro):
        # Under a guess, unseen text may rule out one of the two definitions.
        certain = not reading.guessed and not earlier.guessed
        if certain and not (earlier.serial == PREDEFINED and macro.name.startswith("__")):
            message = f"the macro '{macro.name}' is already defined differently; '#undef {macro.name}' first"
            reading.report("macro-redefined", message, directive.extent(directive.tokens[0]), macro=earlier)
    for token in directive.tokens:
        if len(token[0]) > reading.context.longest_token and token[0][0] != '"':
            reading.refuse_length(len(token[0]), directive.extent(token))
    if macro.pastes and not reading.guessed and not reading.context.webgl:
        macro = _without_faulty_operators(reading, directive, macro)
    _record(reading, directive, macro.name, macro)


def _without_faulty_operators(reading: Reading, directive: Directive, macro: Macro) -> Macro:
    """Compilers refuse these even in a macro that is never used; browsers only where it is."""
    es, body = reading.context.es, macro.body
    kept = []
    for token, following in zip(body, [*(token[0] for token in body[1:]), ""], strict=True):
        if token[0] == "##" and es:
            reading.report("token-paste", f"{reading.context.version} has no '##'", directive.extent(token))
            return macro._replace(refused=True)
        if token[0] == "#" and macro.parameters is not None and (es or following not in macro.parameters):
            message = "GLSL ES has no '#' operator" if es else "expected a parameter's name after '#'"
            reading.report("invalid-directive", message, directive.extent(token))
        else:
            kept.append(token)
    return macro._replace(body=kept)


def undefine(reading: Reading, directive: Directive) -> None:
    tokens = directive.tokens
    if not tokens or not is_name(tokens[0][0]):
        raise Malformed("expected a macro name after '#undef'", tokens[0] if tokens else None)
    reading.mention(directive, tokens[0])
    reading.refuse_extra(directive, tokens[1] if len(tokens) > 1 else None)
    _refuse_reserved(reading, directive)
    last = _last_definition(reading, tokens[0][0])
    if last and last.serial != PINNED:
        _change(reading, GONE + last.name, last)
        _record(reading, directive, last.name, None)


def _last_definition(reading: Reading, name: str) -> Macro | None:
    reading.asked.update((name, GONE + name))
    return reading.macros.get(name) or reading.macros.get(GONE + name)


def _are_same(first: Macro, second: Macro) -> bool:
    return first.parameters == second.parameters and first.body_text == second.body_text


def _record(reading: Reading, directive: Directive, name: str, macro: Macro | None) -> None:
    _change(reading, name, macro)
    reading.block.defined.append((directive.start, name, macro))


def _change(reading: Reading, key: str, macro: Macro | None) -> None:
    reading.replaced.setdefault(key, reading.macros.get(key))
    apply_changes(reading.macros, {key: macro})
    reading.block.changes[key] = macro


def _refuse_reserved(reading: Reading, directive: Directive) -> bool:
    name = directive.tokens[0][0]
    context = reading.context
    if name == "defined":
        reason = "it is an operator of the preprocessor"
    elif name.startswith("GL_") and "GL_EXT_spirv_intrinsics" not in reading.state.extensions:
        reason = "names that start with 'GL_' are reserved"
    elif context.es and name in ("__LINE__", "__FILE__", "__VERSION__"):
        reason = "it is predefined"
    else:
        return False
    message = f"cannot {'define' if directive.word == 'define' else 'undefine'} '{name}': {reason}"
    reading.report("reserved-macro-name", message, directive.extent(directive.tokens[0]))
    return True
