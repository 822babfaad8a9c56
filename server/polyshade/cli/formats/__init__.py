"""Each module is the `--format` of its name, with a `render(findings)` that gives the whole output."""
