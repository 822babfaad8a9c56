"""isl notation: tokens, nodes, the checker and its rules."""
