"""Keeps the results of checks on disk. Where nothing has changed, it imports neither the engine nor a front end."""
