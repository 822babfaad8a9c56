"""Plays a trace with numbers for a whole workgroup, which is what confirms a fault."""
