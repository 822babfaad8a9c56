"""A loop's trips as a formula in the words of its header, for when its terms have no short spelling."""

from polyshade.glsl.nodes import Binary, Loop, Selection, Symbol, Typed, Unary
from polyshade.glsl.printing import to_glsl
from polyshade.glsl.proofs.flow.effects import Effects, loop_effects
from polyshade.glsl.proofs.flow.storage import is_input

_PURE_CALLS = frozenset({"min", "max", "abs", "clamp", "floor", "ceil", "textureSize", "imageSize"})


def header_formula(loop: Loop) -> str | None:
    """It holds where the loop runs at all, steps towards its bound and is left only by its condition."""
    index, update = loop.index, loop.expression
    if index is None or index.is_written or index.variable.kind != "local" or not index.variable.type.is_integer:
        return None
    if index.comparison not in ("<", "<=", ">", ">=") or not index.bound.type.is_integer:
        return None
    is_upwards = index.comparison[0] == "<"
    if index.step and (index.step > 0) == is_upwards:
        step, fixed = str(abs(int(index.step))), Effects(index.start, index.bound)
    elif isinstance(update, Binary) and update.op == ("+=" if is_upwards else "-=") and not update.right.value:
        if not (isinstance(update.left, Symbol) and update.left.variable is index.variable):
            return None
        step, fixed = _operand(update.right), Effects(index.start, index.bound, update.right)
    else:
        return None
    if not _stays(fixed, loop):
        return None
    low, high = (index.start, index.bound) if is_upwards else (index.bound, index.start)
    parts = [_operand(high, "+-*/"), *[f"- {_operand(low, '*/')}"] * (low.value != (0,))]
    distance = " ".join(parts + ["+ 1"] * ("=" in index.comparison))
    return distance if step == "1" else f"ceil({f'({distance})' if ' ' in distance else distance} / {step})"


def _stays(effects: Effects, loop: Loop) -> bool:
    """Whether expressions with these effects have one value all through the loop."""
    if effects.writes or not all(function.is_builtin and function.name in _PURE_CALLS for function in effects.calls):
        return False
    written = loop_effects(loop).writes
    return all(
        (variable.kind in ("local", "parameter") or is_input(variable))
        and variable not in written
        and "reference" not in variable.type.leaves
        for variable in effects.reads
    )


def _operand(node: Typed, bare: str = "") -> str:
    """In parentheses if it is an operation other than those in `bare`."""
    if isinstance(node, Unary) and node.op == "convert":
        node = node.operand
    is_open = isinstance(node, Selection) or (isinstance(node, Binary) and node.op not in ("index", *bare))
    return f"({to_glsl(node)})" if is_open else to_glsl(node)
