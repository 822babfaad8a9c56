"""`#define` and `#undef`."""

from polyshade.glsl.lexing import is_name
from polyshade.glsl.preprocess.macros import PREDEFINED, Macro, Malformed, read_definition
from polyshade.glsl.preprocess.reading import Directive, Reading


def define(reading: Reading, directive: Directive) -> None:
    macro = read_definition(directive.tokens, reading.state.definitions)
    if reading.guessed and macro.name in ("in", "out"):
        return  # a shim for old versions, which breaks parameters unless unseen text rules it out
    earlier = reading.macros.get(macro.name)
    if not _refuse_reserved(reading, directive) and earlier and not earlier.same_as(macro):
        # Under a guess, unseen text may rule out one of the two definitions.
        certain = not reading.guessed and not earlier.guessed
        if certain and not (earlier.serial == PREDEFINED and macro.name.startswith("__")):
            message = f"the macro '{macro.name}' is already defined differently; '#undef {macro.name}' first"
            reading.report("macro-redefined", message, directive.extent(directive.tokens[0]), macro=earlier)
    for token in directive.tokens:
        if len(token[0]) > reading.context.longest_token and token[0][0] != '"':
            reading.refuse_length(len(token[0]), directive.extent(token))
    macro.guessed = reading.guessed
    _record(reading, directive, macro.name, macro)


def undefine(reading: Reading, directive: Directive) -> None:
    tokens = directive.tokens
    if not tokens or not is_name(tokens[0][0]):
        raise Malformed("expected a macro name after '#undef'", tokens[0] if tokens else None)
    reading.mention(directive, tokens[0])
    reading.refuse_extra(directive, tokens[1] if len(tokens) > 1 else None)
    _refuse_reserved(reading, directive)
    _record(reading, directive, tokens[0][0], None)


def _record(reading: Reading, directive: Directive, name: str, macro: Macro | None) -> None:
    reading.replaced.setdefault(name, reading.macros.get(name))
    apply_changes(reading.macros, {name: macro})
    reading.block.changes[name] = macro
    reading.block.defined.append((directive.start, name, macro))
    state = reading.state
    fingerprint = hash((state.fingerprint, reading.text[directive.start : directive.end], reading.guessed))
    reading.state = state._replace(fingerprint=fingerprint, definitions=state.definitions + 1)


def apply_changes(macros: dict[str, Macro], changes: dict[str, Macro | None]) -> None:
    for name, macro in changes.items():
        if macro is None:
            macros.pop(name, None)
        else:
            macros[name] = macro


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
