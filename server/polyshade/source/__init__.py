"""Text, positions and the diagnostic record: what both languages share."""
