"""How often loops run, and over which values."""
