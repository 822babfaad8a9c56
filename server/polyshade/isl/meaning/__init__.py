"""What isl makes of a document: its objects' values and the loops of its schedules."""
