"""The commands of `polyshade` and their output formats."""
