"""Files, settings and the include graph: the engine that the command line and the server share."""
