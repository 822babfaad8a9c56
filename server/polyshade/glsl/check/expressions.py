"""Operators. A flat chain of them is as deep as it is long, so it is checked in a loop."""

from polyshade.glsl import gates
from polyshade.glsl.check import generic_types, specialization
from polyshade.glsl.check.context import EXPRESSIONS, Context, Syntax, Where, expression_handler, kind
from polyshade.glsl.check.conversions import CONSTANTS, conversion_fix, convert, report_mismatch, with_basic
from polyshade.glsl.check.folding import fold_binary, fold_product, fold_unary
from polyshade.glsl.check.lvalues import check_readable, check_writable
from polyshade.glsl.check.promotion import INTEGER_OPERATORS, Promotion, higher, joint_qualifier, promote
from polyshade.glsl.nodes import Binary, Selection, Typed, Unary
from polyshade.glsl.types import BOOL, ERROR, UNSIZED, VOID, Type, named

_BINARY, _CONDITIONAL, _COMMA = kind("binary_expression"), kind("conditional_expression"), kind("comma_expression")
_PLAIN = frozenset({"float", "int", "uint", "bool", "double"})


@expression_handler("parenthesized_expression")
def _parenthesized(c: Context, syntax: Syntax) -> Typed:
    return c.expression(syntax.children[1])


def check_operand(c: Context, where: Where, op: str, type: Type) -> bool:
    """Whether the dialect lets an operator work on whole values of a type that is not a plain number."""
    if type.element:
        if not c.require(where, f"'{op}' on whole arrays", gates.ARRAY_VALUES):
            return False
        if UNSIZED in type.array_sizes:
            c.error(where, "invalid-array", f"'{op}' cannot work on {type}, whose size is not declared")
            return False
    if type.basic == "string":
        c.error(where, "type-mismatch", f"'{op}' cannot work on a string")
        return False
    if type.basic == "block":
        c.error(where, "type-mismatch", f"'{op}' cannot work on the block {type.name} as a whole")
        return False
    if type.contains_opaque and op != "=" and c.lacks(gates.BINDLESS):
        c.error(where, "type-mismatch", f"'{op}' cannot work on {type}, which is or holds an opaque type")
        return False
    if type.basic == "struct" and c.lacks(gates.ARRAY_VALUES) and type.holds_array:
        return c.require(where, f"'{op}' on a struct that holds an array", gates.ARRAY_VALUES)
    if type.basic in gates.NO_ARITHMETIC and op not in ("=", "?:"):
        c.error(where, "type-mismatch", f"{type.basic} has no operators; convert it to float first")
        return False
    if op == "=" and type.family:
        return True
    small = [basic for basic in sorted(type.leaves) if basic in gates.SMALL_ARITHMETIC]
    return all(c.require(where, f"'{op}' on {type}", gates.SMALL_ARITHMETIC[basic]) for basic in small)


def _promote(c: Context, syntax: Syntax, op: str, left: Typed, right: Typed) -> Promotion | None:
    a, b = left.type, right.type
    if b.qualifier == "buffer":
        check_readable(c, right)
    if a.qualifier == "buffer":
        check_readable(c, left)
    if a.basic not in _PLAIN or b.basic not in _PLAIN or a.element:
        if a is ERROR or b is ERROR:
            return None
        if "generic" in (a.basic, b.basic) and not (a.element or b.element):
            return _promote_generic(c, syntax, op, a, b)
        if "reference" in (a.basic, b.basic) and op in ("+", "-"):
            return _reference_arithmetic(c, syntax, op, a, b)
        if not (check_operand(c, syntax, op, a) and check_operand(c, syntax, op, b)):
            return None
        if op in ("==", "!="):
            specialization.check_whole_use(c, left, "compare")
    if op in INTEGER_OPERATORS and not c.require(syntax.children[1], f"'{op}'", gates.INTEGER_OPERATORS):
        return None
    promotion = promote(op, a, b, c.dialect)
    if isinstance(promotion, str):
        integer, other = (left, b) if a.is_integer else (right, a)
        convertible = integer.type.is_integer and other.family == "float" and op not in INTEGER_OPERATORS
        fix = conversion_fix(c, integer, with_basic(integer, other.basic).type.bare) if convertible else None
        if fix and fix.safe:
            mended = [with_basic(one, other.basic).type for one in (left, right)]
            fix = None if isinstance(promote(op, mended[0], mended[1], c.dialect), str) else fix
        c.error(syntax, "type-mismatch", promotion, fix=fix)
        return None
    return promotion


def _promote_generic(c: Context, syntax: Syntax, op: str, a: Type, b: Type) -> Promotion | None:
    if "vector" in (generic_types.kind_of(a), generic_types.kind_of(b)):
        short = generic_types.stand_ins((a, b))
        promotion = promote(op, short[0], short[1], c.dialect) if short else ""
        result = None if isinstance(promotion, str) else generic_types.lengthened(promotion.type, (a, b))
    else:
        result = generic_types.cooperative_result(op, a, b)
    if result is None:
        c.error(syntax, "type-mismatch", f"cannot apply '{op}' to {a} and {b}")
        return None
    return Promotion(result.qualified(joint_qualifier(a.qualifier, b.qualifier)))


def _reference_arithmetic(c: Context, syntax: Syntax, op: str, a: Type, b: Type) -> Promotion | None:
    if not c.require(syntax, "arithmetic on a buffer reference", "GL_EXT_buffer_reference2"):
        return None
    reference, other = (a, b) if a.basic == "reference" else (b, a)
    if other.is_integer and other.is_scalar and (op == "+" or reference is a):
        return Promotion(reference.bare)
    if op == "-" and a.name == b.name:
        return Promotion(named("int64_t"))
    c.error(syntax, "type-mismatch", f"cannot apply '{op}' to {a} and {b}: a reference moves by an integer")
    return None


@expression_handler("binary_expression")
def _binary(c: Context, syntax: Syntax) -> Typed:
    first, operator, second = syntax.children
    outer = []
    while (which := first.kind_id) == _BINARY:
        outer.append((syntax, operator, second))
        syntax = first
        first, operator, second = syntax.children
    node = EXPRESSIONS[which](c, first)
    while True:
        node = _operation(c, syntax, operator.type, node, EXPRESSIONS[second.kind_id](c, second))
        if not outer:
            return node
        syntax, operator, second = outer.pop()


def _operation(c: Context, syntax: Syntax, op: str, left: Typed, right: Typed) -> Typed:
    promotion = _promote(c, syntax, op, left, right)
    if promotion is None or promotion.type is ERROR:
        c.is_sound = False
        return Binary(syntax.start_byte, syntax.end_byte, ERROR, None, op, left, right)
    type, basic, product = promotion
    if basic and left.type.basic != right.type.basic:
        left, right = with_basic(left, basic), with_basic(right, basic)
    value = None
    if left.value and right.value:
        if product and not product.endswith("scalar"):
            value = fold_product(left.value, right.value, right.type.size, type)
        else:
            value = fold_binary(op, left.value, right.value, type)
    elif type.qualifier == "specialization const" and left.type.family == "float":
        # SPIR-V specializes only operations on integers and booleans.
        type = type.qualified("", type.precision)
    node = Binary(syntax.start_byte, syntax.end_byte, type, value, op, left, right)
    node.product = product
    if op == "/" or op == "%":
        c.divisions.append(node)
    return node


@expression_handler("assignment_expression")
def _assignment(c: Context, syntax: Syntax) -> Typed:
    first, operator, second = syntax.children
    left = EXPRESSIONS[first.kind_id](c, first)
    right = c.operand(second)
    op = operator.type
    target = left.type
    node = Binary(syntax.start_byte, syntax.end_byte, target.qualified("", target.precision), None, op, left, right)
    check_writable(c, left, "assign to")
    if op == "=":
        if right.type.qualifier == "buffer":
            check_readable(c, right)
        converted = convert(c, right, target)
        if converted is None:
            report_mismatch(c, right, target, f"cannot assign {right.type} to {c.quote(left)}, which is {target}")
        elif target.family or target is ERROR:
            node.right = converted
        elif check_operand(c, syntax, op, target):
            specialization.check_whole_use(c, left, "assign")
        return node
    promotion = _promote(c, syntax, op[:-1], left, right)
    if promotion is None or promotion.type is ERROR:
        c.is_sound = False
    elif promotion.type.bare is not target.bare and target.basic != "generic":
        message = f"'{op}' with {right.type} gives {promotion.type}, but {c.quote(left)} is {target}"
        c.error(syntax, "type-mismatch", message)
    else:
        node.product = promotion.product
        node.right = with_basic(right, promotion.basic) if promotion.basic else right
        if op == "/=" or op == "%=":
            c.divisions.append(node)
    return node


@expression_handler("unary_expression")
def _prefix(c: Context, syntax: Syntax) -> Typed:
    operator, operand = syntax.children
    return _unary(c, syntax, operator.type, "", c.operand(operand))


@expression_handler("postfix_expression")
def _postfix(c: Context, syntax: Syntax) -> Typed:
    operand, operator = syntax.children
    return _unary(c, syntax, operator.type, "post", c.operand(operand))


def _unary(c: Context, syntax: Syntax, op: str, position: str, operand: Typed) -> Typed:
    type = operand.type
    node = Unary(syntax.start_byte, syntax.end_byte, ERROR, None, position + op, operand)
    if type.qualifier == "buffer":
        check_readable(c, operand)
    if op == "!":
        fits, wanted = type.bare is BOOL, "bool; for a vector use not()"
    elif op == "~":
        fits, wanted = type.is_integer, "integers"
    else:
        fits, wanted = type.family not in ("", "bool"), "numbers"
    if type.basic == "generic":
        node.type = type.qualified(type.qualifier if type.qualifier in CONSTANTS and len(op) == 1 else "")
    elif not fits:
        if type is not ERROR:
            c.error(syntax, "type-mismatch", f"cannot apply '{op}' to {type}: it works on {wanted}")
    elif type.basic in _PLAIN or check_operand(c, syntax, op, type):
        if op == "~":
            c.require(syntax, "'~'", gates.INTEGER_OPERATORS)
        if len(op) == 2:
            check_writable(c, operand, "change")
        constant = len(op) == 1 and type.qualifier in (CONSTANTS if type.family != "float" else ("const",))
        node.type = type.qualified(type.qualifier if constant else "", type.precision)
        node.value = fold_unary(op, operand.value, type) if constant and operand.value else None
    return node


def condition(c: Context, syntax: Syntax) -> Typed:
    node = c.expression(syntax)
    check_condition(c, node)
    return node


def check_condition(c: Context, node: Typed) -> None:
    type = node.type
    if type.qualifier == "buffer":
        check_readable(c, node)
    if type.bare is not BOOL and type is not ERROR:
        advice = "; use any() or all()" if type.family == "bool" else "; compare it with 0" if type.is_scalar else ""
        c.error(node, "type-mismatch", f"a condition must be bool, but {c.quote(node)} is {type}{advice}")


@expression_handler("conditional_expression")
def _conditional(c: Context, syntax: Syntax) -> Typed:
    chain: list[tuple[Syntax, Typed, Typed]] = []
    while syntax.kind_id == _CONDITIONAL:
        parts = syntax.children
        test = condition(c, parts[0])
        if not chain:
            c.enclosing.append("if")
        chain.append((syntax, test, c.operand(parts[2])))
        syntax = parts[4]
    node = c.expression(syntax)
    c.enclosing.pop()
    for syntax, test, yes in reversed(chain):
        node = _choice(c, syntax, test, yes, node)
    return node


def _choice(c: Context, syntax: Syntax, test: Typed, yes: Typed, no: Typed) -> Typed:
    node = Selection(syntax.start_byte, syntax.end_byte, test, yes, no)
    node.is_ternary = True
    node.type = ERROR
    if yes.type is ERROR or no.type is ERROR:
        return node
    for result in (yes, no):
        if result.type.qualifier == "buffer":
            check_readable(c, result)
    if converted := convert(c, no, yes.type):
        no = converted
    elif converted := convert(c, yes, no.type):
        yes = converted
    else:
        c.error(
            syntax, "type-mismatch", f"the two results of '?:' must have one type, but are {yes.type} and {no.type}"
        )
        return node
    type = yes.type
    if not (type.family and type.basic in _PLAIN) and not check_operand(c, syntax, "?:", type):
        return node
    _check_webgl_operand(c, syntax, "?:", type)
    qualifier = joint_qualifier(test.type.qualifier, joint_qualifier(type.qualifier, no.type.qualifier))
    node.if_true, node.if_false = yes, no
    node.type = type.qualified(qualifier, higher(type.precision, no.type.precision))
    if qualifier == "const" and test.value:
        node.value = yes.value if test.value[0] else no.value
    return node


def _check_webgl_operand(c: Context, syntax: Syntax, op: str, type: Type) -> None:
    if c.dialect.target == "webgl2" or (c.dialect.webgl and op == "?:"):
        if type.bare is VOID or type.holds_array:
            c.error(syntax, "webgl-limit", f"WebGL does not allow '{op}' on {type}: no void, and nothing with arrays")


@expression_handler("comma_expression")
def _comma(c: Context, syntax: Syntax) -> Typed:
    chain = []
    while syntax.kind_id == _COMMA:
        first, _, second = syntax.children
        chain.append((syntax, second))
        syntax = first
    node = c.expression(syntax)
    for syntax, second in reversed(chain):
        node = _sequence(c, syntax, node, c.expression(second))
    return node


def _sequence(c: Context, syntax: Syntax, left: Typed, right: Typed) -> Typed:
    _check_webgl_operand(c, syntax, ",", left.type if left.type.bare is VOID or left.type.holds_array else right.type)
    constant = left.type.is_const and right.type.is_const and c.is_only("es100-100 110-110")
    type = right.type.qualified("const" if constant else "", right.type.precision)
    return Binary(syntax.start_byte, syntax.end_byte, type, right.value if constant else None, ",", left, right)
