"""Makes random shaders, each with a Python twin that runs it by brute force and shares no code with the proofs."""

from collections import defaultdict
from typing import NamedTuple


class Code(NamedTuple):
    glsl: str
    python: str


class TooLong(Exception):
    pass


class Break(Exception):
    pass


class Continue(Exception):
    pass


HELPERS = {
    "int_": lambda x: (x + 2**31) % 2**32 - 2**31,
    "uint_": lambda x: x % 2**32,
    "div": lambda a, b: abs(a) // b * (1 if a >= 0 else -1),
    "clamp": lambda x, low, high: min(max(x, low), high),
    "Break": Break,
    "Continue": Continue,
}


class Run:
    """What happened, by line."""

    def __init__(self):
        self.entries = defaultdict(list)
        self.points = defaultdict(list)
        self.indexes = defaultdict(set)
        self.steps = 0

    def enter(self, line):
        self.entries[line].append(0)

    def trip(self, line, *point):
        self.entries[line][-1] += 1
        self.points[line].append(point)
        self.steps += 1
        if self.steps > 3000:
            raise TooLong


class Program:
    def __init__(self, random, header):
        self.random = random
        self.lines = list(header)
        self.twin = ["def main():", "    pass"]
        self.depth = 1
        self.names = []
        """The integers in scope, with their types."""
        self.indexes = []
        self.dimensions = {}
        """By a loop's line, the indexes of its nest."""
        self.conditions = []
        """Those that no analysis can know."""

    @property
    def source(self):
        return "\n".join([*self.lines, "}"])

    @property
    def line(self):
        return len(self.lines) + 1

    def emit(self, glsl, *python):
        self.lines += [glsl] * bool(glsl)
        self.twin += ["    " * self.depth + line for line in python]

    def run(self, **inputs):
        run = Run()
        scope = {**HELPERS, **inputs, "run": run}
        exec(self.compiled, scope)
        scope["main"]()
        return run

    def finish(self):
        self.compiled = compile("\n".join(self.twin), "twin", "exec")
        return self

    def number(self, type, low, high):
        value = self.random.randint(max(low, 0) if type == "uint" else low, high)
        return Code(f"{value}{'u' * (type == 'uint')}", f"({value})")

    def name(self, type):
        name, own = self.random.choice(self.names[-4:])
        return Code(name, name) if own == type else Code(f"{type}({name})", f"{type}_({name})")

    def expression(self, type, depth=2):
        random = self.random
        if not self.names or random.random() < 0.15:
            return self.number(type, -2, 9)
        if depth == 0 or random.random() < 0.35:
            return self.name(type)
        a, b, k = self.expression(type, depth - 1), self.expression(type, depth - 1), self.number(type, 1, 4)
        top, test = self.number(type, 4, 9), self.condition(0)
        size = Code(f"abs({a.glsl})", f"abs({a.python})") if type == "int" else a
        glsl, python = random.choice(
            [
                *[(f"({a.glsl} {op} {b.glsl})", f"{a.python} {op} {b.python}") for op in "++-"],
                *[
                    (f"({a.glsl} {op} {k.glsl})", f"{a.python} {op} {k.python}")
                    for op in ("+", "-", "*", "<<", ">>", "&")
                ],
                *[(f"{op}({a.glsl}, {b.glsl})", f"{op}({a.python}, {b.python})") for op in ("min", "max")],
                (f"({a.glsl} / {k.glsl})", f"div({a.python}, {k.python})"),
                (f"({size.glsl} % {top.glsl})", f"{size.python} % {top.python}"),
                (f"clamp({a.glsl}, {k.glsl}, {top.glsl})", f"clamp({a.python}, {k.python}, {top.python})"),
                (f"({test.glsl} ? {a.glsl} : {b.glsl})", f"{a.python} if {test.python} else {b.python}"),
                size,
            ]
        )
        return Code(glsl, f"{type}_({python})")

    def condition(self, depth=1):
        random = self.random
        if self.conditions and random.random() < 0.25:
            return random.choice(self.conditions)
        if depth and random.random() < 0.25:
            a, b, (op, word) = self.condition(0), self.condition(0), random.choice([("&&", "and"), ("||", "or")])
            return Code(f"({a.glsl} {op} {b.glsl})", f"({a.python} {word} {b.python})")
        type = random.choice(self.names)[1] if self.names else "int"
        a, b = (
            self.expression(type, depth),
            self.expression(type, 0) if random.random() < 0.3 else self.number(type, 0, 7),
        )
        op = random.choice(["<", "<=", ">", ">=", "==", "!="])
        return Code(f"({a.glsl} {op} {b.glsl})", f"({a.python} {op} {b.python})")

    def nested(self, body):
        names = list(self.names)
        self.depth += 1
        body()
        self.depth -= 1
        self.names = names

    def branch(self, body):
        test = self.condition()
        self.emit(f"if ({test.glsl}) {{", f"if {test.python}:", "    pass")
        self.nested(body)
        if self.random.random() < 0.3:
            self.emit("} else {", "else:", "    pass")
            self.nested(body)
        self.emit("}")

    def local(self):
        name, type = f"a{self.line}", self.random.choice(["int", "uint"])
        value = self.expression(type)
        self.emit(f"{type} {name} = {value.glsl};", f"{name} = {value.python}")
        self.names.append((name, type))

    def _header(self, name, type):
        """The start, the test and the step."""
        random, suffix = self.random, "u" * (type == "uint")
        shape, amount = random.choice(["up"] * 5 + ["down"] * 3 + ["halve", "double"]), random.choice([1, 1, 1, 2, 3])
        low, high = self.number(type, -2, 2), self.number(type, 3, 10)
        if self.names and random.random() < 0.45:
            other = self.expression(type, 1)
            low, high = random.choice([(low, other), (other, high)])
        start, op, bound, step, amount = {
            "up": (low, random.choice(["<", "<", "<=", "!="] if amount == 1 else ["<", "<="]), high, "+", amount),
            "down": (high, random.choice([">", ">="]), low, "-", amount),
            "halve": (self.number(type, 1, 40), ">", self.number(type, 0, 1), ">>", 1),
            "double": (self.number(type, 1, 3), "<", self.number(type, 3, 40), "*", 2),
        }[shape]
        test = Code(f"{name} {op} {bound.glsl}", f"{name} {op} {bound.python}")
        text = f"{name}{step * 2}" if amount == 1 and step in "+-" else f"{name} {step}= {amount}{suffix}"
        return start, test, Code(text, f"{name} = {type}_({name} {step} {amount})")

    def loop(self, body):
        name, type = f"i{self.line}", self.random.choice(["int", "int", "uint"])
        start, test, step = self._header(name, type)
        kind = self.random.choice(["for", "for", "for", "while", "do"])
        self.emit("" if kind == "for" else f"{type} {name} = {start.glsl};", f"{name} = {start.python}")
        line = self.line
        opening = {
            "for": f"for ({type} {name} = {start.glsl}; {test.glsl}; {step.glsl}) {{",
            "while": f"while ({test.glsl}) {{",
            "do": "do {",
        }[kind]
        self.indexes.append((name, kind, line))
        self.dimensions[line] = [index for index, _, _ in self.indexes]
        point = ", ".join(f"first_{index}" for index, _, _ in self.indexes)
        self.emit(opening, f"run.enter({line})", f"while {test.python if kind != 'do' else True}:")
        self.depth += 1
        self.emit("", f"first_{name} = {name}", f"run.trip({line}, {point})", "try:", "    pass")
        self.names.append((name, type))
        self.nested(body)
        self.emit("", "except Break: break", "except Continue: pass", step.python)
        closing = {"for": "}", "while": f"{step.glsl}; }}", "do": f"{step.glsl}; }} while ({test.glsl});"}[kind]
        self.emit(closing, *[f"if not ({test.python}): break"] * (kind == "do"))
        self.depth -= 1
        self.indexes.pop()
        if kind == "for":
            self.names.pop()

    def jump(self):
        kinds = ["return", *["break"] * 2 * bool(self.indexes)]
        kinds += ["continue"] * 2 if self.indexes and self.indexes[-1][1] == "for" else []
        kind, test = self.random.choice(kinds), self.condition()
        python = kind if kind == "return" else f"raise {kind.title()}"
        self.emit(f"if ({test.glsl}) {kind};", f"if {test.python}: {python}")


class Nest(Program):
    """Loops that index an array. With unknowns, they depend on `n`, `flag` and `coin()`, and assign freely."""

    LENGTH = 12

    def __init__(self, random, has_unknowns):
        header = [
            "#version 450",
            f"uniform float w[{self.LENGTH}]; uniform int n; uniform bool flag; uniform sampler2D noise;",
            "out float sum; void bump(inout int x) { x++; } int twice(int x) { return x < 3 ? 2 * x : x; }",
            "void main() {",
        ]
        super().__init__(random, header)
        self.has_unknowns = has_unknowns
        if has_unknowns:
            self.names += [("n", "int")] * random.randint(0, 1)
            self.local()
            self.conditions = [Code("flag", "flag"), Code("(texture(noise, vec2(sum)).x > 0.5)", "coin()")]
        self.loop(self.block)
        if random.random() < 0.4:
            self.block()
        self.finish()

    def block(self):
        for _ in range(self.random.randint(1, 3)):
            choices = (
                [self.access] * 4
                + [self.local, self.jump]
                + [self.change, self.change, self.switch] * self.has_unknowns
            )
            if self.depth < 6 and self.line < 24:
                choices += [lambda: self.loop(self.block)] * 3 + [lambda: self.branch(self.block)]
            self.random.choice(choices)()

    def _assignment(self):
        name, type = self.random.choice([each for each in self.names if each[0] != "n"])
        op, value = self.random.choice(["+", "+", "-", "*", "^", ""]), self.expression(type, self.random.randint(0, 1))
        choices = [(f"{name} {op}= {value.glsl};", f"{name if op else ''} {op} {value.python}")] * 2
        choices += [(f"{name}++;", f"{name} + 1")]
        if type == "int":
            choices += [(f"bump({name});", f"{name} + 1"), (f"{name} = twice({name});", f"{name} * (1 + ({name} < 3))")]
        glsl, python = self.random.choice(choices)
        return Code(glsl, f"{name} = {type}_({python})")

    def change(self):
        self.emit(*self._assignment())

    def switch(self):
        selector, a, b, c = self.expression("int", 1), self._assignment(), self._assignment(), self._assignment()
        self.emit(
            f"switch ({selector.glsl}) {{ case 1: {a.glsl} case 2: {b.glsl} break; default: {c.glsl} }}",
            f"case = {selector.python}",
            f"if case == 1: {a.python}",
            f"if case in (1, 2): {b.python}",
            f"else: {c.python}",
        )

    def access(self):
        if self.names:
            type = self.names[-1][1]
            a, b = self.name(type), self.expression(type)
            index = self.random.choice([a, Code(f"{a.glsl} + {b.glsl}", f"{type}_({a.python} + {b.python})")])
            self.emit(f"sum += w[{index.glsl}];", f"run.indexes[{self.line}].add({index.python})")
