"""One symbolic run of a compute, task or mesh shader, and the trace that it leaves."""
