"""isl files of any number of pieces, in each form that holds many."""


def _piece(number):
    return f"S{number}[i, j] : 0 <= i < n and {number} <= j < i + m"


def union(count):
    return "[n, m] -> {\n" + ";\n".join(f"  {_piece(number)}" for number in range(count)) + "\n}\n"


def one_line(count):
    return "[n, m] -> { " + "; ".join(f"[i, j] : i = {number} and 0 <= j < n + m" for number in range(count)) + " }"


def objects(count):
    return "".join(f"[n, m] -> {{ {_piece(number)} }}\n" for number in range(count))


def tree(count):
    domain = "; ".join(map(_piece, range(count)))
    filters = "".join(f'  - filter: "{{ S{number}[i, j] }}"\n' for number in range(count))
    return f'domain: "[n, m] -> {{ {domain} }}"\nchild:\n  sequence:\n{filters}'


def script(count):
    """Every fifth statement uses the two before it."""
    lines = [
        f"D{number} := D{number - 1} + D{number - 2};"
        if number % 5 == 4
        else f"D{number} := [n, m] -> {{ {_piece(number)} }};"
        for number in range(count)
    ]
    return "\n".join(lines) + "\n"


FORMS = (union, one_line, objects, tree, script)
