"""Whether a space goes between two tokens on one line."""

from polyshade.glsl.format.structure import Token
from polyshade.glsl.preprocess.tokens import would_fuse

_SPACED_KEYWORDS = ("if", "for", "while", "switch", "return", "case", "else", "do")


def wants_space(left: Token, right: Token) -> bool:
    # What parsed without a space, as `1.0.xxx` does, needs none.
    return (left.end < right.start and would_fuse(left.text, right.text)) or _by_style(left, right)


def _by_style(left: Token, right: Token) -> bool:
    if right.text in (",", ";", ")", "]", ".") or left.text in ("(", "[", "."):
        return False
    if left.parent == "unary_expression" and left.text in ("+", "-", "!", "~", "++", "--"):
        return False
    if right.parent == "postfix_expression" and right.text in ("++", "--"):
        return False
    if right.text == ":":
        return right.parent != "case_label"
    if right.parent == "generic_type" and right.text in ("<", ">"):
        return False
    if left.parent == "generic_type" and left.text == "<":
        return False
    if (left.text, right.text) == ("{", "}"):
        return False
    if (left.text == "{" and left.parent == "initializer_list") or (
        right.text == "}" and right.parent == "initializer_list"
    ):
        return False
    if right.text == "(":
        return right.parent == "parenthesized_expression" or left.text in _SPACED_KEYWORDS
    if right.text == "[":
        return right.parent in ("attributes", "spirv_list")
    return True
