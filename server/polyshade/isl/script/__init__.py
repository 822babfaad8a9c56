"""Runs iscc scripts. Every operation is a cached query, so after an edit only what it reaches is computed again."""
