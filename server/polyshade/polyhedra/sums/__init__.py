"""
Exact sums of quasi-polynomials over the integer points of parametric sets; a count is the sum of 1.

`total` is the way in, and all of it runs inside a query. `elimination` sums one variable at a time, which gives the
formulas that people would write. `cones` counts what has coefficients too awkward for that.
"""
