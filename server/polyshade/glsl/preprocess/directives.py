"""Which code handles which directive, and the short ones: `#error`, `#pragma`, `#line` and `#include`."""

import re
from collections.abc import Callable

from polyshade.glsl.preprocess import conditionals, definitions, enabling, versions
from polyshade.glsl.preprocess.arithmetic import Evaluator
from polyshade.glsl.preprocess.blocks import Header, Position, TooMuch
from polyshade.glsl.preprocess.macros import Malformed
from polyshade.glsl.preprocess.reading import Directive, Reading
from polyshade.glsl.preprocess.tokens import spelled
from polyshade.source.spelling import closest


def _rest(directive: Directive) -> str:
    return "".join(spelled(directive.tokens))


def _error(reading: Reading, directive: Directive) -> None:
    if not reading.guessed:
        reading.report("error-directive", f"#error {_rest(directive)}".rstrip(), directive.extent(None))


def _pragma(reading: Reading, directive: Directive) -> None:
    text = _rest(directive)
    words = [token[0] for token in directive.tokens]
    if words == ["once"]:
        reading.block.once = True
    reading.block.pragmas.append((reading.offset, text, directive.start, directive.end))


def _line(reading: Reading, directive: Directive) -> None:
    context = reading.context
    tokens = reading.expand_directive(directive)
    if tokens is None:
        return
    if not tokens:
        raise Malformed("expected a line number after '#line'")
    evaluator = Evaluator(tokens, lambda name: name[0] in reading.macros)
    line = evaluator.expression()
    source = reading.position_at(directive.end).source
    extra = evaluator.next
    if extra and extra[0].startswith('"'):
        # glslc turns the extension on by itself.
        allowed = "GL_GOOGLE_cpp_style_line_directive" in reading.state.extensions or context.target == "vulkan"
        if not allowed and not context.incomplete:
            raise Malformed("a file name here needs '#extension GL_GOOGLE_cpp_style_line_directive : enable'", extra)
        extra = next(iter(tokens[tokens.index(extra) + 1 :]), None)
    elif extra:
        source = evaluator.expression()
        extra = evaluator.next
    if evaluator.undefined and context.es and not context.incomplete:
        raise Malformed(f"expected a number, but '{evaluator.undefined[0][0]}' is no macro", evaluator.undefined[0])
    reading.refuse_extra(directive, extra)
    # Before GLSL 3.30 the number is that of the directive's own line, and since then that of the next.
    line_end = reading.text.find("\n", directive.end) % (len(reading.text) + 1)
    reading.renumber(line_end, Position(line if context.before(330, 0) else line - 1, source))


def _include(reading: Reading, directive: Directive) -> None:
    start = directive.start + directive.tokens[0][2] if directive.tokens else directive.end
    match = re.match(r'"([^"\n]+)"|<([^>\n]+)>', reading.source[start : directive.end])
    if match:
        end = start + match.end()
        reading.block.header = Header(start + 1, end - 1, match[1] or match[2], not match[1])
        reading.refuse_extra(directive, next((t for t in directive.tokens if directive.start + t[2] >= end), None))
        return
    # Some engines' loaders take a path without quotes.
    if re.fullmatch(r"[\w./-]+\.\w+", bare := reading.text[start : directive.end]):
        reading.block.header = Header(start, directive.end, bare, False)
        return
    expanded = "".join(spelled(reading.expand_directive(directive) or ()))
    if match := re.fullmatch(r'"([^"]+)"|<([^>]+)>', expanded):
        reading.block.header = Header(start, directive.end, match[1] or match[2], not match[1])
        return
    reading.block.open_world = True
    if not (reading.context.incomplete and expanded.isidentifier()):
        raise Malformed("expected a file name after '#include', as \"name\" or <name>")


def _unknown(reading: Reading, directive: Directive) -> None:
    word = directive.word
    near = {"elseif": "elif", "elsif": "elif", "import": "include"}.get(word) or closest(word, _HANDLERS)
    start = reading.text.index(word, directive.start + 1)
    message = f"unknown directive '#{word[:40]}'" + (f"; did you mean '#{near}'?" if near else "")
    reading.report("invalid-directive", message, (start, start + len(word)), replacement=near)
    # It was probably meant to bring in or define names.
    reading.block.open_world |= near in ("include", "define", "extension")


_HANDLERS: dict[str, Callable[[Reading, Directive], None]] = {
    **dict.fromkeys(conditionals.WORDS, conditionals.conditional),
    "define": definitions.define,
    "undef": definitions.undefine,
    "version": versions.version,
    "extension": enabling.extension,
    "error": _error,
    "pragma": _pragma,
    "line": _line,
    "include": _include,
}


def carry_out(reading: Reading, directive: Directive) -> None:
    try:
        if directive.word:
            _HANDLERS.get(directive.word, _unknown)(reading, directive)
    except Malformed as fault:
        reading.report("invalid-directive", fault.message, directive.extent(fault.token))
    except TooMuch as excess:
        raise TooMuch(excess.message, directive.start, directive.end) from None
    if not reading.state.seen_directive:
        reading.state = reading.state._replace(seen_directive=True)
