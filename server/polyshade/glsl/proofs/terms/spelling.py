"""Writes terms for people, much as GLSL would."""

from collections.abc import Iterable

from polyshade.glsl.proofs.terms.terms import Expr, Term, Undefined, linear

_INFIX = {"floor": "/", "mod": "%", "and": "&&", "or": "||"}


def signed_sum(parts: Iterable[tuple[int, str]], times: str) -> str:
    """Of weights and their factors; a constant has an empty one."""
    text = ""
    for weight, factor in sorted(parts, key=lambda part: part[0] < 0):
        size = str(abs(weight)) if not factor else factor if abs(weight) == 1 else f"{abs(weight)}{times}{factor}"
        if weight:
            text += f" {'-' if weight < 0 else '+'} {size}" if text else f"-{size}" if weight < 0 else size
    return text or "0"


def as_glsl(term: Expr, is_operand: bool = False) -> str:
    """Raises `Undefined` if some part has no name."""
    if isinstance(term, int):
        return str(term)
    if term.op in ("first", "table") or (term.op == "variable" and not term.name):
        raise Undefined
    if term.op == "variable":
        return term.name
    if term.op in ("min", "max", "wrap"):
        name = term.op if term.op != "wrap" else "int" if term.data[0] else "uint"
        return f"{name}({', '.join(as_glsl(arg) for arg in term.args)})"
    return f"({_operation(term)})" if is_operand else _operation(term)


def _operation(term: Term) -> str:
    if term.op == "sum":
        parts, constant = linear(term)
        return signed_sum([*((weight, as_glsl(atom, True)) for atom, weight in parts.items()), (constant, "")], " * ")
    args = [as_glsl(arg, True) for arg in term.args]
    if term.op == "select":
        return "{} ? {} : {}".format(*args)
    if term.op == ">=0":
        return f"{as_glsl(term.args[0])} >= 0"
    constants = map(str, term.data) if term.op in ("floor", "mod") else ()
    return f" {_INFIX.get(term.op, term.op)} ".join([*args, *constants])
