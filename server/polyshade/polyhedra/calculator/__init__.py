"""The operations of iscc scripts. Each is one query on values in isl's notation, so the client's cache keeps it."""
