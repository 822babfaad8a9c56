"""Random isl text, mostly valid, and slips to make in it."""

import re

_TOKEN = re.compile(r"[A-Za-z_]\w*'*|\d+|->|[<>]{1,2}=?|!=|//|&&|\|\||\S")
_SPARE = (  # noqa: SIM905
    "( ) [ ] { } + - * / // % ^ ? , ; : -> = == != < <= > >= << and or not implies exists true false min max floor "
    "floord mod rat infty i j n q S 0 1 2 3"
).split()


class Writer:
    def __init__(self, random):
        self.random = random
        self.names = []

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def several(self, write, separator, least=1, most=2):
        return separator.join(write() for _ in range(self.random.randint(least, most)))

    def number(self):
        return str(self.random.randint(1, 5))

    def name(self):
        return self.random.choice(self.names or ["0"])

    def fresh(self):
        name = next(name for name in [*"ijkabcdefgh", *(f"v{n}" for n in range(99))] if name not in self.names)
        self.names.append(name)
        return name

    def term(self, depth):
        simple = (self.name, self.name, self.number, lambda: f"{self.number()} * {self.name()}")
        if depth == 0 or not self.names:
            return self.pick(*simple)
        return self.pick(
            *simple,
            lambda: f"{self.number()}{self.name()}",
            lambda: f"-{self.name()}",
            lambda: f"({self.affine(depth - 1)}) {self.pick('%', 'mod', '//', '*')} {self.number()}",
            lambda: f"{self.pick('floor', 'ceil')}(({self.affine(depth - 1)})/{self.number()})",
            lambda: f"{self.pick('floord', 'ceild')}({self.affine(depth - 1)}, {self.number()})",
        )

    def affine(self, depth=1):
        return self.several(lambda: self.term(depth), self.pick(" + ", " - "))

    def bound(self):
        return self.pick(self.affine, self.affine, lambda: f"{self.pick('min', 'max')}({self.affine()}, {self.name()})")

    def formula(self, depth=1):
        def comparison():
            return f"{self.affine()} {self.pick('<', '<=', '=', '>=', '>', '!=')} {self.bound()}"

        def exists():
            name = self.fresh()
            text = f"(exists {name} : {self.formula(depth - 1)})"
            self.names.remove(name)
            return text

        simple = (comparison, comparison, comparison, "true", lambda: f"0 <= {self.name()}, {self.name()} < 9")
        nested = (
            exists,
            lambda: f"not ({self.formula(depth - 1)})",
            lambda: f"({comparison()} implies {comparison()})",
            lambda: f"{self.name()}, {self.name()} << {self.name()}, 1",
        )
        return self.several(lambda: self.pick(*simple, *nested * depth), self.pick(" and ", " or ", " && "))

    def element(self):
        return self.pick(
            *[self.fresh] * 5, self.number, lambda: self.affine(0), "*", "0:5", lambda: f"{self.fresh()} = 1:"
        )

    def tuple(self, name, size, element):
        return f"{name}[{self.several(element, ', ', size, size)}]"

    def polynomial(self):
        def factor():
            return self.pick(self.name, "1/2", lambda: f"({self.name()} + 1)^2", lambda: f"floor({self.name()}/2)")

        return self.several(lambda: self.several(factor, " * "), self.pick(" + ", " - "))

    def object(self, reader):
        parameters = ["n", "m"][: self.random.randint(0, 2)]
        size = self.random.randint(1, 2)

        def piece():
            self.names = list(parameters)
            name = self.pick("A", "B") if "Union" in reader else "S"
            head = self.tuple(name, size, self.element if reader.endswith(("Set", "Map")) else self.fresh)
            if reader.endswith("Map"):
                head += " -> " + self.tuple("", size, self.element)
            elif reader.endswith("Aff"):
                head += " -> " + self.tuple("", size if "MultiAff" in reader else 1, lambda: f"({self.affine()})")
            elif reader.endswith("Polynomial"):
                head += " -> " + self.polynomial()
            elif reader.endswith("Fold"):
                head += f" -> max({self.polynomial()}, {self.polynomial()})"
            return (
                head if reader in ("Aff", "MultiAff") else self.pick(head, *[lambda: f"{head} : {self.formula()}"] * 3)
            )

        pieces = self.several(piece, "; ", most=1 if reader in ("Aff", "MultiAff", "PwMultiAff") else 2)
        prefix = f"[{', '.join(parameters)}] -> " if parameters else ""
        return f"{prefix}[{{ {pieces} }}]" if reader == "MultiUnionPwAff" else f"{prefix}{{ {pieces} }}"

    def tree(self):
        lines = [f'domain: "{self.object("UnionSet")}"']
        indent = ""
        for _ in range(self.random.randint(0, 3)):
            lines.append(f"{indent}child:")
            indent += "  "
            kind = self.pick("band", "band", "filter", "mark", "sequence")
            if kind == "band":
                lines.append(f'{indent}schedule: "{self.object("MultiUnionPwAff")}"')
                lines += [indent + line for line in ("permutable: 1", "coincident: [ 1 ]") if self.pick(True, False)]
            elif kind == "mark":
                lines += [f'{indent}mark: "m"', f"{indent}child:", f'{indent}  filter: "{{ A[i] }}"']
                indent += "  "
            elif kind == "sequence":
                lines += [f"{indent}sequence:", *(f'{indent}- filter: "{{ {name}[i] }}"' for name in "AB")]
                indent += "  "
            else:
                lines.append(f'{indent}filter: "{self.object("UnionSet")}"')
        return "\n".join(lines) + "\n"

    def script(self):
        return f"D := {self.object('UnionSet')};\nM := {self.object('UnionMap')};\nprint lexmin (M(D) + ran M);\n"

    def document(self):
        return self.pick(self.tree, self.script, lambda: self.object(self.pick("UnionMap", "PwQPolynomial", "Set")))


READERS = (
    "Set", "Map", "UnionSet", "UnionMap", "Aff", "MultiAff", "PwAff", "PwMultiAff", "UnionPwAff", "MultiUnionPwAff",
    "PwQPolynomial", "UnionPwQPolynomial", "PwQPolynomialFold",
)  # fmt: skip


def token_spans(text):
    return [match.span() for match in _TOKEN.finditer(text)]


def mutated(random, text):
    """One token is left out, replaced, or put in."""
    start, end = random.choice(token_spans(text) or [(0, 0)])
    spare = random.choice(_SPARE)
    return text[:start] + random.choice([" ", f" {spare} ", f" {spare} {text[start:end]}"]) + text[end:]
