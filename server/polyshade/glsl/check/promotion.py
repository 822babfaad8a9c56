"""Binary promotion: the type of `left op right`, or why it has none."""

from functools import lru_cache

from polyshade.glsl.check.conversions import same_type, scalar_converts
from polyshade.glsl.dialect import Dialect
from polyshade.glsl.nodes import Product
from polyshade.glsl.types import BOOL, Precision, Type, numeric
from polyshade.source.records import NamedTuple
from polyshade.source.wording import counted

_RANK = {"": 0, "lowp": 1, "mediump": 2, "highp": 3}
_PHRASES = {
    "+": "add {left} and {right}",
    "-": "subtract {right} from {left}",
    "*": "multiply {left} by {right}",
    "/": "divide {left} by {right}",
    **dict.fromkeys(("==", "!=", "<", ">", "<=", ">="), "compare {left} with {right}"),
}
_COMPARISON_FUNCTIONS = {"<": "lessThan", ">": "greaterThan", "<=": "lessThanEqual", ">=": "greaterThanEqual"}
INTEGER_OPERATORS = frozenset({"%", "&", "|", "^", "<<", ">>"})


class Promotion(NamedTuple):
    type: Type
    basic: str = ""
    """What both operands' components are converted to; empty where they stay as they are."""
    product: Product = ""


def higher(a: Precision, b: Precision) -> Precision:
    return a if _RANK[a] >= _RANK[b] else b


def joint_qualifier(a: str, b: str) -> str:
    """An operation is constant only if both of its operands are."""
    if a == b == "const":
        return a
    return "specialization const" if a.endswith("const") and b.endswith("const") else ""


def common_basic(a: str, b: str, dialect: Dialect) -> str | None:
    return b if scalar_converts(a, b, dialect) else a if scalar_converts(b, a, dialect) else None


@lru_cache(maxsize=4096)
def promote(op: str, left: Type, right: Type, dialect: Dialect) -> Promotion | str:
    shape = _shape(op, left, right, dialect)
    if isinstance(shape, str):
        action = _PHRASES.get(op, "apply '{op}' to {left} and {right}").format(op=op, left=left, right=right)
        return f"cannot {action}: {shape}"
    precision = left.precision if op in ("<<", ">>") else higher(left.precision, right.precision)
    qualifier = joint_qualifier(left.qualifier, right.qualifier)
    return shape._replace(type=shape.type.qualified(qualifier, "" if shape.type.family == "bool" else precision))


def _shape(op: str, left: Type, right: Type, dialect: Dialect) -> Promotion | str:
    if op in ("&&", "||", "^^"):
        return Promotion(BOOL) if left.bare is right.bare is BOOL else "both sides must be bool"
    if op in ("==", "!=") and not (left.family and right.family):
        if left.basic == "void":
            return "void is no value"
        return Promotion(BOOL) if same_type(left, right) else "the types differ"
    if not (left.family and right.family):
        return "it works on scalars, vectors and matrices"
    if op in INTEGER_OPERATORS and not (left.is_integer and right.is_integer):
        return "both sides must be integers" + ("; use mod() for floating point" if op == "%" else "")
    if op in ("<<", ">>"):
        fits = right.is_scalar or right.size == left.size
        return Promotion(left.bare) if fits else f"{counted(left.size, 'component')} and {right.size}"
    if op not in ("==", "!=") and "bool" in (left.family, right.family):
        return "bool is not a number"
    basic = common_basic(left.basic, right.basic, dialect)
    if basic is None:
        return f"{dialect.name} converts neither {left.basic} to {right.basic} nor the reverse"
    if op in _COMPARISON_FUNCTIONS:
        if left.is_scalar and right.is_scalar:
            return Promotion(BOOL, basic)
        return f"'{op}' works on scalars; for vectors use {_COMPARISON_FUNCTIONS[op]}()"
    same_shape = (left.size, left.columns) == (right.size, right.columns)
    if op in ("==", "!="):
        return Promotion(BOOL, basic) if same_shape else _difference(left, right)
    if left.is_scalar or right.is_scalar:
        other = right if left.is_scalar else left
        product: Product = "matrix*scalar" if other.is_matrix else "vector*scalar" if other.is_vector else ""
        return Promotion(numeric(basic, other.size, other.columns), basic, product if op == "*" else "")
    if op == "*" and (left.is_matrix or right.is_matrix):
        return _linear_product(left, right, basic)
    return Promotion(numeric(basic, left.size, left.columns), basic) if same_shape else _difference(left, right)


def _difference(left: Type, right: Type) -> str:
    return "their shapes differ" if left.is_matrix or right.is_matrix else f"{left.size} and {right.size} components"


def _linear_product(left: Type, right: Type, basic: str) -> Promotion | str:
    inner = left.columns or left.size
    if inner != right.size:
        across = counted(inner, "column" if left.is_matrix else "component")
        return f"{across}, {counted(right.size, 'row' if right.is_matrix else 'component')}"
    if left.is_vector:
        return Promotion(numeric(basic, right.columns), basic, "vector*matrix")
    product: Product = "matrix*matrix" if right.is_matrix else "matrix*vector"
    return Promotion(numeric(basic, left.size, right.columns), basic, product)
