"""Generates a declaration or statement in a random version, stage and target, and compares our verdict with glslang's.

    python -m tests.oracle.declarations [--count 5000] [--seed 1]

Disagreements are grouped by message, each with its shortest example. Where glslang lets pass what the specification
forbids, we mostly follow the specification, so some remain.
"""

import argparse
import random
import re
import tempfile
from collections import defaultdict
from pathlib import Path

from polyshade.glsl import builtins
from polyshade.glsl.dialect import Dialect
from tests.glsl.support import analyse
from tests.oracle.compilers import first_errors

VERSIONS = ["100", "300 es", "310 es", "320 es", "110", "120", "130", "140", "150", "330", "400", "420", "430", "460"]
STAGES = {"vert": 100, "frag": 100, "geom": 320, "tesc": 400, "tese": 400, "comp": 430}
PARTS = {
    "TYPE": "float|float|int|uint|bool|vec4|vec4|ivec2|mat2|mat2x3|double|dvec3|S|Rows|void|sampler2D|isampler3D"
    "|sampler2DShadow|samplerCubeArray|sampler2DMS|samplerBuffer|image2D|uimage2D|atomic_uint",
    "STORAGE": "||const|in|in|out|out|uniform|uniform|buffer|shared|attribute|varying|inout",
    "WORD": "||||||||flat|smooth|noperspective|centroid|sample|patch|invariant|precise|readonly|writeonly|coherent",
    "PRECISION": "||||highp|lowp",
    "LAYOUT": "|||layout(ITEM)|layout(ITEM)|layout(ITEM, ITEM)",
    "ITEM": "location = 1|location = 1|location = 1|binding = 0|binding = 0|component = 2|index = 1|offset = 16|set = 0"
    "|align = 16|std140|std430|shared|row_major|r32f|r32ui|rgba8|xfb_offset = 8|xfb_buffer = 1|stream = 1|push_constant"
    "|constant_id = 1|triangles|points|max_vertices = 3|vertices = 3|local_size_x = 2|early_fragment_tests",
    "SIZE": "||||[3]|[3]|[]|[3][2]|[][2]",
    "DECLARED": "LAYOUT WORD STORAGE PRECISION TYPE x SIZE",
    "VALUE": "a|a|b|b|1|1u|1.0|true|a[0]|a.x|TYPE(a)|TYPE(a, b)",
    "OPERATOR": "+|*|/|%|<<|&|<|==|&&|=|+=|*=|,",
    "SHADER": "DECLARED;|DECLARED;|DECLARED;|DECLARED = TYPE(1);|LAYOUT STORAGE;|void f() { DECLARED; }"
    "|void f(DECLARED) {}|WORD PRECISION TYPE SIZE f();|struct T { WORD PRECISION TYPE x SIZE; };"
    "|LAYOUT WORD STORAGE Block { vec4 y; } x SIZE;|STORAGE Block { DECLARED; };|STORAGE Block { LAYOUT TYPE x SIZE; };"
    "|void f(TYPE a SIZE, TYPE b) { VALUE OPERATOR VALUE; }|void f(TYPE a, TYPE b) { VALUE OPERATOR VALUE; }"
    "|void f() { BUILTIN; }|void f() { BUILTIN = BUILTIN; }|precision PRECISION TYPE;|invariant BUILTIN;",
}
EVERYTHING = Dialect(460, "compatibility", None, "opengl")
PARTS["BUILTIN"] = "|".join(sorted(builtins.variable_names(EVERYTHING)))
PART = re.compile(rf"\b({'|'.join(PARTS)})\b")


def filled(name, chance):
    return PART.sub(lambda part: filled(part[1], chance), chance.choice(PARTS[name].split("|")))


def shader(chance):
    """The stage, target, version and line."""
    version = chance.choice(VERSIONS)
    number = int(version[:3])
    stage = chance.choice([stage for stage, since in STAGES.items() if number >= since])
    target = chance.choice(["opengl", "vulkan"]) if number >= 310 else "opengl"
    return stage, target, version, " ".join(filled("SHADER", chance).split())


def source_of(version, line):
    precision = "precision highp float;" * (version == "100" or "es" in version)
    structs = "struct S { float x; }; struct Rows { float x[2]; };"
    return f"#version {version}\n{precision} {structs}\n{line}\nvoid main() {{}}\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    shaders = [shader(chance) for _ in range(options.count)]
    groups = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        paths = defaultdict(dict)
        for number, (stage, target, version, line) in enumerate(shaders):
            path = Path(folder) / f"{number}.{stage}"
            path.write_text(source_of(version, line), "utf-8")
            paths[target][str(path)] = shaders[number]
        for target, own in paths.items():
            errors = first_errors(list(own), target)
            for path, (stage, _, version, line) in own.items():
                found = analyse(source_of(version, line), stage, target).diagnostics()
                ours = next((f"only we: {each.message}" for each in found if each.severity == "error"), None)
                if bool(ours) != (path in errors):
                    kind = re.sub(r"'[^']*'|\d+", "_", ours or errors[path])
                    groups[kind].append(f"{line}  [{version} {stage} {target}]")
    for kind, examples in sorted(groups.items()):
        print(f"{len(examples):4} {kind}\n       {min(examples, key=len)}")
    print(f"{options.count - sum(map(len, groups.values()))} of {options.count} verdicts agree")


if __name__ == "__main__":
    main()
