"""Each module is the command of its name, with a `run(options)` that gives the exit status."""
