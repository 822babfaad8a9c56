"""Finds the points at which a formula holds, or shows that there are none."""
