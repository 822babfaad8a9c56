"""Small random changes to a text: the slips of someone typing, and bytes that nobody would type."""

import re

_TOKEN = re.compile(r"\w+|\S")
_COMMON = [
    *"(){}[]<>;:,.=+-*/%&|!?#\"'\\$@ \t\n\r\0\f\u00e9\u00a0\u2028\ufeff\U0001f600\udc80",
    *["\r\n", "\\\n", "/*", "*/", "//", "0", "-1", "1e999", "0x", "2147483648", "4294967295u", "9" * 40, "9" * 5000],
]
_WORDS = {
    "glsl": [
        *["##", "defined", "__LINE__", "[]", "[0]", "()", ".length()", ".xyzw", "[[unroll]]", "<<", "++", "1.0", "0.0"],
        *[f" {word} " for word in ("void", "const", "in", "out", "uniform", "buffer", "struct", "else", "return")],
        *[f" {word} " for word in ("bool", "uint", "double", "vec3", "mat2x3", "sampler2D", "main", "gl_in", "case")],
        *[f"\n#{line}\n" for line in ("if", "if 0", "ifdef A", "else", "endif", "line 5", "undef A", "version 100")],
        *["\n#define ", "\n#define A(x) x ## x A(", '\n#include "header.glsl"\n', "\n#pragma unroll\n", "layout("],
    ],
    "isl": [
        *["->", "..", ":=", "^", "\n  ", "\n- ", '\\"', "NaN", "infty", "child:", "sequence:", "filter:", "\n#"],
        *[f" {word} " for word in ("and", "or", "not", "exists", "mod", "floor", "min", "max", "implies", "true")],
    ],
}
_WORDS["project"] = [
    *_WORDS["glsl"],
    *_WORDS["isl"],
    *[
        "\n@end\n",
        "\n@fs x\n",
        "\n//!HOOK MAIN\n",
        "\n#pragma stage vertex\n",
        "\n#type vertex\n",
        "${x}",
        "{{x}}",
        "`",
    ],
    *["\n[[x]]\n", " = []", " = {}", " = 1", "'(a*)*b'", "\\u0000", "null", " -D", " -I", "$(", "../"],
]


def mutate(text, language, donors, rng):
    """One change. `donors` are texts to take pieces from."""
    tokens = [match.span() for match in _TOKEN.finditer(text)] or [(0, 0)]
    index = rng.randrange(len(tokens))
    start, end = tokens[index]
    run_end = tokens[min(index + rng.randrange(12), len(tokens) - 1)][1]
    match rng.randrange(12):
        case 0:
            new = ""
        case 1:
            end, new = run_end, ""
        case 2:
            end, new = start, text[start:run_end] * rng.choice([1, 1, 1, 2, 40])
        case 3:
            start = rng.randint(0, len(text))
            end, new = start + rng.randrange(2), rng.choice(_COMMON)
        case 4:
            end, new = rng.choice([start, end]), rng.choice(_COMMON)
        case 5:
            end, new = rng.choice([start, end]), rng.choice(_WORDS[language])
        case 6:
            start = end = text.rfind("\n", 0, start) + 1
            new = rng.choice(rng.choice([text, *rng.sample(donors, 1)]).split("\n")) + "\n"
        case 7:
            end, new = rng.choice([len(text), text.find("\n", start) % (len(text) + 1)]), ""
        case _:
            # A token of the same kind mostly still parses, and so reaches the checker.
            new = _lookalike(text[start:end], rng.choice([text, text, *rng.sample(donors, 1)]), rng)
    return text[:start] + new + text[end:]


def _lookalike(token, source, rng):
    def kind(word):
        return word.isidentifier(), word[:1].isdigit()

    return rng.choice([word for word in _TOKEN.findall(source) if kind(word) == kind(token)] or [""])
