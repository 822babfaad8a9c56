"""A local variable or an `out` parameter is read before anything is written to it.

GLSL does not start variables at zero. Many drivers do, so the shader works on one machine and shows noise on the next.
A value that is written on some path to the read, or in part, is not reported.

```glsl bad frag
#version 330
out vec4 color;
void main() {
    float sum;
    for (int i = 0; i < 4; i++) sum += float(i);
    color = vec4(sum);
}
```

```glsl good frag
#version 330
out vec4 color;
void main() {
    float sum = 0.0;
    for (int i = 0; i < 4; i++) sum += float(i);
    color = vec4(sum);
}
```
"""

from bisect import bisect_left
from collections.abc import Iterator

from polyshade.glsl.checked import Checked
from polyshade.glsl.findings import Finding, Replacement
from polyshade.glsl.nodes import ASSIGNMENTS, Aggregate, Binary, Loop, Node, Selection, Switch, Symbol, Unary
from polyshade.glsl.rules._flow import exits, is_switched_off
from polyshade.glsl.rules._rule import FunctionRule
from polyshade.glsl.symbols import Variable
from polyshade.glsl.types import ERROR


class _Flow:
    """Follows a function in the order in which it runs, knowing which variables no path has written yet."""

    def __init__(self, unwritten: set[Variable], uses: list[int]) -> None:
        self.unwritten = unwritten
        self.uses = uses
        self.suspects: list[tuple[Symbol, Node]] = []
        """Reads of unwritten variables, each with the part of the function that runs or is skipped as one with it."""
        self.writes: list[Symbol] = []

    def visit(self, node: Node, region: Node) -> None:
        following = bisect_left(self.uses, node.start)
        if following == len(self.uses) or self.uses[following] >= node.end:
            return
        if isinstance(node, Symbol):
            if node.variable in self.unwritten:
                self.suspects.append((node, region))
        elif isinstance(node, Binary):
            self._binary(node, region)
        elif isinstance(node, Unary):
            if node.op != "length":
                self.visit(node.operand, region)
        elif isinstance(node, Selection):
            self._selection(node, region)
        elif isinstance(node, Loop):
            self._loop(node, region)
        elif isinstance(node, Switch):
            self.visit(node.selector, region)
            for statement in node.body.items:
                self.visit(statement, statement)
        elif isinstance(node, Aggregate) and node.op == "call":
            self._call(node, region)
        else:
            is_statement_list = isinstance(node, Aggregate) and node.op in ("sequence", "declaration")
            for child in node.children:
                if not (is_statement_list and isinstance(child, Symbol)):
                    self.visit(child, region)

    def _binary(self, node: Binary, region: Node) -> None:
        if node.op == "=":
            self.visit(node.right, region)
            self._write(node.left, region)
        elif node.op in ASSIGNMENTS:
            self.visit(node.right, region)
            self.visit(node.left, region)
        else:
            self.visit(node.left, region)
            self.visit(node.right, node.right if node.op in ("&&", "||") else region)

    def _write(self, target: Node, region: Node) -> None:
        while isinstance(target, Unary) or (isinstance(target, Binary) and target.op == "index"):
            if isinstance(target, Binary):
                self.visit(target.right, region)
            target = target.children[0]
        if isinstance(target, Symbol):
            self.unwritten.discard(target.variable)
            self.writes.append(target)

    def _call(self, call: Aggregate, region: Node) -> None:
        parameters = call.function.parameters if call.function else ()
        written = []
        for position, argument in enumerate(call.items):
            if position < len(parameters) and _is_only_read(parameters[position]):
                self.visit(argument, region)
            else:
                written.append(argument)
        for argument in written:
            self._write(argument, region)

    def _selection(self, node: Selection, region: Node) -> None:
        self.visit(node.condition, region)
        before = self.unwritten
        after = set(before)
        for branch in node.children[1:]:
            self.unwritten = set(before)
            self.visit(branch, branch)
            if self.unwritten != before and exits(branch):
                after &= self.unwritten
        self.unwritten = after

    def _loop(self, loop: Loop, region: Node) -> None:
        if loop.init:
            self.visit(loop.init, region)
        first_suspect, first_write = len(self.suspects), len(self.writes)
        for part in (loop.body, loop.condition) if loop.type == "do-while" else (loop.condition, loop.body):
            if part:
                self.visit(part, part if part is loop.body else loop)
        if loop.expression:
            self.visit(loop.expression, loop.expression)
        # An earlier trip may have written it, unless every write in the loop has to pass the read first.
        self.suspects[first_suspect:] = [
            (read, around)
            for read, around in self.suspects[first_suspect:]
            if not any(
                write.variable is read.variable and not around.start <= write.start < around.end
                for write in self.writes[first_write:]
            )
        ]


def _is_only_read(parameter: Variable) -> bool:
    """An `inout` parameter does not count, for many functions only write theirs."""
    qualifiers = parameter.qualifiers
    return qualifiers.storage == "in" and parameter.type is not ERROR and "spirv_by_reference" not in qualifiers.words


def _lacks_initializer(variable: Variable, text: str) -> bool:
    if variable.place is None:
        return False
    following = text[variable.place.end : variable.place.end + 80].lstrip()
    while following.startswith("[") and "]" in following:
        following = following.partition("]")[2].lstrip()
    return following.startswith((";", ","))


def check(item: Checked) -> Iterator[Finding]:
    assert item.body
    body = item.body
    candidates = [local for local in body.locals if local.kind == "local" and _lacks_initializer(local, item.text)]
    candidates += [parameter for parameter in body.function.parameters if parameter.qualifiers.storage == "out"]
    tracked = {one for one in candidates if not one.type.contains_opaque and one.type.basic != "generic"}
    if not tracked:
        return
    block = body.node.items[-1]
    flow = _Flow(set(tracked), sorted([start for start, _, used in item.references if used in tracked]))
    flow.visit(block, block)
    for read, _ in flow.suspects:
        if read.variable in tracked and not is_switched_off(block, read):
            tracked.remove(read.variable)
            yield _finding(read)


def _finding(read: Symbol) -> Finding:
    variable = read.variable
    message = f"'{variable.name}' is read before anything is written to it, so its value is undefined"
    fixes = []
    if variable.kind == "parameter":
        message += "; an 'out' parameter does not get the caller's value, an 'inout' one does"
    elif variable.place and variable.type.family:
        zero = {"bool": "false", "int": "0", "uint": "0u", "float": "0.0"}[variable.type.family]
        value = zero if str(variable.type) in ("bool", "int", "uint", "float") else f"{variable.type}({zero})"
        _, start, end = variable.place
        fixes.append(Replacement(f"Start '{variable.name}' at {value}", start, end, f"{variable.name} = {value}"))
    related = ((variable.place, "declared here without a value"),) if variable.place else ()
    return Finding("uninitialized-variable", message, read.start, read.end, "warning", related, tuple(fixes))


RULE = FunctionRule(check)
