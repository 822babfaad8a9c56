"""Makes random kernels, each with a Python twin that runs it for all inputs and shares no code with the proofs.

A kernel sees its uniform, its data and its workgroup only through small masks, so all inputs are few.
"""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

LANES = 16
LENGTH = 32
HEADER = """#version 450
#extension GL_KHR_shader_subgroup_basic : enable
layout(constant_id = 0) const uint K = {constant}u;
layout({size}) in;
layout(binding = 0) readonly buffer Given {{ uint given[]; }};
layout(binding = 1) writeonly buffer Sums {{ uint sums[]; }};
layout(push_constant) uniform Push {{ uint count; }};
shared uint tile[{length}];
void main() {{
uint t = gl_LocalInvocationIndex, n = count & 3u, g = gl_WorkGroupID.x % 2u, common_ = given[0] & 1u;
uint own = given[t + 1u] & 3u, sum = 0u, acc = 0u;"""
INPUTS = {"n": range(4), "g": range(2), "common_": range(2), "S": (8, 16), "own": range(4)}
SUBGROUP_IDS = {"gl_SubgroupID": "(t // S)", "gl_SubgroupInvocationID": "(t % S)"}


class Code(NamedTuple):
    glsl: str
    python: str


class Faults(NamedTuple):
    races: set
    overruns: set
    divergent: set
    unwritten: set


class Invocation:
    def __init__(self, lane):
        self.lane = lane
        self.touches = []
        self.barriers = []
        self.subgroup_barriers = 0

    def touch(self, line, cell, access):
        self.touches.append((len(self.barriers), cell, access, line, self.subgroup_barriers))


class Kernel:
    def __init__(self, random):
        self.random = random
        self.constant = random.choice([1, 2, 3, 5])
        size = random.choice(["local_size_x = 16", "local_size_x = 4, local_size_y = 4"])
        length = random.choice([str(LENGTH), f"{LENGTH - self.constant}u + K"])
        self.glsl = HEADER.format(constant=self.constant, size=size, length=length).split("\n")
        self.python = ["def run(me, t, n, g, common_, S, own):", f" K, acc = {self.constant}, 0"]
        self.used = set()
        self.loops = []
        self.uniform_names = ["n", "g", "common_", "K"]
        self.varying_names = ["own", "acc", *SUBGROUP_IDS]
        self.may_diverge = random.random() < 0.3
        if random.random() < 0.8:
            self.emit(
                "tile[t] = t; tile[t + 16u] = t;", "me.touch(LINE, t, 'write'); me.touch(LINE, t + 16, 'write')", 1
            )
            self.barrier(1)
        self.block(1, random.randint(2, 5), True)
        self.source = "\n".join([*self.glsl, "sums[gl_WorkGroupID.x * 16u + t] = sum;", "}", ""])

    def emit(self, glsl, python, depth):
        self.glsl.append(glsl)
        self.python.append(" " * depth + python.replace("LINE", str(len(self.glsl))))

    def name(self, name):
        self.used.add("S" if name in SUBGROUP_IDS else name)
        return Code(name, SUBGROUP_IDS.get(name, name))

    def number(self, *choices):
        value = self.random.choice(choices)
        return Code(f"{value}u", str(value))

    def joined(self, a, op, b):
        python = f"({a.python} {'//' if op == '/' else op} {b.python})"
        return Code(f"({a.glsl} {op} {b.glsl})", f"({python} % 2**32)" if op in "-*" else python)

    def uniform(self):
        if self.random.random() < 0.3:
            return self.number(0, 1, 2, 4, 8, 16)
        return self.name(self.random.choice(self.uniform_names))

    def varying(self):
        random, t = self.random, Code("t", "t")
        kind = random.random()
        if kind < 0.3:
            return t
        if kind < 0.45:
            return self.name(random.choice(self.varying_names))
        if kind < 0.7:
            return self.joined(self.varying(), random.choice("++^"), self.uniform())
        if kind < 0.8:
            return self.joined(self.number(15, 16, 31), "-", t)
        if kind < 0.85:
            return self.joined(self.joined(self.uniform(), "*", self.number(4, 16)), "+", t)
        return self.joined(self.varying(), random.choice("*/%&|"), self.number(2, 2, 3, 4, 8))

    def index(self):
        index = self.varying() if self.random.random() < 0.9 else self.uniform()
        return self.joined(index, "&", self.number(31)) if self.random.random() < 0.4 else index

    def test(self, is_uniform):
        left = self.uniform() if is_uniform else self.varying()
        return self.joined(left, self.random.choice(["<", "<", ">=", "==", "!="]), self.uniform())

    def barrier(self, depth):
        self.emit("barrier();", f"me.barriers.append((LINE, {', '.join(self.loops)}))", depth)

    def block(self, depth, count, is_uniform):
        for _ in range(count):
            self.statement(depth, is_uniform)

    def nested(self, depth, is_uniform):
        self.block(depth + 1, self.random.randint(1, 4), is_uniform)
        self.emit("}", "pass", depth + 1)

    def statement(self, depth, is_uniform):
        random = self.random
        kind, may_wait = random.random(), is_uniform or self.may_diverge
        if kind < 0.45 or (depth > 2 and kind > 0.75):
            access, index = random.choice(["read", "read", "write", "write", "atomic"]), self.index()
            forms = {"read": "sum += tile[{}];", "write": "tile[{}] = t;", "atomic": "atomicAdd(tile[{}], 1u);"}
            self.emit(forms[access].format(index.glsl), f"me.touch(LINE, {index.python}, '{access}')", depth)
            if may_wait and random.random() < 0.5:
                self.barrier(depth)
        elif kind < 0.55 and may_wait:
            self.barrier(depth)
        elif kind < 0.6 and is_uniform:
            self.used.add("S")
            self.emit("subgroupBarrier();", "me.subgroup_barriers += 1", depth)
        elif kind < 0.68:
            value = self.joined(self.name("acc"), random.choice("++^"), self.uniform())
            self.emit(f"acc = {value.glsl};", f"acc = {value.python}", depth)
        elif kind < 0.75:
            test = self.test(not self.may_diverge or "S" in self.used or random.random() < 0.5)
            jump = random.choice(["return", *["break", "continue"] * 2 * bool(self.loops)])
            if is_uniform:
                self.emit(f"if ({test.glsl}) {jump};", f"if {test.python}: {jump}", depth)
        elif kind < 0.85:
            is_shared = random.random() < 0.5
            test = self.test(is_shared)
            if is_uniform and not self.may_diverge and random.random() < 0.2:
                self.used.add("S")
                test, is_shared = Code("subgroupElect()", "t % S == 0"), False
            self.emit(f"if ({test.glsl}) {{", f"if {test.python}:", depth)
            self.nested(depth, is_uniform and is_shared)
        else:
            self.loop(depth, is_uniform)

    def loop(self, depth, is_uniform):
        name, kind = f"i{len(self.glsl)}", self.random.choice(["count", "count", "halve", "double", "stride"])
        bound = self.random.choice([self.name("n"), self.name("K"), self.number(2, 3, 4)])
        header, values = {
            "count": (f"0u; {name} < {bound.glsl}; {name}++", f"range({bound.python})"),
            "halve": (
                f"{bound.glsl} * 2u; {name} > 0u; {name} >>= 1",
                f"[2 * {bound.python} >> k for k in range(9) if 2 * {bound.python} >> k]",
            ),
            "double": (f"1u; {name} < 16u; {name} *= 2u", "[1, 2, 4, 8]"),
            "stride": (f"t; {name} < {bound.glsl} * 8u; {name} += 16u", f"range(t, {bound.python} * 8, 16)"),
        }[kind]
        self.emit(f"for (uint {name} = {header}) {{", f"for trip_{name}, {name} in enumerate({values}):", depth)
        names = self.varying_names if kind == "stride" else self.uniform_names
        self.loops.append(f"trip_{name}")
        names += [name, name]
        self.nested(depth, is_uniform and kind != "stride")
        del names[-2:], self.loops[-1]

    def faults(self):
        """By line, over all inputs."""
        scope, found = {}, Faults(set(), set(), set(), set())
        exec("\n".join(self.python), scope)
        *shared, owns = [values if name in self.used else values[:1] for name, values in INPUTS.items()]
        for world in product(*shared):
            invocations = []
            for lane, own in product(range(LANES), owns):
                invocations.append(Invocation(lane))
                scope["run"](invocations[-1], lane, *world, own)
            _judge(invocations, world[-1], found)
        return found


def _judge(invocations, width, found):
    reached = [set(each.barriers) for each in invocations]
    found.divergent.update(barrier[0] for barrier in set.union(*reached) - set.intersection(*reached))
    by_cell, first_writes = defaultdict(set), {}
    for each in invocations:
        for epoch, cell, access, line, subgroup_epoch in each.touches:
            by_cell[epoch, cell].add((each.lane, access, line, subgroup_epoch))
            if access == "write":
                first_writes[cell] = min(epoch, first_writes.get(cell, epoch))
    for (epoch, cell), touches in by_cell.items():
        if cell >= LENGTH:
            found.overruns.update(touch[2] for touch in touches)
        if first_writes.get(cell, epoch) >= epoch:
            found.unwritten.update(touch[2] for touch in touches if touch[1] != "write")
        for a, b in product([touch for touch in touches if touch[1] != "read"], touches):
            is_ordered = a[0] // width == b[0] // width and a[3] != b[3]
            if a[0] != b[0] and not is_ordered and not a[1] == b[1] == "atomic":
                found.races.add(frozenset((a[2], b[2])))
