"""Plants one slip of syntax at a time in valid shaders, and counts how often it gives more than one error.

    python -m tests.oracle.syntax_slips [--count 2000] [--seed 1] [--show 20] FOLDER...

It takes the files that have a stage's suffix and no error as they are.
"""

import argparse
import random
import re
from pathlib import Path

from polyshade.glsl import analysis
from polyshade.glsl.dialect import STAGE_NAMES, Config
from polyshade.glsl.lexing import code_of
from polyshade.glsl.preprocess.tokens import TOKEN
from polyshade.source.limits import LimitExceeded

STAGES = {f".{stage}": stage for stage in STAGE_NAMES} | {".vs": "vert", ".fs": "frag"}
PUNCTUATION = [*";,(){}[].=+*?:"]
CONTROL = "\nvoid control() {\n    bool one = 1.0;\n    bool two = misspelt;\n}\n"
"""Two real errors, which a slip should not hide."""
SIZES = range(200, 12_000)


def errors(text, config, earlier=()):
    unit = analysis.analyse("shader", text, config, lambda *_: None, earlier)
    return unit, [found for found in unit.diagnostics() if found.severity == "error"]


def valid(path):
    text = path.read_text("utf-8", "replace")
    for target in ("opengl", "vulkan") if len(text) in SIZES and re.search(r"\bmain\b", code_of(text)) else ():
        config = Config(STAGES[path.suffix], target)
        try:
            unit, found = errors(text, config)
        except LimitExceeded:
            return None
        if not found:
            return unit
    return None


def slipped(text, chance):
    """The text with one token dropped, doubled, replaced, or preceded by a stray one; and where that is."""
    start, end = chance.choice([token.span(2) for token in TOKEN.finditer(code_of(text).rstrip())])
    word, other = text[start:end], chance.choice(PUNCTUATION)
    new = chance.choice(["", "", f"{word} {word}", other, f"{other} {word}"])
    return text[:start] + new + text[end:], start


def line_at(text, offset):
    return text[text.rfind("\n", 0, offset) + 1 :].partition("\n")[0].strip()[:110]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=0)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    paths = sorted(
        path for folder in options.folders for path in folder.rglob("*") if path.suffix in STAGES and path.is_file()
    )
    chance.shuffle(paths)
    units = [unit for path in paths[: options.count // 4] if (unit := valid(path))]
    slips = several = kept = 0
    while slips < options.count:
        unit = chance.choice(units)
        text, at = slipped(unit.text, chance)
        _, found = errors(text + CONTROL, unit.config, [unit])
        controls = [one for one in found if one.span.start > len(text) and one.code != "syntax-error"]
        found = [one for one in found if one not in controls]
        if any(one.code == "syntax-error" for one in found):
            slips += 1
            kept += len(controls)
            several += len(found) > 1
            if len(found) > 1 and several <= options.show:
                print(f"{line_at(unit.text, at)}\n{line_at(text, at)}")
                for one in found[:3]:
                    distance = text.count("\n", 0, one.span.start) - text.count("\n", 0, at)
                    print(f"    {distance:+} {one.message[:90]} | {line_at(text, one.span.start)[:50]}")
    print(f"{several} of {slips} slips in {len(units)} shaders gave more than one error: {several / slips:.1%}")
    print(f"{kept / slips / 2:.1%} of the unrelated errors after them were still reported")


if __name__ == "__main__":
    main()
