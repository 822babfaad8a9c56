"""Runs GLSL with terms for values."""
