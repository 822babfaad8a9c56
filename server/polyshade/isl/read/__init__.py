"""Reads tokens into nodes the way isl does, and reports what isl would refuse."""
