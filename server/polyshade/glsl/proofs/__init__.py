"""What is proven of loops, indexes and workgroups. A folder imports only those before it here:

flow, terms, solver, interpret, loops, indexes, kernels, replay, races.
"""
