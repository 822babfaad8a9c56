"""A C parser leaves the body of a `#define` unread. Here bodies become statements, at the same offsets."""

import re
from collections.abc import Iterable

DEFINE = re.compile(
    r"(?P<directive>#[ \t]*+define)[ \t]++(?P<name>\w++)(?P<parameters>\([^()]*+\))?+(?P<body>(?:\\\r?\n|[^\r\n])++)"
)
_LEXEME = re.compile(r""""(?:\\\r?\n|\\.|[^"\n])*+"|'(?:\\.|[^'\n])*+'|//.*+|/\*(?s:.*?)\*/|#++[ \t]*+""")
_STARTS_WITH_STRING = re.compile(r"""(?:\s|\\|\(|/\*.*?\*/|\w++(?=[\s\\]++"))*+\w{0,3}+\"""")
_COMMENT_LINE = re.compile(r"[ \t]*+(?://.*+|/\*.*\*/[ \t\r]*+)\n[ \t]*+")


def is_parsable(define: re.Match[str]) -> bool:
    """A body that leaves a bracket or a comment open would spoil the next."""
    code = _LEXEME.sub("", define["body"])
    is_balanced = all(code.count(opener) == code.count(closer) for opener, closer in ("()", "[]", "{}"))
    return is_balanced and not any(sign in code for sign in ('"', "/*"))


def comment_before(text: str, define: re.Match[str]) -> str:
    line_end = max(text.rfind("\n", 0, define.start()), 0)
    comment = _COMMENT_LINE.fullmatch(text, text.rfind("\n", 0, line_end) + 1, define.start())
    return comment[0] if comment else ""


def as_statements(text: str, defines: Iterable[re.Match[str]]) -> str:
    """Blank but for these macros and the comments above them. Each is a function: `f(){ NAME="..."` and so on."""
    pieces: list[str] = []
    copied = 0
    for define in defines:
        comment, body = comment_before(text, define), define["body"]
        opener = ";}f(){" if pieces else "f(){"
        head = opener.ljust(define.start("name") - define.start())
        if _STARTS_WITH_STRING.match(body) and (define["parameters"] or body[0] in " \t"):
            head += f"{define['name']}="
        # `#x` and `a ## b` become names, which are holes like any other macro.
        body = _LEXEME.sub(lambda lexeme: "_" * len(lexeme[0]) if lexeme[0][0] == "#" else lexeme[0], body)
        width = define.start("body") - define.start()
        statement = head.ljust(width) + body[max(len(head) - width, 0) :]
        gap = define.start() - len(comment) - copied
        pieces += ["\n".ljust(gap)[:gap], comment, statement]
        copied = define.end()
    return "".join([*pieces, "\n;}"])
