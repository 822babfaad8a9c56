"""Tree-sitter bindings and incremental parsing."""
