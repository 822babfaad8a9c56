"""Makes one-token slips in valid shaders and compares our verdict with glslang's.

    python -m tests.oracle.differential [--count 2000] [--seed 1] CASES.jsonl...

Each line of a cases file has `file`, `args` and `valid`. glslang and glslc must be on the PATH.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from tests.oracle.compilers import first_errors

TOKEN = re.compile(r"//[^\n]*|/\*.*?\*/|#(?:\\\n|[^\n])*|(\d*\.\d+\w*|\w+|[-+*/<>=!&|^]{2}|\S)", re.DOTALL)
TYPES = ["float", "int", "uint", "bool", "vec2", "vec3", "vec4", "ivec2", "mat3", "mat4"]
OPERATORS = ["+", "-", "*", "/", "%", "<", "==", "&&", "&", "=", "+=", "<<", ",", ";"]
LARGEST_SHADER = 6000
BATCH = 100


def slipped(text, chance):
    """The text with one token dropped, doubled, misspelt or replaced, and a description of that."""
    tokens = [match for match in TOKEN.finditer(text) if match[1]]
    token = chance.choice(tokens)
    word = token[1]
    choices = ["", f"{word} {word}"]
    if word in TYPES:
        choices += chance.sample(TYPES, 4)
    elif word.isidentifier():
        choices += [word + "x", *chance.choices([other[1] for other in tokens if other[1].isidentifier()], k=3)]
    elif word[-1].isalnum():
        choices += ["1", "1.0", "7u", "true"]
    else:
        choices += chance.sample(OPERATORS, 3)
    new = chance.choice([choice for choice in choices if choice != word])
    line = text.count("\n", 0, token.start())
    return text[: token.start()] + new + text[token.end() :], f"line {line + 1}: '{word}' -> '{new}'"


def our_errors(paths, target):
    command = [sys.executable, "-m", "polyshade", "check", "--format", "json", "--target", target, *paths]
    found = json.loads(subprocess.run(command, capture_output=True).stdout)
    return {str(Path(item["file"]).resolve()): item["message"] for item in found[::-1] if item["severity"] == "error"}


def valid_shaders(case_files):
    for case_file in case_files:
        for case in map(json.loads, case_file.read_text("utf-8").splitlines()):
            path, target = case_file.parent / case["file"], case["args"][1:]
            if case["valid"] and target in (["opengl"], ["vulkan"]) and path.suffix != ".glsl":
                text = path.read_text("utf-8", "replace")
                if len(text) <= LARGEST_SHADER and "#include" not in text and "main" in text:
                    yield path, target[0], text


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    shaders = list(valid_shaders(options.cases))
    slips = defaultdict(dict)
    agreed = 0
    with tempfile.TemporaryDirectory() as folder:
        for number in range(options.count):
            path, target, text = chance.choice(shaders)
            text, description = slipped(text, chance)
            copy = Path(folder).resolve() / f"{number}{path.suffix}"
            copy.write_text(text, "utf-8")
            slips[target][str(copy)] = f"{path} {description}"
        for target, descriptions in slips.items():
            paths = list(descriptions)
            for batch in (paths[start : start + BATCH] for start in range(0, len(paths), BATCH)):
                theirs, ours = first_errors(batch, target), our_errors(batch, target)
                for path in batch:
                    if (path in theirs) == (path in ours):
                        agreed += 1
                    else:
                        print(f"{descriptions[path]}\n    {theirs.get(path) or 'only we: ' + ours[path]}", flush=True)
    print(f"{agreed} of {options.count} verdicts agree ({100 * agreed / options.count:.1f}%)")


if __name__ == "__main__":
    main()
