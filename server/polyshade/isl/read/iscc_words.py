"""The reserved words of iscc."""

PREFIXES: dict[str, dict[str, str | None]] = {
    **{
        word: {"set": "set", "map": "map"} for word in ("aff", "coalesce", "lexmin", "lexmax", "poly", "sample", "scan")
    },
    **{word: {"set": "set"} for word in ("coefficients", "solutions", "lift")},
    **{word: {"map": "set"} for word in ("deltas", "dom", "domain", "ran", "range", "wrap")},
    **{word: {"map": "map"} for word in ("deltas_map", "domain_map", "range_map", "zip")},
    **{word: {"set": "map"} for word in ("identity", "unwrap")},
    **{word: {} for word in ("lb", "ub", "lpoly", "upoly", "sum", "map")},
    "card": {"set": None, "map": None},
    "parse_file": {"set": None, "map": None},
    "lattice_width": {"set": None},
    "params": {"set": "set", "map": "set"},
    "pow": {"map": None},
}
"""For each prefix operator, whether it takes a set and a map, and which of the two it then gives, if either."""

NAMED_INFIXES = ("after", "before", "cross", "cross_range")
COMMANDS = ("print", "source", "codegen")
PHRASES = ("assert", "typeof", "vertices", "read", "write", "schedule", "last", "any")
CLAUSES = ("using", "respecting", "minimizing", "under")
RESERVED = frozenset({*PREFIXES, *NAMED_INFIXES, *COMMANDS, *PHRASES, *CLAUSES})
