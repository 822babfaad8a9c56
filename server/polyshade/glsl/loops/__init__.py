"""Facts about loops, indexes and workgroups, proven from the typed nodes."""
