"""
What engines do to a shader before a compiler sees it. Each is a TOML file in `data/`; see docs/engines.md.

`recognition.recognise` finds a file's engines, and `sections.sections` gives the texts that they would compile.
"""
