"""What isl's own words mean, for hover, completion and signature help."""

from polyshade.source.records import NamedTuple

KEYWORDS = {
    "and": "Both formulas hold.",
    "or": "At least one of the formulas holds.",
    "not": "The formula does not hold.",
    "implies": "Where the formula on the left holds, so does the one on the right.",
    "exists": "The formula holds for some integer values of the new variables. It extends as far right as it can.",
    "true": "The formula that always holds.",
    "false": "The formula that never holds.",
    "mod": "The remainder of a division by a positive number, never negative. The same as `%`.",
    "rat": "Before a `:` at the start of a piece, makes its variables rational instead of integer.",
    "infty": "Infinity, in a value or a polynomial.",
    "nan": "Not a number: the value of what is undefined.",
}


class Function(NamedTuple):
    parameters: tuple[str, ...]
    meaning: str


FUNCTIONS = {
    "min": Function(("a", "b, ..."), "The least of its arguments."),
    "max": Function(("a", "b, ..."), "The greatest of its arguments."),
    "floor": Function(("e",), "The greatest integer that is not above `e`, as in `floor(i/2)`."),
    "ceil": Function(("e",), "The least integer that is not below `e`, as in `ceil(i/2)`."),
    "floord": Function(("e", "divisor"), "`floor(e/divisor)`. The divisor is a positive number."),
    "ceild": Function(("e", "divisor"), "`ceil(e/divisor)`. The divisor is a positive number."),
}

OPERATORS = {
    "<<": "Lexicographically before. Both sides are lists of one length; this is no shift.",
    "<<=": "Lexicographically before, or equal.",
    ">>": "Lexicographically after. Both sides are lists of one length; this is no shift.",
    ">>=": "Lexicographically after, or equal.",
    "//": "Division rounded down: `i // 2` is `floor(i/2)`.",
    "%": "The remainder, never negative. It binds tighter than a coefficient: `2*i % 3` is `2*(i % 3)`.",
}

OPTIONS = {
    "atomic": "Generate each statement at most once in this loop, at the price of guards in its body.",
    "separate": "Split this loop into stretches in each of which the same statements run.",
    "unroll": "Unroll this loop completely.",
    "isolate": "Generate separate code for this part of the band, such as its full tiles.",
    "separation_class": "Generate separate code for each class of iterations.",
}

TREE_KEYS = {
    "domain": "The statement instances that the tree schedules.",
    "context": "Constraints on the parameters and the outer bands that code generation may take for granted.",
    "filter": "The statement instances that the nodes below apply to.",
    "guard": "Constraints on the parameters and the outer bands that the generated code must test.",
    "extension": "Maps the outer schedule dimensions to further statement instances to run.",
    "mark": "A label on the subtree, which the generated AST keeps.",
    "sequence": "Filter nodes whose instances run one after the other.",
    "set": "Filter nodes whose instances may run in any order.",
    "leaf": "The end of a branch.",
    "contraction": "Maps each instance below this node to the instance above that stands for it.",
    "expansion": "Maps each instance above this node to the instances that it stands for.",
    "schedule": "A band: one affine function of each statement for each of its loops.",
    "permutable": "1 if the loops of the band may be interchanged, and so tiled.",
    "coincident": "For each loop of the band, 1 if its iterations may run in parallel.",
    "options": "How to generate the band's loops, as in `{ separate[x]; unroll[1] }`.",
    "child": "The node below this one.",
}

RECORD_KEYS = {
    "domain": "The statement instances to schedule.",
    "context": "What is known about the parameters.",
    "validity": "Pairs of instances in which the first must run before the second.",
    "proximity": "Pairs of instances to schedule close together.",
    "coincidence": "Pairs of instances to keep in one iteration, so that a loop can be parallel.",
    "condition": "Dependences that, unless they stay within an iteration, enforce the adjacent conditional ones.",
    "conditional_validity": "Validity constraints that hold only next to a `condition` that leaves its iteration.",
    "sink": "The accesses whose sources are wanted, usually the reads.",
    "must_source": "The accesses that certainly happen and hide earlier sources, usually the writes.",
    "may_source": "The accesses that may happen, and hide no earlier source.",
    "kill": "The accesses that hide earlier sources without being one.",
    "schedule_map": "The order of execution, as a map.",
    "schedule": "The order of execution, as a schedule tree.",
    "must_dependence": "The dependences that certainly exist.",
    "may_dependence": "The dependences that may exist, the certain ones included.",
    "must_no_source": "The sink accesses that certainly have no source.",
    "may_no_source": "The sink accesses that may have no source.",
    "offset": "The lower corner of the box.",
    "size": "The extent of the box in each dimension.",
}

AST_KEYS = {
    "iterator": "Starts a `for` node: the loop's variable.",
    "init": "The iterator's first value.",
    "cond": "The loop runs while this holds.",
    "inc": "What each iteration adds to the iterator.",
    "value": "The iterator's only value, in a loop that runs once.",
    "body": "What the loop runs.",
    "guard": "Starts an `if` node: its condition.",
    "then": "What runs if the guard holds.",
    "else": "What runs if the guard does not hold.",
    "mark": "Starts a mark node: its label.",
    "node": "The node under the mark.",
    "user": "A statement instance, usually a `call`.",
    "op": "Starts an operation: its name.",
    "args": "The operands.",
    "id": "A name.",
    "val": "A number.",
}

SCRIPT_WORDS = {
    "aff": "The affine hull of a set or map.",
    "card": "The number of points of a set, or of images under a map, as a polynomial.",
    "coalesce": "The same object, with pieces merged where that is possible.",
    "coefficients": "The coefficients of all constraints that are valid for a set.",
    "solutions": "The points that satisfy all constraints whose coefficients are in a set.",
    "deltas": "The differences between the outputs and the inputs of a map.",
    "deltas_map": "Maps each pair of a map to its difference.",
    **dict.fromkeys(("dom", "domain"), "The domain of a map or polynomial."),
    **dict.fromkeys(("ran", "range"), "The range of a map."),
    "domain_map": "Maps each pair of a map to its input.",
    "range_map": "Maps each pair of a map to its output.",
    "identity": "The identity map on a set.",
    "lattice_width": "The lattice width of a set.",
    "lb": "A lower bound of a polynomial, and whether it is tight.",
    "ub": "An upper bound of a polynomial, and whether it is tight.",
    "lexmin": "The lexicographically least point of a set, or image of each input of a map.",
    "lexmax": "The lexicographically greatest point of a set, or image of each input of a map.",
    "lift": "A set with its existential variables made into dimensions.",
    "map": "A schedule tree as a map.",
    "params": "The parameter values for which a set or map is not empty.",
    "parse_file": "The domain, accesses and schedule of a C file.",
    "poly": "The polyhedral hull of a set or map, or a polynomial that approximates a quasi-polynomial.",
    "lpoly": "A polynomial that is nowhere above a quasi-polynomial.",
    "upoly": "A polynomial that is nowhere below a quasi-polynomial.",
    "pow": "Maps each exponent to that power of a map, and says whether the result is exact.",
    "sample": "One element of a set or map.",
    "scan": "A bounded set or map with its elements listed one by one.",
    "sum": "The sum of a polynomial over its domain.",
    "wrap": "A map as a set of pairs.",
    "unwrap": "A set of pairs as a map.",
    "zip": "Turns `[A -> B] -> [C -> D]` into `[A -> C] -> [B -> D]`.",
    "after": "`A after B` applies `B`, then `A`.",
    "before": "`A before B` applies `A`, then `B`. In a dataflow phrase, the sinks follow it.",
    "cross": "The Cartesian product of two sets or maps.",
    "cross_range": "Maps each input of two maps to the pair of their outputs.",
    "print": "Prints a value.",
    "source": "Runs the statements of a file.",
    "codegen": "Prints the loops for a schedule.",
    "using": "The options of `codegen` follow.",
    "assert": "Fails unless the value is true.",
    "typeof": "The name of a value's type.",
    "vertices": "The vertices of a set.",
    "read": "The object in a file.",
    "write": "Writes a value to a file.",
    "schedule": "`schedule D respecting V minimizing P` computes a schedule for the instances `D`.",
    "respecting": "The dependences that the schedule must keep follow.",
    "minimizing": "The dependences that the schedule should keep short follow.",
    "last": "`last W before R under S` finds the last write `W` before each read `R` in the schedule `S`.",
    "any": "`any W before R under S` finds every access `W` before each `R` in the schedule `S`.",
    "under": "The schedule of a dataflow phrase follows.",
}

SCRIPT_OPERATORS = {
    "+": "The union of sets or maps, or the sum of polynomials.",
    "-": "The difference.",
    "*": "The intersection, a map restricted to a domain, or the product of polynomials.",
    ".": "`A . B` applies `A`, then `B`.",
    "%": "The left side, simplified by taking the right side for granted.",
    "@": "A polynomial evaluated at the points of a set.",
    "->": "The map from every point on the left to every point on the right.",
    "->*": "A map restricted to a range.",
    "->-": "A map without a part of its range.",
    "=": "Whether two sets or maps are equal.",
    "==": "Whether two polynomials are plainly equal.",
    "<": "Whether the left side is a strict subset of the right.",
    "<=": "Whether the left side is a subset of the right.",
    ">": "Whether the left side is a strict superset of the right.",
    ">=": "Whether the left side is a superset of the right.",
    "<<": "Maps each element on the left to those on the right that come lexicographically after it.",
    "<<=": "Maps each element on the left to those on the right that are equal or lexicographically after it.",
    ">>": "Maps each element on the left to those on the right that come lexicographically before it.",
    ">>=": "Maps each element on the left to those on the right that are equal or lexicographically before it.",
    "^": "A power of a map: `^-1` is its inverse, and `^+` its transitive closure.",
}


def keys_of(family: str) -> dict[str, str]:
    return TREE_KEYS if family == "tree" else AST_KEYS if family in ("node", "expression") else RECORD_KEYS
