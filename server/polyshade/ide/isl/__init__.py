"""Editor features for isl text."""
