"""Compares `reflect` with glslang's SPIR-V on random blocks, and compiles the host code that it prints.

    python -m tests.oracle.layouts [--blocks 500] [--seed 0] [--hosts c c++ rust typescript]

Needs glslang and spirv-dis, and for the hosts gcc, g++, rustc, and tsc with node.
"""

import argparse
import contextlib
import io
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from math import prod
from pathlib import Path

from polyshade.cli.main import main as polyshade

HEAD = """#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
"""
SCALARS = {"float": "", "int": "i", "uint": "u", "bool": "b", "double": "d", "float16_t": "f16", "int16_t": "i16"}
SCALARS |= {"uint8_t": "u8", "uint64_t": "u64"}
AWKWARD_NAMES = ["type", "new", "self", "_pad4", "value", "auto", "view", "size"]
BLOCKS_A_SHADER = 25


def random_type(dice, structs):
    if structs and dice.random() < 0.25:
        return dice.choice(structs)
    basic = dice.choices(list(SCALARS), [8, 2, 2, 1, 2, 1, 1, 1, 1])[0]
    form = dice.choice(["scalar", "vector", "vector", "matrix"])
    if form == "matrix" and basic in ("float", "double", "float16_t"):
        return f"{SCALARS[basic]}mat{dice.randint(2, 4)}x{dice.randint(2, 4)}"
    return basic if form == "scalar" else f"{SCALARS[basic]}vec{dice.randint(2, 4)}"


def random_members(dice, structs):
    names = dice.sample([*AWKWARD_NAMES, *[f"m{number}" for number in range(20)]], dice.randint(1, 6))
    sizes = ["".join(f"[{dice.randint(1, 3)}]" for _ in range(dice.choice([0, 0, 0, 1, 1, 2]))) for _ in names]
    return [(random_type(dice, structs), name, size) for name, size in zip(names, sizes, strict=True)]


def random_shader(dice, count):
    lines, structs = [HEAD], []
    for number in range(6):
        members = random_members(dice, structs[:3])
        lines.append(f"struct S{number} {{ {' '.join(f'{type} {name}{size};' for type, name, size in members)} }};")
        structs.append(f"S{number}")
    for number in range(count):
        storage = dice.choice(["uniform", "buffer"])
        layout = [f"binding = {number}", *dice.choice([[], ["std140"], ["std430"], ["scalar"]])]
        layout += dice.choice([[], [], ["row_major"], ["column_major"], ["align = 16"]])
        lines.append(f"layout({', '.join(layout)}) {storage} B{number} {{")
        members = random_members(dice, structs)
        for index, (type, name, size) in enumerate(members):
            own = dice.choice([None] * 6 + ["row_major", "column_major", "align = 64", f"offset = {index << 20}"])
            is_open = storage == "buffer" and index == len(members) - 1 and dice.random() < 0.4
            lines.append(f"    {f'layout({own}) ' if own else ''}{type} {name}{'[]' * is_open}{size};")
        lines.append(f"}} b{number};")
    return "\n".join([*lines, "void main() {}", ""])


class Module:
    """The layout that a SPIR-V module states. It has no sizes: they follow from its offsets and strides."""

    def __init__(self, assembly):
        self.types, self.names, self.decorations = {}, {}, defaultdict(dict)
        for line in assembly.splitlines():
            match line.split():
                case [result, "=", operation, *operands]:
                    self.types[result] = operation, *operands
                case ["OpName", target, name]:
                    self.names[name.strip('"')] = target
                case ["OpDecorate", target, name, *value]:
                    self.decorations[target][name] = value
                case ["OpMemberDecorate", target, index, name, *value]:
                    self.decorations[target, int(index)][name] = value

    def number(self, key, name):
        return int(self.decorations[key][name][0]) if name in self.decorations[key] else None

    def members(self, struct):
        found = []
        for index, type in enumerate(self.types[struct][1:]):
            key, inner = (struct, index), type
            while "Array" in self.types[inner][0]:
                inner = self.types[inner][1]
            is_matrix = self.types[inner][0] == "OpTypeMatrix"
            found.append(
                {
                    "offset": self.number(key, "Offset"),
                    "extent": self.extent(type, key),
                    "array_stride": self.number(type, "ArrayStride"),
                    "matrix_stride": self.number(key, "MatrixStride") if is_matrix else None,
                    "row_major": "RowMajor" in self.decorations[key] if is_matrix else None,
                    "members": self.members(inner) if self.types[inner][0] == "OpTypeStruct" else None,
                }
            )
        return found

    def extent(self, type, key):
        """Up to the last byte that holds a number, and up to the end of the last stride."""
        match self.types[type]:
            case ["OpTypeVector", component, count]:
                return tuple(size * int(count) for size in self.extent(component, key))
            case ["OpTypeMatrix", column, columns]:
                _, component, rows = self.types[column]
                vectors, length = (rows, columns) if "RowMajor" in self.decorations[key] else (columns, rows)
                stride = self.number(key, "MatrixStride")
                return stride * (int(vectors) - 1) + int(length) * self.extent(component, key)[0], stride * int(vectors)
            case ["OpTypeArray", element, length]:
                stride, count = self.number(type, "ArrayStride"), int(self.types[length][2])
                return stride * (count - 1) + self.extent(element, key)[0], stride * count
            case ["OpTypeRuntimeArray", _]:
                return None
            case ["OpTypeStruct", *_]:
                last = max(self.members(type), key=lambda member: member["offset"])
                return tuple(last["offset"] + size for size in last["extent"])
            case [_, bits, *_]:
                return int(bits) // 8, int(bits) // 8


def differences(ours, theirs, packing, path):
    for mine, other in zip(ours, theirs, strict=True):
        name = f"{path}.{mine['name']}"
        for key in ("offset", "array_stride", "matrix_stride", "row_major"):
            if mine[key] != other[key]:
                yield f"{name}: {key} is {mine[key]}, and in SPIR-V {other[key]}"
        size = other["extent"] and other["extent"][packing != "scalar"]
        # SPIR-V shows the padding at the end of a lone struct only by the offset of what follows it.
        is_padded = mine["members"] and mine["array_stride"] is None and packing != "scalar"
        if not (0 <= mine["size"] - size < 32 if is_padded else mine["size"] == size):
            yield f"{name}: the size is {mine['size']}, and in SPIR-V {size}"
        yield from differences(mine["members"] or (), other["members"] or (), packing, name)


def run(*command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{(done.stdout + done.stderr)[:3000]}")
    return done.stdout


def reflect(shader, format):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        status = polyshade(["reflect", str(shader), "--target", "vulkan", "--format", format])
    if status:
        sys.exit(f"reflect failed on:\n{shader.read_text()}")
    return printed.getvalue()


def compare(shader):
    """Gives the blocks as `reflect` has them, and what differs in each."""
    run("glslang", "-V", "--target-env", "vulkan1.3", shader.name, "-o", "a.spv", folder=shader.parent)
    module = Module(run("spirv-dis", "--raw-id", "a.spv", folder=shader.parent))
    for block in json.loads(reflect(shader, "json"))["blocks"]:
        name = block["name"]
        wrong = list(differences(block["members"], module.members(module.names[name]), block["layout"], name))
        last = block["members"][-1]
        if block["size"] != last["offset"] + (last["size"] or 0):
            wrong.append(f"{name}: the size is {block['size']}, which is not where its last member ends")
        yield block, wrong


def run_typescript(shader, blocks):
    """Writes each block with ones, and compares the bytes that were touched with those that its numbers take."""
    folder = shader.parent
    (folder / "a.ts").write_text(reflect(shader, "typescript"))
    run(
        "tsc",
        "--strict",
        "--noUncheckedIndexedAccess",
        "--target",
        "es2020",
        "--module",
        "commonjs",
        "a.ts",
        folder=folder,
    )
    fixed = {block["name"]: [one for one in block["members"] if one["size"]] for block in blocks}
    script = """
        const made = require("./a.js"), found = {};
        const anything = new Proxy({}, { get: () => anything });
        for (const name of process.argv.slice(1)) {
            const offsets = found[name] = [];
            const view = new Proxy({}, { get: (_, key) => key === "byteLength" ? 1 << 30 : (at) => offsets.push(at) });
            made["write_" + name](view, anything);
        }
        console.log(JSON.stringify(found));
    """
    written = json.loads(run("node", "-e", script, *[name for name in fixed if fixed[name]], folder=folder))
    for name, offsets in written.items():
        if not set(number_offsets(fixed[name], 0)) <= set(offsets) or len(set(offsets)) < len(offsets):
            sys.exit(f"write_{name} misses a number or writes one twice, in:\n{shader.read_text()}")


def number_offsets(members, base):
    """Of the first number in each vector, column or row."""
    for member in members:
        counts = [int(count) for count in re.findall(r"\[(\d+)\]", member["type"])]
        stride = (member["array_stride"] or 0) // prod(counts[1:])
        for start in [base + member["offset"] + stride * index for index in range(prod(counts))]:
            if member["members"]:
                yield from number_offsets(member["members"], start)
            else:
                yield from (start, start + (member["matrix_stride"] or 0))


def compile_hosts(shader, blocks, hosts):
    folder = shader.parent
    (folder / "a.h").write_text(reflect(shader, "c"))
    (folder / "a.rs").write_text(reflect(shader, "rust"))
    strict = ["-Wall", "-Wextra", "-Wpadded", "-pedantic", "-Werror", "-fsyntax-only"]
    if "c" in hosts:
        run("gcc", "-std=c11", *strict, "-x", "c", "a.h", folder=folder)
    if "c++" in hosts:
        run("g++", "-std=c++11", *strict, "-x", "c++", "a.h", folder=folder)
    if "rust" in hosts:
        run("rustc", "--edition=2021", "--crate-type=lib", "--emit=metadata", "-Dwarnings", "a.rs", folder=folder)
    if "typescript" in hosts:
        run_typescript(shader, blocks)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--blocks", type=int, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--hosts", nargs="*", default=["c", "c++", "rust", "typescript"])
    options = parser.parse_args()
    dice, equal = random.Random(options.seed), 0
    with tempfile.TemporaryDirectory() as folder:
        for start in range(0, options.blocks, BLOCKS_A_SHADER):
            shader = Path(folder, f"{start}.comp")
            shader.write_text(random_shader(dice, min(BLOCKS_A_SHADER, options.blocks - start)))
            compared = list(compare(shader))
            for block, wrong in compared:
                equal += not wrong
                if wrong:
                    print(wrong[0], re.search(rf"layout.* {block['name']} {{[^}}]*}}", shader.read_text())[0], sep="\n")
            compile_hosts(shader, [block for block, _ in compared], options.hosts)
    print(f"{equal} of {options.blocks} blocks are equal; compiled as: {', '.join(options.hosts) or 'nothing'}")
    return equal != options.blocks


if __name__ == "__main__":
    sys.exit(main())
