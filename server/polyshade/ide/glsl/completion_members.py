"""Completion after a dot: members, swizzles and `length`."""

from functools import partial

from polyshade.glsl.dialect import Dialect
from polyshade.glsl.types import Type, numeric
from polyshade.ide.glsl.documentation import documentation
from polyshade.ide.glsl.offers import GLOBAL, KEYWORD, LOCAL, Offer
from polyshade.ide.glsl.text import code_before, operand_before
from polyshade.ide.glsl.view import View

_LETTER_SETS = {"xyzw": LOCAL, "rgba": GLOBAL, "stpq": KEYWORD}
_LOOK_BACK = 1000


def member_offers(view: View, dot: int, typed: str) -> list[Offer]:
    # Macros are gone from the expanded text; the written text serves where the dot is inactive or in a macro's body.
    went = view.expansion.offsets_of(view.file, dot)
    code = view.expansion.text[max(went[0] - _LOOK_BACK, 0) : went[0]] if went else code_before(view.text, dot)
    operand = operand_before(code, len(code))
    if not operand or operand[0].isdigit():
        return []
    type = view.unit.type_of(operand, view.file, dot)
    dialect = view.dialect_at(view.expanded_before(dot))
    if type.struct and not type.element:
        return [
            Offer(member.name, "field", LOCAL, str(member.type), partial(documentation, view, member))
            for member in view.completed(type.struct).members
            if dialect.has(member.gate)
        ]
    return [*_swizzles(type, dialect, typed), *_length(type, dialect)]


def _swizzles(type: Type, dialect: Dialect, typed: str) -> list[Offer]:
    """The components and their usual runs; once letters are typed, also those and each way to go on."""
    if not (type.is_vector or (type.is_scalar and dialect.has("420 GL_ARB_shading_language_420pack"))):
        return []
    offers = []
    for whole, rank in _LETTER_SETS.items():
        letters = whole[: type.size]
        labels = [*letters, *[letters[:count] for count in range(2, type.size + 1)]]
        if typed and len(typed) <= 4 and set(typed) <= set(letters):
            labels += [typed, *[typed + letter for letter in letters if len(typed) < 4]]
        offers += [Offer(label, "field", rank, str(numeric(type.basic, len(label)))) for label in labels]
    return offers


def _length(type: Type, dialect: Dialect) -> list[Offer]:
    gate = "120 es300" if type.element else "420 es310 GL_ARB_shading_language_420pack"
    has_length = (type.element or type.is_vector or type.is_matrix) and dialect.has(gate)
    return [Offer("length", "function", KEYWORD, "int length()")] if has_length else []
