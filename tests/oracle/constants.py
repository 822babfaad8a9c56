"""Folds generated constant expressions, and compares the values with glslang's, bit for bit.

    python -m tests.oracle.constants [--count 5000] [--seed 1]

glslang must be on the PATH. Where we give no value, since GLSL defines none, there is nothing to compare.
"""

import argparse
import random
import re
import subprocess
import sys

from tests.glsl.support import analyse

LITERALS = {
    "float": ["0.0", "0.1", "0.2", "0.3", "0.5", "0.6", "1.0", "1.5", "2.5", "3.0", "7.25", "1e-3", "16777217.0"],
    "int": ["0", "1", "2", "3", "7", "31", "100", "65536", "2147483647", "0x80000000"],
    "uint": ["0u", "1u", "2u", "5u", "31u", "255u", "0x80000000u", "4294967295u"],
    "bool": ["true", "false"],
}
UNARY_FUNCTIONS = [
    "abs",
    "sign",
    "floor",
    "ceil",
    "trunc",
    "round",
    "roundEven",
    "fract",
    "sqrt",
    "inversesqrt",
    "exp2",
    "log2",
    "sin",
    "atan",
    "radians",
]


def integer_forms(name):
    operators = [f"({name} {op} {name})" for op in ["+", "-", "*", "/", "%", "&", "|", "^"]]
    shifts = [f"({name} {op} (int & 31))" for op in ("<<", ">>")]
    calls = [f"{function}({name}, {name})" for function in ("min", "max")]
    return [*operators, *shifts, *calls, f"(~{name})", f"(- {name})", f"(bool ? {name} : {name})"]


# A type's name that no `(` follows stands for an expression of that type.
FORMS = {
    "float": [
        *(f"(float {op} float)" for op in "+-*/" * 3),
        *(f"{name}(float)" for name in UNARY_FUNCTIONS),
        *(f"{name}(float, float)" for name in ("min", "max", "mod", "step", "pow")),
        *("(- float)", "float(int)", "float(uint)", "float(bool)", "(float * int)", "mix(float, float, float)"),
        *("dot(vec2(float, float), vec2(float))", "length(vec2(float, float))", "clamp(float, 0.0, 1.0)"),
        *("(mat2(float, float, float, float) * vec2(float)).y", "smoothstep(0.0, 3.0, float)"),
    ],
    "int": [*integer_forms("int"), "int(clamp(float, -1e9, 1e9))", "int(uint)", "int(bool)", "abs(int)", "sign(int)"],
    "uint": [*integer_forms("uint"), "uint(int)", "uint(clamp(float, 0.0, 1e9))", "(uint + int)"],
    "bool": [
        *(f"({name} {op} {name})" for name in ("float", "int", "uint") for op in ("<", ">", "==", "!=")),
        *("(!bool)", "(bool ^^ bool)", "(bool && bool)", "bool(float)", "bool(int)"),
    ],
}
AS_BITS = {"float": "floatBitsToUint", "int": "uint", "uint": "uint", "bool": "uint"}
BATCH = 1000


def expression(name, depth, chance):
    if depth == 0 or chance.random() < 0.15:
        return chance.choice(LITERALS[name])
    hole = r"\b(float|u?int|bool)\b(?!\()"
    return re.sub(hole, lambda found: expression(found[1], depth - 1, chance), chance.choice(FORMS[name]))


def theirs(source):
    command = ["glslang", "-i", "--stdin", "-S", "vert"]
    tree = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout
    return {int(n): int(bits) for n, bits in re.findall(r"'v(\d+)'.*\n.*Constant:\n\S+ +(\d+) \(const uint", tree)}


def ours(source):
    statements = analyse(source, stage="vert").bodies()[0].body.node.items[-1].items
    return {n: value[0] for n, statement in enumerate(statements) if (value := statement.items[0].right.value)}


def canonical(bits, name):
    """GLSL leaves open the sign of a zero, and which NaN it is."""
    magnitude = bits & 0x7FFFFFFF
    return bits if name != "float" or 0 < magnitude <= 0x7F800000 else "NaN" if magnitude else 0


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    compared = differing = 0
    for start in range(0, options.count, BATCH):
        names = chance.choices(list(FORMS), [4, 2, 1, 1], k=min(BATCH, options.count - start))
        texts = [f"{AS_BITS[name]}({expression(name, chance.randint(1, 3), chance)})" for name in names]
        lines = "".join(f"uint v{n} = {text};\n" for n, text in enumerate(texts))
        source = f"#version 460\nvoid main() {{\n{lines}}}\n"
        expected, found = theirs(source), ours(source)
        for n in sorted(expected.keys() & found.keys()):
            compared += 1
            if canonical(expected[n], names[n]) != canonical(found[n], names[n]):
                differing += 1
                print(f"{texts[n]}: glslang {expected[n]:#x}, we {found[n]:#x}")
    print(f"{compared - differing} of {compared} values agree; {options.count - compared} were not folded by both")
    return differing > 0 or not compared


if __name__ == "__main__":
    sys.exit(main())
