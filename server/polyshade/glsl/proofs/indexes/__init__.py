"""Whether the indexes of one function are in range."""
