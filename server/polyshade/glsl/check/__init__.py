"""Turns the syntax tree of one top-level item into typed nodes and findings. `items` is the way in."""
