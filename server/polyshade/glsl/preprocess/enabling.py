"""`#extension`."""

from polyshade.glsl import extensions
from polyshade.glsl.lexing import is_name
from polyshade.glsl.preprocess.macros import Malformed
from polyshade.glsl.preprocess.reading import Directive, Reading
from polyshade.source.spelling import closest

_DIGITS = "0123456789"
_BEHAVIORS = ("require", "enable", "warn", "disable")


def extension(reading: Reading, directive: Directive) -> None:
    tokens = directive.tokens
    name, colon, behavior, *_ = [*(token[0] for token in tokens), "", "", ""]
    if not is_name(name):
        raise Malformed("expected an extension's name, as in '#extension GL_EXT_multiview : enable'")
    if colon != ":" or behavior not in _BEHAVIORS:
        message = f"expected ':' and then 'require', 'enable', 'warn' or 'disable' after '{name}'"
        reading.report("invalid-directive", message, directive.extent(None))
        behavior = "disable" if name == "all" else "enable"
    elif len(tokens) > 3:
        reading.refuse_extra(directive, tokens[3])
    elif reading.state.seen_code and reading.context.webgl and not reading.context.before(0, 300):
        message = "'#extension' must come before the first declaration; move it up"
        reading.report("invalid-directive", message, directive.extent(None))
    enabled = reading.state.extensions
    if name == "all":
        enabled = _all(reading, directive, behavior)
    elif behavior == "disable":
        enabled -= extensions.implied(name) if name in extensions.EXTENSIONS else {name}
    elif _can_enable(reading, directive, name, behavior):
        enabled |= extensions.implied(name) if name in extensions.EXTENSIONS else {name}
    reading.state = reading.state._replace(extensions=enabled)
    reading.block.extensions.append((reading.offset, enabled))


def _all(reading: Reading, directive: Directive, behavior: str) -> frozenset[str]:
    context = reading.context
    if behavior == "disable":
        return frozenset()
    if behavior == "warn":
        return frozenset(
            name for name in extensions.EXTENSIONS if extensions.supported(name, context.version, context.target)
        )
    reading.report("invalid-directive", f"'all' takes 'warn' or 'disable', not '{behavior}'", directive.extent(None))
    return reading.state.extensions


def _can_enable(reading: Reading, directive: Directive, name: str, behavior: str) -> bool:
    context = reading.context
    extent = directive.extent(directive.tokens[0])
    if name not in extensions.EXTENSIONS:
        near = closest(name, extensions.EXTENSIONS)
        if near and near.rstrip(_DIGITS) == name.rstrip(_DIGITS):
            near = None  # another generation of the extension, not a misspelling
        advice = f"did you mean '{near}'?" if near else "names that it may bring are not checked"
        # Any driver may have extensions of its own, but WebGL's are a closed list.
        refused = context.webgl and behavior == "require"
        message = f"unknown extension '{name}'; {advice}"
        reading.report("unknown-extension", message, extent, "error" if refused else "warning", replacement=near)
        reading.block.open_world = True
    elif not extensions.supported(name, context.version, context.target):
        place = f"WebGL {context.target[-1]} with {context.version}" if context.webgl else context.version
        message = f"the extension '{name}' is not available in {place or 'this target'}"
        # glslang takes the extensions of desktop GLSL and GLSL ES in both.
        refused = context.webgl and behavior == "require"
        reading.report("unsupported-extension", message, extent, "error" if refused else "warning")
        return refused or not context.webgl
    return True
