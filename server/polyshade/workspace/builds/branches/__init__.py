"""Checks every `#if` branch, with a few builds that are chosen from the conditions themselves."""
